//revive:disable:exported Every method here implements Message.

package protocol

import "time"

// DeskAttach turns a control connection, after the OK, into a desk: it gets a DeskUpdate with every session and then
// one for each change, and may send any number of DeskDo.
type DeskAttach struct {
	// Name says who decides here, for the record.
	Name string `json:"name"`
	// Screen means that a person can be reached here, so that requests wait as they do for a dial.
	Screen bool `json:"screen,omitempty"`
}

// DeskUpdate has the sessions that are new or have changed, and the ids of those that have ended.
type DeskUpdate struct {
	Now      time.Time     `json:"now"`
	Sessions []DeskSession `json:"sessions,omitempty"`
	Gone     []string      `json:"gone,omitempty"`
}

// DeskSession is a session as a list shows it. Its lines are redacted.
type DeskSession struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Harness string `json:"harness"`
	Host    string `json:"host,omitempty"`
	Folder  string `json:"folder,omitempty"`
	Details
	// Order is higher for a session that came later.
	Order   uint64  `json:"order"`
	Working bool    `json:"working,omitempty"`
	Outcome Outcome `json:"outcome,omitempty"`
	// Line is the activity, the failure or the recap.
	Line string `json:"line,omitempty"`
	// Since is when the last turn started, and Ended when one last ended. While both stay, so does the DeskTurn.
	Since time.Time `json:"since,omitzero"`
	Ended time.Time `json:"ended,omitzero"`
	Need  DeskNeed  `json:"need,omitempty"`
	// Requests can be answered here, and Waits only at the terminal. Both are oldest first.
	Requests  []DeskRow `json:"requests,omitempty"`
	Waits     []DeskRow `json:"waits,omitempty"`
	CanStop   bool      `json:"canStop,omitempty"`
	CanPrompt bool      `json:"canPrompt,omitempty"`
}

// DeskNeed is what a session needs of a person, if anything.
type DeskNeed string

// The needs, most urgent first. The last three end when the person has looked.
const (
	NeedsDecision DeskNeed = "decision"
	NeedsTerminal DeskNeed = "terminal"
	NeedsRepair   DeskNeed = "repair" // Its turn failed.
	NeedsReply    DeskNeed = "reply"  // Its answer ends on a question.
	NeedsReading  DeskNeed = "reading"
)

// DeskRow is a request as a list shows it.
type DeskRow struct {
	RequestID string      `json:"requestId"` // the hub's, which no other request has
	Kind      RequestKind `json:"kind"`
	Line      string      `json:"line"`
	Opened    time.Time   `json:"opened"`
}

// DeskAct is something that a desk does.
type DeskAct string

// The acts.
const (
	DeskGetTurn    DeskAct = "turn"     // Get the session's DeskTurn.
	DeskGetRequest DeskAct = "request"  // Get a DeskRequest. It becomes the only one that this desk can decide.
	DeskReading    DeskAct = "reading"  // The person is busy with that request, so a held one should stay.
	DeskRead       DeskAct = "read"     // Its end has been in view.
	DeskDecide     DeskAct = "decide"   // Answer it with Reply.
	DeskPrompt     DeskAct = "prompt"   // Send Text as the session's next prompt.
	DeskStop       DeskAct = "stop"     // Stop the turn that started at Since.
	DeskSeen       DeskAct = "seen"     // The person has looked at the session's answer.
	DeskTerminal   DeskAct = "terminal" // Bring up the session's terminal.
)

// DeskDo gets one reply, with the same N: a DeskTurn, a DeskRequest or a DeskDone.
type DeskDo struct {
	N         int       `json:"n"`
	Act       DeskAct   `json:"act"`
	ID        string    `json:"id"`
	RequestID string    `json:"requestId,omitempty"`
	Since     time.Time `json:"since,omitzero"`
	Reply
}

// DeskTurn is the text of a session's last turn, whole and not redacted.
type DeskTurn struct {
	N       int    `json:"n"`
	Prompt  string `json:"prompt,omitempty"`
	Answer  string `json:"answer,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// DeskRequest is a request, whole and verbatim, with the decisions that it takes.
type DeskRequest struct {
	N       int        `json:"n"`
	Request Question   `json:"request"`
	Takes   []Decision `json:"takes"`
}

// DeskDone says how any other act ended. Its lines are for the person.
type DeskDone struct {
	N       int    `json:"n"`
	Text    string `json:"text,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

func (DeskAttach) Type() string  { return "desk" }
func (DeskDo) Type() string      { return "desk.do" }
func (DeskUpdate) Type() string  { return "desk.update" }
func (DeskTurn) Type() string    { return "desk.turn" }
func (DeskRequest) Type() string { return "desk.request" }
func (DeskDone) Type() string    { return "desk.done" }
