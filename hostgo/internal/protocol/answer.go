package protocol

// The key and the labels under which Answers gives an approval's decision.
const (
	DecisionKey = "decision"
	Allow       = "Allow"
	Deny        = "Deny"
	Always      = "Always"
)

// LabelSeparator joins, in Answers, the labels that were picked for one question.
const LabelSeparator = ", "

// Decision is what the person did with a request.
type Decision string

// The decisions.
const (
	DecideAllow    Decision = "allow"
	DecideAlways   Decision = "always"
	DecideDeny     Decision = "deny"
	DecideTerminal Decision = "terminal"
	DecidePick     Decision = "pick"
)

// Label returns the words on an approval's control.
func (d Decision) Label() string {
	return map[Decision]string{DecideAllow: Allow, DecideAlways: Always, DecideDeny: Deny, DecideTerminal: "At terminal"}[d]
}

// Reply is a person's answer to a request.
type Reply struct {
	Decision Decision `json:"decision,omitempty"`
	// Picks goes with DecidePick: for each question, the indexes of the picked options in rising order.
	Picks [][]int `json:"picks,omitempty"`
	// Written is empty, or has the person's own words for each question. Only an Item with FreeText gets any.
	Written []string `json:"written,omitempty"`
	// Text goes with DecideDeny if the request has TakesText: the reason, or the feedback on a plan.
	Text string `json:"text,omitempty"`
	// Stop goes with DecideDeny if the request has TakesStop: the turn should end too.
	Stop bool `json:"stop,omitempty"`
}

// Answer gives the asker the person's Reply.
type Answer struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"`
	// Answers is the reply in words, under the asker's own keys and with its own labels.
	Answers map[string]string `json:"answers"`
	Reply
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
	// ReasonAnswered goes only to screens: the asker gets the Answer.
	ReasonAnswered Reason = "answered"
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
