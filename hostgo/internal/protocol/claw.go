package protocol

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// ClawSession is the id of the resident agent's tile.
const ClawSession = "claw:agent"

// ClawNoDial is the hub's refusal of a ClawJob when there is no dial for it, which may soon change.
const ClawNoDial = "no dial is attached: plug one in over USB, or run `agent-dial sim`"

// ClawKind says what the resident agent is to do with a text.
type ClawKind string

// The kinds of job.
const (
	ClawPrompt  ClawKind = "prompt"  // a turn with the model
	ClawCommand ClawKind = "command" // a command line that the person typed
	ClawScript  ClawKind = "script"  // a command line that asks before anything destructive, as a tool does
)

// ClawJob asks the hub to pass a job to a dial's resident agent. After the OK come its ClawOut messages. Any further
// line from the client, or its leaving, stops the job.
type ClawJob struct {
	Kind ClawKind `json:"kind"`
	Text string   `json:"text"`
	Dial string   `json:"dial,omitempty"` // a port, a MAC address or "virtual"; needed only among several
}

// ClawRequest carries a job's text from Offset, out of Size bytes.
type ClawRequest struct {
	N      uint32   `json:"n"`
	Kind   ClawKind `json:"kind"`
	Size   int      `json:"size"`
	Offset int      `json:"offset"`
	Text   string   `json:"text"`
}

// ClawStop stops a job, or takes it off the queue.
type ClawStop struct {
	N uint32 `json:"n"`
}

// The kinds of ClawOut.
const (
	ClawQueued = "queued"
	ClawText   = "text"
	ClawTool   = "tool"   // The text names a tool that is about to run.
	ClawAsking = "asking" // The text is the title of a card that waits on the dial.
	ClawEnd    = "end"    // The text is empty, or says why the job failed.
)

// ClawOut is a piece of a job's output. Index counts those of a running job from 1.
type ClawOut struct {
	N     uint32 `json:"n"`
	Index int    `json:"index"`
	Kind  string `json:"kind"`
	Text  string `json:"text"`
}

// clawPartBytes fits a frame even if every byte needs a six-byte escape.
const clawPartBytes = limits.DeviceJSONBytes / 7

// Requests splits a job into the messages that carry it to a dial.
func (j ClawJob) Requests(n uint32) ([]Message, error) {
	switch {
	case j.Kind != ClawPrompt && j.Kind != ClawCommand && j.Kind != ClawScript:
		return nil, fmt.Errorf("a job's kind is %s, %s or %s", ClawPrompt, ClawCommand, ClawScript)
	case !utf8.ValidString(j.Text):
		return nil, errors.New("claw takes text in UTF-8")
	case j.Text == "" || len(j.Text) > limits.ClawJobBytes:
		return nil, fmt.Errorf("claw takes 1 to %d bytes at a time, and this is %d", limits.ClawJobBytes, len(j.Text))
	}
	var requests []Message
	for offset := 0; offset < len(j.Text); {
		part := Prefix(j.Text[offset:], clawPartBytes)
		requests = append(requests, ClawRequest{N: n, Kind: j.Kind, Size: len(j.Text), Offset: offset, Text: part})
		offset += len(part)
	}
	return requests, nil
}
