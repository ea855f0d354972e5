package protocol

import "slices"

// The vocabularies of the adapter socket.
var (
	FromAdapter = Vocabulary{
		Hello{}, TurnStarted{}, TurnDone{}, TurnError{}, Summary{}, Question{}, QuestionClose{}, AnswerLate{},
		Receipt{}, Bye{},
	}
	ToAdapter = Vocabulary{Mailbox{}, Answer{}, QuestionClose{}, TurnSend{}, TurnStop{}, Error{}}
)

// Capabilities that a session may declare. The hub routes only what was declared.
const (
	CapAnswer  = "answer"
	CapApprove = "approve"
	CapStop    = "stop"
	CapPrompt  = "prompt"
)

// Hello announces a session, or announces it again, and is answered with a Mailbox. A field that is left out keeps
// its earlier value. With neither PID nor TTL, the session lasts while a connection that announced it is open.
type Hello struct {
	ID      string   `json:"id"`
	Name    string   `json:"name,omitempty"`
	Harness string   `json:"harness,omitempty"`
	Cwd     string   `json:"cwd,omitempty"` // the session's folder, whose last element stands in for a missing name
	Caps    []string `json:"caps,omitzero"`
	// DefaultName names a new session that has no Name, in place of its folder.
	DefaultName string `json:"defaultName,omitempty"`
	// TTL is how many seconds the session outlasts its last message and connection. A PID overrides it.
	TTL float64 `json:"ttl,omitempty"`
	// PID is the harness's process. The session lasts exactly as long as that does.
	PID int `json:"pid,omitempty"`
	// Headless sessions take only the room on the dial that interactive ones leave.
	Headless bool   `json:"headless,omitempty"`
	Watch    *Watch `json:"watch,omitempty"`
	// Sample is what a recording for this session says when the computer has no transcriber. It is for demonstrations.
	Sample string `json:"sample,omitempty"`
	// Notes are merged into the mailbox before it is returned; an empty value deletes one. The hub keeps the newest
	// limits.Notes of them, each of limits.NoteBytes at most with its key.
	Notes map[string]string `json:"notes,omitempty"`
	Details
	// Forget names the Details that are no longer known, such as "usage.contextPercent".
	Forget []string `json:"forget,omitempty"`
	// At, here and on other events, is when the event began, in Unix milliseconds; zero means now. A late event
	// never undoes a newer one.
	At int64 `json:"at,omitempty"`
}

// Watch names a JSON file in which a harness keeps its state. While the session works or has a stop pending, the hub
// reads the file twice a second, and ends the turn when the top-level Field has one of the Idle values. A reading
// within a second of a TurnStarted is not believed, as the file may lag.
type Watch struct {
	File  string   `json:"file"`
	Field string   `json:"field"`
	Idle  []string `json:"idle"`
	// From, if set, makes the file a log with an object on each line. Any line past that many bytes may end the turn.
	From *int64 `json:"from,omitempty"`
}

// Mailbox answers a Hello with what the hub kept for the session.
type Mailbox struct {
	ID string `json:"id"`
	// Stop means that the person stopped the turn. It stays set until the turn ends or a fresh one starts.
	Stop  bool              `json:"stop,omitempty"`
	Notes map[string]string `json:"notes,omitempty"`
	Dials int               `json:"dials"`
	Hub   Build             `json:"hub"`
}

// TurnStarted makes a session work. A repeat updates the activity line.
type TurnStarted struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Fresh marks the first event of a turn. It restarts the elapsed time and drops a stop meant for an earlier turn.
	Fresh bool `json:"fresh,omitempty"`
	// Prompt is what the person asked for, whole.
	Prompt string `json:"prompt,omitempty"`
	At     int64  `json:"at,omitempty"`
}

// Outcome is how a turn ended.
type Outcome string

// The outcomes.
const (
	OutcomeDone     Outcome = "done"
	OutcomeQuestion Outcome = "question" // The answer ends by asking the person something.
	OutcomeFailed   Outcome = "failed"
	OutcomeStopped  Outcome = "stopped"
)

// Outcomes lists them.
var Outcomes = []Outcome{OutcomeDone, OutcomeQuestion, OutcomeFailed, OutcomeStopped}

// TurnDone ends a turn silently. Like TurnError and Summary, it clears a pending stop and closes the requests that
// were asked before it, except those with Hold.
type TurnDone struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome,omitempty"` // OutcomeDone, if it is left out
	At      int64   `json:"at,omitempty"`
}

// TurnError ends a turn that failed.
type TurnError struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	At      int64  `json:"at,omitempty"`
}

// Summary ends a turn with a recap and a beep. Unless it is Quiet, it also files a row in the inbox.
type Summary struct {
	ID string `json:"id"`
	// Text is the recap. If it is empty, the dial view makes one from Answer.
	Text string `json:"text"`
	// Answer is the agent's whole last message, in Markdown.
	Answer  string  `json:"answer,omitempty"`
	Outcome Outcome `json:"outcome,omitempty"` // OutcomeDone, if it is left out
	Quiet   bool    `json:"quiet,omitempty"`
	At      int64   `json:"at,omitempty"`
}

// Bye ends a session.
type Bye struct {
	ID string `json:"id"`
	At int64  `json:"at,omitempty"`
}

// TurnSend gives a session with CapPrompt the text of its next turn.
type TurnSend struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// TurnStop asks a session with CapStop to stop its turn. A dial sends it to the hub, which passes it on.
type TurnStop struct {
	ID string `json:"id"`
}

// Error says why the hub refused a line. ID and RequestID are set when a Question was refused.
type Error struct {
	Message   string `json:"message"`
	ID        string `json:"id,omitempty"`
	RequestID string `json:"requestId,omitempty"`
}

func (e Error) Error() string { return e.Message }

// Capabilities is in the order of the bits in a dial's digest.
var Capabilities = [...]string{CapAnswer, CapApprove, CapStop, CapPrompt}

// KnownCaps returns the capabilities among caps that a dial knows, once each. The result is never nil.
func KnownCaps(caps []string) []string {
	known := []string{}
	for _, name := range Capabilities {
		if slices.Contains(caps, name) {
			known = append(known, name)
		}
	}
	return known
}
