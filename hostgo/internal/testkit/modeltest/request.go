package modeltest

import (
	"net/http"
	"regexp"
	"time"
)

// The roles of a Message.
const (
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// A Message is an entry of a conversation, in no provider's format.
type Message struct {
	Role       string
	Text       string
	Sent       string // when and how, which the resident agent adds to what the user wrote
	Thinking   string
	Signatures []string
	Calls      []Call
	Name       string // of the tool whose result this is
	Error      bool   // OpenAI's API cannot say this

	answers string // the id of the call whose result this is
}

// A Request is one that the model accepted.
type Request struct {
	At        time.Time
	URL       string
	Header    http.Header
	Body      []byte
	Model     string
	MaxTokens int
	System    string
	Tools     []string
	Messages  []Message

	schemas  string
	uncached bool // the service caches only on request, and there was none
}

var sentNote = regexp.MustCompile(`\n\n<sent>([^<]*)</sent>`)

// userMessage takes the resident agent's note out of a user's text.
func userMessage(text string) Message {
	message := Message{Role: User, Text: sentNote.ReplaceAllString(text, "")}
	for _, match := range sentNote.FindAllStringSubmatch(text, -1) {
		message.Sent = match[1]
	}
	return message
}

// Last returns the newest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// turn returns the messages, or none for a harness's side call, such as one for a title, which offers no tools.
func (r Request) turn() []Message {
	if len(r.Tools) == 0 {
		return nil
	}
	return r.Messages
}
