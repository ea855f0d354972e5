package settings

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	jsonSpace     = " \t\r\n"
)

var errZeroBytes = errors.New("it holds zero bytes, as UTF-16 does; save it as UTF-8")

// A document is a settings file with all of its formatting.
type document struct {
	root    hujson.Value
	top     *hujson.Object
	prefix  string // a byte order mark, or nothing
	newline string
	indent  string
}

func isBlank(data []byte) bool {
	return len(bytes.Trim(bytes.TrimPrefix(data, []byte(byteOrderMark)), jsonSpace)) == 0
}

func parse(data []byte) (*document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errZeroBytes
	}
	doc := &document{newline: "\n", indent: "  "}
	if rest, found := bytes.CutPrefix(data, []byte(byteOrderMark)); found {
		doc.prefix, data = byteOrderMark, rest
	}
	if bytes.Contains(data, []byte("\r\n")) {
		doc.newline = "\r\n"
	}
	if isBlank(data) {
		data = []byte("{}" + doc.newline)
	}

	var err error
	if doc.root, err = hujson.Parse(data); err != nil {
		return nil, errors.New("it is not valid JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var isObject bool
	if doc.top, isObject = doc.root.Value.(*hujson.Object); !isObject {
		return nil, errors.New("it must hold one JSON object")
	}
	if len(doc.top.Members) > 0 {
		before := string(doc.top.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 && strings.Trim(before[i:], jsonSpace) == "" {
			doc.indent = before[i+1:]
		}
	}
	return doc, nil
}

func (d *document) bytes() []byte { return append([]byte(d.prefix), d.root.Pack()...) }

// line starts a new line at a depth of nesting.
func (d *document) line(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// member returns the value of a key, or nil. Of repeated keys the last counts, as it does for a harness.
func member(object *hujson.Object, key string) hujson.ValueTrimmed {
	for _, m := range slices.Backward(object.Members) {
		if text(m.Name.Value) == key {
			return m.Value.Value
		}
	}
	return nil
}

func text(value hujson.ValueTrimmed) string {
	literal, _ := value.(hujson.Literal)
	return literal.String()
}

// appendMember adds a key to an object that lies at a depth of nesting.
func (d *document) appendMember(object *hujson.Object, depth int, key string, value hujson.ValueTrimmed) {
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.line(depth + 1), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	}
	if n := len(object.Members); n > 0 {
		added.Value.AfterExtra = trailingComma(object.Members[n-1].Value)
	} else if isBlank(object.AfterExtra) {
		object.AfterExtra = d.line(depth)
	}
	object.Members = append(object.Members, added)
}

// appendElement adds a value to an array that lies at a depth of nesting.
func (d *document) appendElement(array *hujson.Array, depth int, value hujson.ValueTrimmed) {
	added := hujson.Value{BeforeExtra: d.line(depth + 1), Value: value}
	if n := len(array.Elements); n > 0 {
		added.AfterExtra = trailingComma(array.Elements[n-1])
	} else if isBlank(array.AfterExtra) {
		array.AfterExtra = d.line(depth)
	}
	array.Elements = append(array.Elements, added)
}

// trailingComma carries a list's trailing comma over to its new last value. hujson writes one after an AfterExtra
// that is not nil.
func trailingComma(last hujson.Value) hujson.Extra {
	if last.AfterExtra == nil {
		return nil
	}
	return hujson.Extra{}
}

// deleteValues removes items from a list, which ends in a comma afterwards only if it did before.
func deleteValues[Item any](items []Item, valueOf func(*Item) *hujson.Value, unwanted func(Item) bool) []Item {
	hadComma := len(items) > 0 && valueOf(&items[len(items)-1]).AfterExtra != nil
	items = slices.DeleteFunc(items, unwanted)
	if len(items) == 0 {
		return items
	}
	if last := valueOf(&items[len(items)-1]); hadComma {
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
	} else {
		last.AfterExtra = nil
	}
	return items
}

func deleteMembers(object *hujson.Object, unwanted func(hujson.ObjectMember) bool) {
	object.Members = deleteValues(object.Members, func(m *hujson.ObjectMember) *hujson.Value { return &m.Value }, unwanted)
}

func deleteElements(array *hujson.Array, unwanted func(hujson.Value) bool) {
	array.Elements = deleteValues(array.Elements, func(v *hujson.Value) *hujson.Value { return v }, unwanted)
}
