// Package modeltest is a scripted model that speaks the APIs of Anthropic, OpenAI, OpenRouter and Gemini, chosen by the
// request's path. It is written from their references, and fails the test on a request that the service would refuse.
package modeltest

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Key is the only key that the model accepts.
const Key = "sk-made-up-0123456789abcdef"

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

	SignatureBytes int  // of the signature that goes with thinking, if it is to be long
	OutOfTokens    bool // changes the stop reason
	Cut            bool // ends the body before the stop reason
	// Gate holds back the stop reason, and what follows it, until it is closed.
	Gate  <-chan struct{}
	hangs bool // A channel would have to be made inside the test's synctest bubble.

	// With a Status, the response is just that, the Header and the Body.
	Status int
	Header http.Header
	Body   string
}

// Say is a reply of text alone.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply that calls one tool.
func Use(tool, arguments string) Reply {
	return Reply{Calls: []Call{{Name: tool, Arguments: arguments}}}
}

// Hang is a reply that says some text and never ends.
func Hang(text string) Reply { return Reply{Text: text, hangs: true} }

// Fail is an error response with a message.
func Fail(status int, message string) Reply {
	return Reply{Status: status, Body: encode(object{"error": object{"message": message}})}
}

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
	Thinking   string
	Signatures []string
	Calls      []Call
	Name       string // of the tool whose result this is
	Error      bool   // OpenAI's API cannot say this

	answers string // the id of the call whose result this is
}

// A Request is one that the model accepted.
type Request struct {
	At       time.Time
	URL      string
	Header   http.Header
	Body     []byte
	Model    string
	System   string
	Tools    []string
	Messages []Message
}

// Last returns the newest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// A Model is an http.Handler, and an http.RoundTripper that needs no network and so suits testing/synctest.
type Model struct {
	t testing.TB

	mu       sync.Mutex
	script   []Reply
	requests []Request
	issued   ledger
}

// New returns a model that gives these replies in order.
func New(t testing.TB, replies ...Reply) *Model {
	return &Model{t: t, script: replies, issued: ledger{thoughts: map[string]thought{}, byCall: map[string]string{}}}
}

// Script adds replies.
func (m *Model) Script(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, replies...)
}

// Requests returns all that were accepted.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// An api is one provider's wire format.
type api interface {
	// key returns the key that was sent, and whether the service needs one.
	key(r *http.Request) (key string, needed bool)
	// parse checks a request and fills in its neutral form.
	parse(r *http.Request, request *Request, issued *ledger) error
	// events returns a reply's stream in two halves, the second from the stop reason on.
	events(reply Reply, signature string) (body, ending []string)
}

func apiAt(r *http.Request) api {
	switch {
	case r.Method != http.MethodPost:
		return nil
	case r.URL.Path == "/v1/messages":
		return anthropic{}
	case r.URL.Path == "/api/v1/chat/completions":
		return openAI{router: true}
	case r.URL.Path == "/v1/chat/completions":
		return openAI{official: r.Host == "api.openai.com"}
	}
	if match := geminiPath.FindStringSubmatch(r.URL.Path); match != nil {
		return gemini{model: match[1]}
	}
	return nil
}

// accept checks a request, and returns its reply and the signature for it.
func (m *Model) accept(service api, r *http.Request, body []byte) (Reply, string) {
	if key, needed := service.key(r); key != Key && (needed || key != "") {
		return Fail(http.StatusUnauthorized, "Incorrect API key provided: "+key), ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	request := Request{At: time.Now(), URL: r.URL.String(), Header: r.Header, Body: body}
	if err := errors.Join(checkEnvelope(r, body), service.parse(r, &request, &m.issued)); err != nil {
		m.t.Errorf("%s would refuse the request: %v\n%.4000s", r.URL.Path, err, body)
		return Fail(http.StatusBadRequest, err.Error()), ""
	}
	m.requests = append(m.requests, request)
	reply := Say(Finished)
	if len(m.script) > 0 {
		reply, m.script = m.script[0], m.script[1:]
	}
	return m.issued.sign(reply, request.Model)
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	service := apiAt(r)
	if service == nil {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client gave up.
	}
	reply, signature := m.accept(service, r, body)
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		maps.Copy(w.Header(), reply.Header)
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, reply.Body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	start, ending := service.events(reply, signature)
	send(w, start)
	if reply.Gate != nil || reply.hangs {
		select {
		case <-reply.Gate:
		case <-r.Context().Done():
			return
		}
	}
	if !reply.Cut {
		send(w, ending)
	}
}

func send(w http.ResponseWriter, events []string) {
	fmt.Fprint(w, strings.Join(events, ""))
	_ = http.NewResponseController(w).Flush() // A writer that cannot flush holds nothing back.
}

// Stream returns the body of a reply in a dialect, which is anthropic, openai or gemini.
func Stream(dialect string, reply Reply) string {
	body, ending := map[string]api{"anthropic": anthropic{}, "openai": openAI{}, "gemini": gemini{}}[dialect].events(reply, "Sig")
	return strings.Join(slices.Concat(body, ending), "")
}
