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
