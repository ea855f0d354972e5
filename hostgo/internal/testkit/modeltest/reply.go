package modeltest

import "net/http"

// Finished is what the model says once its script has run out.
const Finished = "All finished."

// A Call is a tool call. A script leaves the ID to the model.
type Call struct {
	Name      string
	Arguments string // JSON
	ID        string
}

// A Reply is the answer to one request.
type Reply struct {
	Thinking string
	Text     string
	Calls    []Call

	SignatureBytes int    // of the signature that goes with thinking, if it is to be long
	ThinkingTokens int    // count against the request's limit, and leave no answer if they reach it
	OutOfTokens    bool   // changes the stop reason
	Stop           string // is the stop reason, in the provider's own words
	NoStop         bool   // leaves out the stop reason, and nothing else
	Cut            bool   // ends the body before the stop reason
	// Gate holds back the stop reason, and what follows it, until it is closed.
	Gate  <-chan struct{}
	hangs bool // A channel would have to be made inside the test's synctest bubble.

	// With a Status, the response is just that, the Header and the Body.
	Status int
	Header http.Header
	Body   string

	// The model gives these.
	id, signature string
	cached        int
}

// Say is a reply of text alone.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply that calls one tool. A string of arguments is sent as it is, valid JSON or not.
func Use[T string | map[string]any](tool string, arguments T) Reply {
	text, isText := any(arguments).(string)
	if !isText {
		text = encode(arguments)
	}
	return Reply{Calls: []Call{{Name: tool, Arguments: text}}}
}

// Hang is a reply that says some text and never ends.
func Hang(text string) Reply { return Reply{Text: text, hangs: true} }

// Fail is an error response with a message.
func Fail(status int, message string) Reply {
	return Reply{Status: status, Body: encode(object{"type": "error", "error": object{"message": message}})}
}
