package protocol

import "slices"

// The key and the labels of an approval.
const (
	DecisionKey = "decision"
	Allow       = "Allow"
	Deny        = "Deny"
	Always      = "Always"
)

// LabelSeparator joins the labels that were picked for one question.
const LabelSeparator = ", "

// Question opens a request, which ends with one Answer or one QuestionClose to the connection that asked. What goes
// on the card is shown verbatim: do not redact it.
type Question struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"` // It need only be unique on its connection.
	Questions []Item `json:"questions"`
	// Detail is the command, URL or arguments.
	Detail string `json:"detail,omitempty"`
	// Notes are warnings, such as that a command leaves its sandbox.
	Notes []string `json:"notes,omitempty"`
	// Folder is where an approved command would run.
	Folder string `json:"folder,omitempty"`
	// Diff follows an approval's first page, with lines that start with +, -, a space or @. It is cut to fit.
	Diff string `json:"diff,omitempty"`
	// Always says exactly what an approval's Always would allow. Without it, Always is not offered.
	Always string `json:"always,omitempty"`
	// Preview is the redacted line for the drawer. Without it, the hub makes one.
	Preview string `json:"preview,omitempty"`
	// Hold marks a request that hides the terminal's own dialog. It is handed back after limits.Hold unless the
	// person is touching its card, and the end of the turn does not close it.
	Hold bool `json:"hold,omitempty"`
	// Tag lets another connection close this request.
	Tag string `json:"tag,omitempty"`
	// Wait is how many milliseconds the request may wait for a dial when none is attached. If it is nil, the
	// request waits for as long as its asker does.
	Wait *int64 `json:"wait,omitempty"`
	At   int64  `json:"at,omitempty"`
}

// Item is one question of a request.
type Item struct {
	Key     string   `json:"key"`
	Q       string   `json:"q"`
	Multi   bool     `json:"multi,omitempty"`
	Options []string `json:"options"`
	Hints   []string `json:"hints,omitempty"` // Each describes the option with the same index.
}

// Approval returns the questions of an approval whose card has this title.
func Approval(title string) []Item {
	return []Item{{Key: DecisionKey, Q: title, Options: []string{Allow, Deny}}}
}

// IsApproval reports whether the request is one question with the key "decision" and the options Allow and Deny.
func (q Question) IsApproval() bool {
	if len(q.Questions) != 1 {
		return false
	}
	item := q.Questions[0]
	return item.Key == DecisionKey && len(item.Options) == 2 &&
		slices.Contains(item.Options, Allow) && slices.Contains(item.Options, Deny)
}

// Answer gives the person's choices, under the asker's own keys and with its own labels.
type Answer struct {
	ID        string            `json:"id"`
	RequestID string            `json:"requestId"`
	Answers   map[string]string `json:"answers"`
}

// QuestionClose ends a request with no answer. An adapter names the request by RequestID or by Tag, and the hub
// tells the asker the Reason. A close by Tag also closes a request that arrives just after it.
type QuestionClose struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId,omitempty"`
	Tag       string `json:"tag,omitempty"`
	Reason    Reason `json:"reason,omitempty"`
}

// Reason says why a request was handed back undecided.
type Reason string

// The reasons.
const (
	ReasonNoDial   Reason = "no_dial"  // No dial was attached, or the last one left and stayed away.
	ReasonTerminal Reason = "terminal" // The person chose At terminal.
	ReasonTimeout  Reason = "timeout"  // Nobody touched a request with Hold.
	ReasonClosed   Reason = "closed"   // An adapter closed it, or its turn or session ended.
	ReasonStopped  Reason = "stopped"  // The person stopped the turn.
)

// AnswerLate reports that an answer had no effect, because the request had been settled elsewhere. The dials say so.
// For the record, RequestID or Tag names the request; with neither, it is the one last answered on this connection.
type AnswerLate struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId,omitempty"`
	Tag       string `json:"tag,omitempty"`
}

// Receipt confirms, for the record, that the person's answer reached its asker.
type Receipt struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"`
}
