// Package modeltest is a scripted model that speaks the APIs of Anthropic, OpenAI, OpenRouter, Gemini and Ollama,
// chosen by the request's path. It is written from their references, with one file for each wire format.
//
// New makes a strict model for the resident agent, which fails the test on a request that the service would refuse.
// Start serves a lenient one on loopback for a real harness, whose requests are not ours to check.
package modeltest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Key is the only key that a strict model accepts.
const Key = "sk-made-up-0123456789abcdef"

// Unreleased names a model that no catalogue has. With any provider it cannot stop thinking.
const Unreleased = "unreleased-9"

// retired lists models that their providers have shut down.
var retired = []string{"claude-sonnet-4-5", "claude-opus-4-1", "gpt-5", "gpt-5-mini", "gemini-2.5-pro", "gemini-2.5-flash"}

// A Model is an http.Handler, and an http.RoundTripper that needs no network and so suits testing/synctest.
type Model struct {
	URL string // set by Start

	t      testing.TB
	strict bool

	mu       sync.Mutex
	script   []Reply
	cues     map[string][]Reply
	requests []Request
	issued   ledger
	tolerant bool
	refused  int
}

// New returns a strict model that gives these replies in order.
func New(t testing.TB, replies ...Reply) *Model {
	return &Model{t: t, strict: true, script: replies, cues: map[string][]Reply{}, issued: newLedger()}
}

// Start serves a lenient model on loopback until the test ends.
func Start(t testing.TB) *Model {
	model := New(t)
	model.strict = false
	server := httptest.NewServer(model)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	model.URL = server.URL
	return model
}

// On scripts the replies, in order, to a prompt that holds the cue. Unlike Script, it suits conversations that overlap.
func (m *Model) On(cue string, replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cues[cue] = replies
}

// Script adds replies.
func (m *Model) Script(replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, replies...)
}

// ExpectRefusals makes the model refuse as the service would without failing the test, and returns their counter.
func (m *Model) ExpectRefusals() (count func() int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tolerant = true
	return func() int {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.refused
	}
}

// Requests returns all that were accepted.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Heard returns every prompt and tool result that was sent in a turn, each time that it was sent.
func (m *Model) Heard() string {
	var heard strings.Builder
	for _, request := range m.Requests() {
		for _, message := range request.turn() {
			if message.Role != Assistant {
				heard.WriteString(message.Text + "\n")
			}
		}
	}
	return heard.String()
}

// next takes the script's next reply. Without one it finds the conversation's latest cue, and counts the model's
// messages since then to find its place in that cue's replies.
func (m *Model) next(request Request) (reply Reply) {
	if len(m.script) > 0 {
		reply, m.script = m.script[0], m.script[1:]
		return reply
	}
	var left []Reply
	for _, message := range request.turn() {
		if message.Role == Assistant {
			left = left[min(1, len(left)):]
			continue
		}
		latest := -1
		for cue, replies := range m.cues {
			if at := strings.LastIndex(message.Text, cue); at > latest {
				latest, left = at, replies
			}
		}
	}
	if len(left) == 0 {
		return Say(Finished)
	}
	return left[0]
}

// An api is one provider's wire format.
type api interface {
	// key returns the key that was sent, and whether the service needs one.
	key(r *http.Request) (key string, needed bool)
	// parse fills in as much of a request's neutral form as it can, and returns why the service would refuse it.
	parse(r *http.Request, request *Request, issued *ledger) error
	// events returns a reply's stream in two halves, the second from the stop reason on.
	events(reply Reply) (body, ending []string)
}

func (m *Model) apiAt(r *http.Request) api {
	switch {
	case r.Method != http.MethodPost:
		return nil
	case r.URL.Path == "/v1/messages":
		return anthropic{}
	case r.URL.Path == "/v1/responses":
		return responses{}
	case r.URL.Path == "/api/chat":
		return ollama{}
	case r.URL.Path == "/api/v1/chat/completions":
		return openAI{router: true}
	case r.URL.Path == "/v1/chat/completions":
		return openAI{official: r.Host == "api.openai.com", ollama: strings.HasSuffix(r.Host, ":11434")}
	}
	if match := geminiPath.FindStringSubmatch(r.URL.Path); match != nil {
		return gemini{model: match[1]}
	}
	return nil
}

// accept checks a request, and returns its reply.
func (m *Model) accept(service api, r *http.Request, body []byte) Reply {
	if key, needed := service.key(r); m.strict && key != Key && (needed || key != "") {
		return Fail(http.StatusUnauthorized, "Incorrect API key provided: "+key)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	request := Request{At: time.Now(), URL: r.URL.String(), Header: r.Header, Body: body}
	if refusal := service.parse(r, &request, &m.issued); m.strict {
		if slices.Contains(retired, request.Model) {
			return Fail(http.StatusNotFound, "model: "+request.Model)
		}
		if err := errors.Join(checkEnvelope(r, body), refusal); err != nil {
			if m.refused++; !m.tolerant {
				m.t.Errorf("%s would refuse the request: %v\n%.4000s", r.URL.Path, err, body)
			}
			return Fail(http.StatusBadRequest, err.Error())
		}
	}
	m.requests = append(m.requests, request)
	return m.issued.issue(m.next(request), &request)
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !m.strict && strings.HasSuffix(r.URL.Path, ":generateContent") {
		fmt.Fprint(w, geminiResponse(object{"text": "{}"}, "STOP", 0)) // Gemini CLI's side calls expect JSON.
		return
	}
	service := m.apiAt(r)
	if service == nil {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client gave up.
	}
	reply := m.accept(service, r, body)
	maps.Copy(w.Header(), reply.Header)
	if reply.Status != 0 {
		w.Header().Set("Content-Type", cmp.Or(reply.Header.Get("Content-Type"), "application/json"))
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, reply.Body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	start, ending := service.events(reply)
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

// Stream returns the body of a reply in a dialect, which is anthropic, openai, responses, gemini or ollama.
func Stream(dialect string, reply Reply) string {
	reply.id, reply.signature = "0", strings.Repeat("Sig", 1+reply.SignatureBytes/3)
	services := map[string]api{
		"anthropic": anthropic{}, "openai": openAI{}, "responses": responses{}, "gemini": gemini{}, "ollama": ollama{},
	}
	body, ending := services[dialect].events(reply)
	return strings.Join(slices.Concat(body, ending), "")
}
