package settings

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// A TOMLEditor is an Editor for hooks that are tables:
//
//	[[hooks]]
//	event = "Stop"
//	command = "..."
//
// It knows its own by their commands, since a harness that rewrites the file may drop any comment.
type TOMLEditor struct{ Owns func(command string) bool }

var errTOMLShape = errors.New("its hooks are not written as [[hooks]] tables; write them so, or remove the line `hooks = ...`")

// Add returns settings with the hooks at their end.
func (TOMLEditor) Add(data []byte, hooks []Hook) ([]byte, Traces, error) {
	if _, _, err := parseTOML(data); err != nil {
		return nil, Traces{}, err
	}
	var tables []byte
	for _, hook := range hooks {
		// A JSON string is also one of TOML's.
		tables = fmt.Appendf(tables, "\n[[hooks]]\nevent = %s\ncommand = %s\ntimeout = %d\n",
			[]byte(hujson.String(hook.Event)), []byte(hujson.String(hook.Command)), hook.Timeout)
		if hook.Matcher != "" {
			tables = fmt.Appendf(tables, "matcher = %s\n", []byte(hujson.String(hook.Matcher)))
		}
	}
	if bytes.Contains(data, []byte("\r\n")) {
		tables = bytes.ReplaceAll(tables, []byte("\n"), []byte("\r\n"))
	}
	added := slices.Concat(data, tables)
	if _, _, err := parseTOML(added); err != nil {
		return nil, Traces{}, errTOMLShape
	}
	return added, Traces{Absent: data == nil}, nil
}

// Remove returns settings without the owned hooks. It undoes Add byte for byte.
func (e TOMLEditor) Remove(data []byte, traces Traces) ([]byte, error) {
	rest, hooks, err := parseTOML(data)
	if err != nil {
		return nil, err
	}
	table := regexp.MustCompile(`(?m)^\[\[hooks\]\]\r?\n(?:[ \t]*(?:event|command|timeout|matcher) *=.*\n?)+`)
	left := data
	for _, span := range slices.Backward(table.FindAllIndex(data, -1)) {
		if own, _ := e.List(data[span[0]:span[1]]); len(own) > 0 {
			before, after := left[:span[0]], left[span[1]:]
			// The line break in front was Add's, unless the next line needs it.
			if shorter := bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r")); len(after) == 0 || bytes.HasSuffix(shorter, []byte("\n")) {
				before = shorter
			}
			left = append(append([]byte{}, before...), after...)
		}
	}
	// Text can mislead, so the result must mean the same but for those hooks.
	restLeft, hooksLeft, err := parseTOML(left)
	if err != nil || !reflect.DeepEqual(rest, restLeft) || !slices.Equal(slices.DeleteFunc(hooks, e.owns), hooksLeft) {
		return nil, errors.New("the dial's hooks in it were edited; remove them yourself")
	}
	if traces.Absent && len(left) == 0 {
		return nil, nil
	}
	return left, nil
}

// List returns the owned hooks.
func (e TOMLEditor) List(data []byte) ([]Hook, error) {
	_, hooks, err := parseTOML(data)
	return slices.DeleteFunc(hooks, func(hook Hook) bool { return !e.owns(hook) }), err
}

func (e TOMLEditor) owns(hook Hook) bool { return e.Owns(hook.Command) }

func parseTOML(data []byte) (rest map[string]any, hooks []Hook, err error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, nil, errZeroBytes
	}
	data, rest = bytes.TrimPrefix(data, []byte(byteOrderMark)), map[string]any{}
	if err := toml.Unmarshal(data, &rest); err != nil {
		if bad, located := errors.AsType[*toml.DecodeError](err); located {
			line, _ := bad.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	var tables struct{ Hooks []Hook }
	if toml.Unmarshal(data, &tables) != nil {
		return nil, nil, errTOMLShape
	}
	delete(rest, "hooks")
	return rest, tables.Hooks, nil
}
