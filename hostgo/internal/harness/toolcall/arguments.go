package toolcall

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol/limits"
)

// Arguments are a tool call's input.
type Arguments map[string]json.RawMessage

// Text returns an argument if it is a string. Of one that no request could hold, it decodes only the start.
func (a Arguments) Text(key string) (text string) {
	value := a[key]
	if len(value) <= limits.RequestBytes {
		_ = json.Unmarshal(value, &text)
		return text
	}
	const longestEscape = len(`\u0000`)
	for end := limits.ExcerptBytes; end > limits.ExcerptBytes-longestEscape && text == ""; end-- {
		_ = json.Unmarshal(append(value[:end:end], '"'), &text)
	}
	return text
}

// tooLarge reports whether there is more than a request could hold.
func (a Arguments) tooLarge() bool {
	size := 0
	for _, value := range a {
		size += len(value)
	}
	return size > limits.RequestBytes
}

// HasText reports whether an argument is a string. None has an empty name.
func (a Arguments) HasText(key string) bool { return key != "" && bytes.HasPrefix(a[key], []byte(`"`)) }

// TakeText removes and returns an argument if it is a string. One of another type stays.
func (a Arguments) TakeText(key string) string {
	if !a.HasText(key) {
		return ""
	}
	defer delete(a, key)
	return a.Text(key)
}

// TakeFlag removes and returns an argument if it is true or false. One of another type stays.
func (a Arguments) TakeFlag(key string) bool {
	value := string(a[key])
	if key == "" || value != "true" && value != "false" {
		return false
	}
	delete(a, key)
	return value == "true"
}

// String lists the arguments by name. A value's further lines are indented, so they cannot pass for arguments.
func (a Arguments) String() string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		value := a.Text(key)
		if value == "" && len(a[key]) <= limits.RequestBytes {
			var compact bytes.Buffer
			_ = json.Compact(&compact, a[key])
			value = compact.String()
		}
		if strings.ContainsAny(key, ": \n") {
			key = strconv.Quote(key)
		}
		lines = append(lines, key+": "+strings.ReplaceAll(value, "\n", "\n  "))
	}
	return strings.Join(lines, "\n")
}

// Under lists the arguments under a first line.
func (a Arguments) Under(first string) string {
	if len(a) == 0 {
		return first
	}
	return first + "\n" + a.String()
}

// Fingerprint is the same for equal arguments, in whatever order they came.
func (a Arguments) Fingerprint() string {
	var parts [][]byte
	for _, key := range slices.Sorted(maps.Keys(a)) {
		parts = append(parts, []byte(key), a[key])
	}
	return harness.Fingerprint(parts...)
}
