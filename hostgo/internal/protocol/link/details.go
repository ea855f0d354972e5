package link

import (
	"encoding/json"
	"hash/crc32"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// Details is what a dial shows of protocol.Details, under the same keys. To add one, add it here and in WithDetails,
// give a text its NAME_bytes in contract/limits.json, and run `go tool mage generate`. A screen can then read it from
// session->details.
type Details struct {
	Branch         string `json:"branch,omitempty"`
	Progress       *int   `json:"progress,omitempty"`
	Model          string `json:"model,omitempty"`
	Mode           string `json:"mode,omitempty"`
	ContextPercent *int   `json:"contextPercent,omitempty"`
	Subagents      *int   `json:"subagents,omitempty"`
	// HasTerminal offers Go to terminal.
	HasTerminal bool `json:"hasTerminal,omitempty"`
}

// WithDetails returns the session with its details cut to a dial's sizes, and their Rev.
func (a Agent) WithDetails(d protocol.Details) Agent {
	a.Details = Details{
		Branch:         protocol.Field{Chars: limits.BranchChars, Bytes: limits.BranchBytes}.Cut(d.Branch),
		Progress:       percent(d.Progress),
		Model:          protocol.Field{Chars: limits.ModelBytes, Bytes: limits.ModelBytes}.Cut(shortModel(d.Usage.Model)),
		Mode:           protocol.Field{Chars: limits.ModeBytes, Bytes: limits.ModeBytes}.Cut(d.Usage.Mode),
		ContextPercent: percent(d.Usage.ContextPercent),
		Subagents:      d.Usage.Subagents,
		HasTerminal:    d.Terminal != protocol.Terminal{},
	}
	a.Rev = revision(a.Details)
	return a
}

// shortModel makes "opus-4-5" of "anthropic/claude-opus-4-5-20251101".
func shortModel(name string) string {
	name = strings.TrimPrefix(name[strings.LastIndex(name, "/")+1:], "claude-")
	if stem := strings.TrimRight(name, "0123456789"); len(name)-len(stem) == len("20251101") {
		return strings.TrimRight(stem, "-@")
	}
	return name
}

func percent(figure *float64) *int {
	if figure == nil {
		return nil
	}
	return new(int(min(max(*figure, 0), 100)))
}

// revision returns a checksum of a value, or zero for the zero value.
func revision[T comparable](value T) uint32 {
	if value == *new(T) {
		return 0
	}
	data, _ := json.Marshal(value) // It is plain data.
	return crc32.ChecksumIEEE(data)
}
