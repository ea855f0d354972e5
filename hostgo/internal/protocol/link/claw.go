package link

import (
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// ClawRequest carries a job's text from Offset, out of Size bytes.
type ClawRequest struct {
	N      uint32            `json:"n"`
	Kind   protocol.ClawKind `json:"kind"`
	Size   int               `json:"size"`
	Offset int               `json:"offset"`
	Text   string            `json:"text"`
}

// ClawStop stops a job, or takes it off the queue.
type ClawStop struct {
	N uint32 `json:"n"`
}

// ClawCard reports a card of the resident agent's that was answered, perhaps long ago, for the record of decisions.
type ClawCard struct {
	N    uint32 `json:"n"`    // the card's random serial, which tells a repeated report
	Time int64  `json:"time"` // seconds since 1970, or zero if the dial did not know
	Kind string `json:"kind"` // allow, deny or pick
	Text string `json:"text"` // its title, and any path, host or session; never its content
}

// clawPartBytes fits a frame even if every byte needs a six-byte escape.
const clawPartBytes = limits.DeviceJSONBytes / 7

// ClawRequests splits a job into the messages that carry it to a dial.
func ClawRequests(j protocol.ClawJob, n uint32) []protocol.Message {
	var requests []protocol.Message
	for offset := 0; offset < len(j.Text); {
		part := protocol.Prefix(j.Text[offset:], clawPartBytes)
		requests = append(requests, ClawRequest{N: n, Kind: j.Kind, Size: len(j.Text), Offset: offset, Text: part})
		offset += len(part)
	}
	return requests
}
