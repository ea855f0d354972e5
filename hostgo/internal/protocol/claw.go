package protocol

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// ClawPrefix starts the ids that belong to a dial's resident agent, and to no adapter.
const ClawPrefix = "claw:"

// ClawSession is the id of the resident agent's tile.
const ClawSession = ClawPrefix + "agent"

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

// The kinds of ClawOut.
const (
	ClawQueued = "queued" // The text is empty, or says what the job waits for.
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

// Check returns why no dial would take the job.
func (j ClawJob) Check() error {
	switch {
	case j.Kind != ClawPrompt && j.Kind != ClawCommand && j.Kind != ClawScript:
		return fmt.Errorf("a job's kind is %s, %s or %s", ClawPrompt, ClawCommand, ClawScript)
	case !utf8.ValidString(j.Text):
		return errors.New("claw takes text in UTF-8")
	case j.Text == "" || len(j.Text) > limits.ClawJobBytes:
		return fmt.Errorf("claw takes 1 to %d bytes at a time, and this is %d", limits.ClawJobBytes, len(j.Text))
	}
	return nil
}
