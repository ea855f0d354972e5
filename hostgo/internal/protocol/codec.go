// Package protocol holds the messages of the adapter socket and the control socket, and how any message is encoded.
// contract/messages.json lists them for other languages. Package link adds those that only a dial gets or sends.
//
// A message is a struct value. Encode adds its "t", and the Vocabulary of a direction decodes it.
package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// Message is anything that travels as a JSON object.
type Message interface {
	// Type returns the object's "t".
	Type() string
}

// ErrUnknownType means that a well-formed message has a "t" that its direction does not carry.
var ErrUnknownType = errors.New("unknown message type")

// Encode returns a message as compact JSON, with no line break and no HTML escaping.
func Encode(m Message) []byte {
	var out bytes.Buffer
	length := WriteLine(&out, m)
	return out.Bytes()[:length]
}

// WriteLine writes what Encode returns and a line break, with no copy of it, and returns the length without that break.
// The writer must keep its own error, as a bufio.Writer does.
func WriteLine(to io.Writer, m Message) (length int) {
	line := typeFirst{to: to, kind: m.Type()}
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(m); err != nil {
		panic(err) // Messages are plain data, so only a new type with an unsuitable field can get here.
	}
	return line.length - len("\n")
}

// typeFirst adds a "t" to the object that a json.Encoder writes, which comes in one piece.
type typeFirst struct {
	to     io.Writer
	kind   string
	length int
}

func (t *typeFirst) Write(object []byte) (int, error) {
	head := `{"t":"` + t.kind + `",`
	if object[1] == '}' {
		head = head[:len(head)-1]
	}
	_, _ = io.WriteString(t.to, head)
	_, _ = t.to.Write(object[1:])
	t.length = len(head) + len(object[1:])
	return len(object), nil
}

// Lines returns messages as JSON lines.
func Lines(messages ...Message) []byte {
	var out []byte
	for _, m := range messages {
		out = append(append(out, Encode(m)...), '\n')
	}
	return out
}

// Vocabulary lists the messages that travel in one direction.
type Vocabulary []Message

// Decode returns the message in data as a struct value. Unknown fields are ignored, so that newer peers may add some.
func (v Vocabulary) Decode(data []byte) (Message, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the message is not UTF-8")
	}
	if nestedPast(data, limits.JSONDepth) {
		return nil, fmt.Errorf("the message is nested more than %d deep", limits.JSONDepth)
	}
	var head struct {
		T string `json:"t"`
	}
	if err := json.Unmarshal(data, &head); err != nil || head.T == "" {
		return nil, errors.New(`a message is one JSON object with a string "t"`)
	}
	for _, known := range v {
		if known.Type() == head.T {
			return decodeAs(known, data)
		}
	}
	return nil, fmt.Errorf("%w %q", ErrUnknownType, Quoted.Cut(head.T))
}

func decodeAs(kind Message, data []byte) (Message, error) {
	target := reflect.New(reflect.TypeOf(kind))
	err := json.Unmarshal(data, target.Interface())
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s: %q has the wrong type", kind.Type(), Quoted.Cut(wrong.Field))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", kind.Type(), err)
	}
	return target.Elem().Interface().(Message), nil
}

func nestedPast(data []byte, limit int) bool {
	depth, inString := 0, false
	for i := 0; i < len(data) && depth <= limit; i++ {
		switch c := data[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == '{' || c == '['):
			depth++
		case !inString && (c == '}' || c == ']'):
			depth--
		}
	}
	return depth > limit
}
