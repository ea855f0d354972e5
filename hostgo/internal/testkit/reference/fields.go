package reference

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// fields holds any message to a dial.
type fields struct {
	T         string
	ID        string
	RequestID string

	Proto int64
	App   string
	N     uint32
	Total int64

	Name, Harness, Before string
	Caps                  []string
	Rev                   uint32

	Text, Message, Recap, Outcome string
	Elapsed, Age                  uint32
	NoVoice, Preview              bool
	Quota                         string
	QuotaPercent                  int64
	Working, Asking, Quiet        bool

	Kind string
	Size int64
	CRC  uint32
	Rows []row

	Act    Action
	Button string
	Down   bool

	P json.RawMessage
}

type row struct{ ID string }

// parse reports false for a payload that a dial refuses whole.
func parse(payload []byte) (*fields, bool) {
	var f fields
	if !utf8.Valid(payload) || json.Unmarshal(payload, &f) != nil {
		return nil, false
	}
	if nested, t := slices.Clone(f.P), f.T; nested != nil {
		// A second t could make the message one thing to a hub and another to a dial.
		if f.T = ""; json.Unmarshal(nested, &f) != nil || f.T != "" {
			return nil, false
		}
		f.T = t
	}
	return &f, f.T != ""
}

// isHeader reports whether a question has all that a request needs.
func (f *fields) isHeader() bool {
	return validID(f.RequestID) && f.Size > 0 && f.Size <= limits.CardBytes && firstDecision[f.Kind] != ""
}

func validID(id string) bool {
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	return id != "" && len(id) <= limits.IDBytes && !strings.ContainsFunc(id, unprintable)
}

// clip returns as many whole characters as fit in size bytes.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
