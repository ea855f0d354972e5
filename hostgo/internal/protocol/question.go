package protocol

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol/limits"
)

// RequestKind says what a request is about. All but RequestQuestion are approvals.
type RequestKind string

// The kinds of request.
const (
	RequestCommand  RequestKind = "command"  // Detail is the command.
	RequestEdit     RequestKind = "edit"     // Files has the changes.
	RequestPlan     RequestKind = "plan"     // Detail is the plan, in Markdown.
	RequestQuestion RequestKind = "question" // Questions has the questions.
	RequestTool     RequestKind = "tool"     // Detail is any other tool's address or arguments.
)

// RequestKinds lists them.
var RequestKinds = []RequestKind{RequestCommand, RequestEdit, RequestPlan, RequestQuestion, RequestTool}

// UseTool starts the Title of a RequestTool whose Detail has the tool's name on its first line.
const UseTool = "Use tool"

// Question opens a request, which ends with one Answer or one QuestionClose to the connection that asked. Its text is
// shown verbatim: do not redact it, and do not cut it.
type Question struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"` // It need only be unique on its connection.
	// Kind and Title may be left out of a request with Questions. Typed fills them in.
	Kind      RequestKind `json:"kind,omitempty"`
	Title     string      `json:"title,omitempty"`
	Questions []Item      `json:"questions,omitempty"`
	// Detail is what will run: the command, plan, address or arguments.
	Detail string     `json:"detail,omitempty"`
	Files  []FileEdit `json:"files,omitempty"`
	// Diff is short for one entry of Files that has no path.
	Diff string `json:"diff,omitempty"`
	// Reason is the agent's own account of why it asks. Nothing checks it against what will run.
	Reason string `json:"reason,omitempty"`
	// Notes are warnings, such as that a command leaves its sandbox.
	Notes []string `json:"notes,omitempty"`
	// Folder is where an approved command would run.
	Folder string `json:"folder,omitempty"`
	// Always says exactly what an approval's Always would allow. Without it, Always is not offered.
	Always string `json:"always,omitempty"`
	// TakesText and TakesStop say that the asker acts on a denial's Reply.Text and Reply.Stop.
	TakesText bool `json:"takesText,omitempty"`
	TakesStop bool `json:"takesStop,omitempty"`
	// TooLarge marks a request whose text was left out, so that nobody can agree to it.
	TooLarge bool `json:"tooLarge,omitempty"`
	// Preview is the line for the inbox. Without it, the dial view makes one.
	Preview string `json:"preview,omitempty"`
	// Hold marks a request that hides the terminal's own dialog. It is handed back after limits.Hold unless the
	// person is touching its card, and the end of the turn does not close it.
	Hold bool `json:"hold,omitempty"`
	// Timeout is how many milliseconds the request stays open untouched. With zero it has no limit, or that of Hold.
	Timeout int64 `json:"timeout,omitempty"`
	// AtTerminal reports a dialog that only the terminal can answer. It gets no card and no reply, and waits as a request
	// does that was handed back: until the harness moves on, even if its asker hangs up.
	AtTerminal bool `json:"atTerminal,omitempty"`
	// NoTerminal says that nobody is asked after the request has been handed back, so that it then waits no more.
	NoTerminal bool `json:"noTerminal,omitempty"`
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
	// FreeText says that the asker also takes the person's own words, in Reply.Written.
	FreeText bool `json:"freeText,omitempty"`
}

// FileEdit is the change to one file.
type FileEdit struct {
	Path string `json:"path"`
	// Action is one word for it: Create, Edit, Overwrite, Delete or Move.
	Action string `json:"action,omitempty"`
	To     string `json:"to,omitempty"` // where a moved file goes
	// Diff has lines that start with +, - or a space, and before a hunk one that starts with @.
	Diff string `json:"diff,omitempty"`
}

// Counts returns how many lines the edit adds and removes.
func (f FileEdit) Counts() (added, removed int) {
	for line := range strings.Lines(f.Diff) {
		switch line[0] {
		case '+':
			added++
		case '-':
			removed++
		}
	}
	return added, removed
}

// Approval returns the Questions by which a request with no Kind asks for an approval with this title.
func Approval(title string) []Item {
	return []Item{{Key: DecisionKey, Q: title, Options: []string{Allow, Deny}}}
}

// IsApproval reports whether the request is answered with Allow or Deny.
func (q Question) IsApproval() bool {
	if q.Kind != "" || len(q.Questions) != 1 {
		return q.Kind != "" && q.Kind != RequestQuestion
	}
	item := q.Questions[0]
	return item.Key == DecisionKey && len(item.Options) == 2 &&
		slices.Contains(item.Options, Allow) && slices.Contains(item.Options, Deny)
}

// Typed returns the request as the hub keeps it: with a Kind and a Title, with its Diff among its Files, and with
// Questions only if it is no approval.
func (q Question) Typed() Question {
	if len(q.Questions) > 0 {
		q.Title = cmp.Or(q.Title, q.Questions[0].Q)
	}
	if q.Diff != "" {
		q.Files, q.Diff = append(slices.Clip(q.Files), FileEdit{Diff: q.Diff}), ""
	}
	switch {
	case !q.IsApproval():
		q.Kind = RequestQuestion
	case len(q.Files) > 0:
		q.Kind, q.Questions = cmp.Or(q.Kind, RequestEdit), nil
	default:
		q.Kind, q.Questions = cmp.Or(q.Kind, RequestTool), nil
	}
	return q
}

// Size returns about how many bytes of memory the request's text takes.
func (q Question) Size() int {
	const header = 16 // A million empty strings are not free.
	size := 0
	count := func(texts ...string) {
		for _, text := range texts {
			size += header + len(text)
		}
	}
	count(q.Title, q.Detail, q.Diff, q.Reason, q.Folder, q.Always, q.Preview)
	count(q.Notes...)
	for _, file := range q.Files {
		count(file.Path, file.Action, file.To, file.Diff)
	}
	for _, item := range q.Questions {
		count(item.Key, item.Q)
		count(item.Options...)
		count(item.Hints...)
	}
	return size
}

// Bounded returns the request whole if a hub takes it so, and otherwise WithoutText.
func (q Question) Bounded() Question {
	const longestEscape = len(`\u0000`)
	size := q.Size()
	if size > limits.RequestBytes || size*longestEscape > limits.AdapterLineBytes && WriteLine(io.Discard, q) > limits.AdapterLineBytes {
		return q.WithoutText()
	}
	return q
}

// WithoutText returns a request that is marked TooLarge, with only enough text to tell it from others.
func (q Question) WithoutText() Question {
	q = q.Typed()
	start := func(text string) string { return strings.Clone(Prefix(text, limits.ExcerptBytes)) }
	return Question{
		ID: q.ID, RequestID: q.RequestID, Kind: q.Kind, Title: start(q.Title), Preview: start(q.Line()), TooLarge: true,
		TakesText: q.TakesText, TakesStop: q.TakesStop, Hold: q.Hold, Tag: q.Tag, Wait: q.Wait, At: q.At,
		Timeout: q.Timeout, AtTerminal: q.AtTerminal, NoTerminal: q.NoTerminal,
	}
}

// Line returns the text by which a list shows a Typed request. It is neither cut nor redacted.
func (q Question) Line() string {
	switch {
	case q.Kind == RequestQuestion:
		return cmp.Or(q.Preview, q.Title)
	case len(q.Files) > 0:
		return cmp.Or(q.Preview, q.Detail, q.Files[0].Path, q.Title)
	}
	return cmp.Or(q.Preview, q.Detail, q.Title)
}
