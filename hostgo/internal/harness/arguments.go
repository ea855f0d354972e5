package harness

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Arguments are a tool call's input. A card takes those that it has a place for and lists the rest, so one that this
// program has never heard of is still shown.
type Arguments map[string]json.RawMessage

// Text returns an argument if it is a string.
func (a Arguments) Text(key string) (text string) {
	_ = json.Unmarshal(a[key], &text)
	return text
}

// TakeText removes and returns an argument if it is a string. One of another type stays.
func (a Arguments) TakeText(key string) string {
	if !bytes.HasPrefix(a[key], []byte(`"`)) {
		return ""
	}
	defer delete(a, key)
	return a.Text(key)
}

// TakeFlag removes and returns an argument if it is true or false. One of another type stays.
func (a Arguments) TakeFlag(key string) bool {
	value := string(a[key])
	if value == "true" || value == "false" {
		delete(a, key)
	}
	return value == "true"
}

// String lists the arguments by name. A value's further lines are indented, so they cannot pass for arguments.
func (a Arguments) String() string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		value := a.Text(key)
		if value == "" {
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

// Fingerprint is the same for equal arguments, in whatever order they came.
func (a Arguments) Fingerprint() string {
	var parts [][]byte
	for _, key := range slices.Sorted(maps.Keys(a)) {
		parts = append(parts, []byte(key), a[key])
	}
	return Fingerprint(parts...)
}

// ShortPath writes the person's home folder as ~.
func ShortPath(path string) string {
	home, _ := os.UserHomeDir()
	rest, inside := strings.CutPrefix(path, home)
	if len(home) > 1 && inside && (rest == "" || rest[0] == filepath.Separator) {
		return "~" + rest
	}
	return path
}
