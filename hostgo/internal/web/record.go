package web

import (
	"slices"

	"agentdial/hostgo/internal/daemon/record"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// recordRows is how many decisions a page lists. `agent-dial log` has the rest.
const recordRows = 200

// decisions is the end of the record, newest first.
type decisions struct {
	N         int             `json:"n"`
	Decisions []home.Decision `json:"decisions,omitempty"`
	Total     int             `json:"total"`
}

func (decisions) Type() string { return "record" }

func readRecord(dir home.Dir, n int) protocol.Message {
	all, _, err := record.Read(dir)
	if err != nil {
		return protocol.DeskDone{N: n, Refusal: err.Error()}
	}
	slices.Reverse(all)
	return decisions{n, all[:min(len(all), recordRows)], len(all)}
}
