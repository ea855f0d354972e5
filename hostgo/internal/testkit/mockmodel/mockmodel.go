// Package mockmodel is a scripted model on loopback, so that tests can drive a real harness with no account and no
// network. Each wire format has a file of its own.
package mockmodel

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A Call is a tool call that the model makes.
type Call struct {
	Tool  string
	Input map[string]any
}

// A Reply is one answer of the model.
type Reply struct {
	Text  string
	Calls []Call
	// Refusal fails the request with this message.
	Refusal string
	// Gate holds the answer back until it is closed.
	Gate <-chan struct{}
}

// Use is a reply that calls one tool.
func Use(tool string, input map[string]any) Reply { return Reply{Calls: []Call{{tool, input}}} }

// Finished is what the model says once its script has run out.
const Finished = "All finished."

// A Model answers prompts from scripts.
type Model struct {
	URL string

	mu      sync.Mutex
	scripts map[string][]Reply
	heard   strings.Builder
	calls   int
}

// Start runs a model until the test ends.
func Start(t testing.TB) *Model {
	model := &Model{scripts: map[string][]Reply{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", model.serveAnthropic)
	mux.HandleFunc("POST /v1/chat/completions", model.serveChat)
	mux.HandleFunc("POST /v1/responses", model.serveResponses)
	mux.HandleFunc("POST /v1beta/models/{call}", model.serveGemini)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	model.URL = server.URL
	return model
}

// On scripts the replies, in order, to a prompt that holds the cue.
func (m *Model) On(cue string, replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[cue] = replies
}

// Heard returns every text and tool result that the harness has sent.
func (m *Model) Heard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard.String()
}

// A message is an entry of a conversation, in no particular wire format.
type message struct {
	fromModel bool
	text      string
}

// reply finds the conversation's latest cue, and counts the model's messages since then to find its place in the script.
func (m *Model) reply(conversation []message) Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	var script []Reply
	for _, entry := range conversation {
		if entry.fromModel {
			script = script[min(1, len(script)):]
			continue
		}
		m.heard.WriteString(entry.text + "\n")
		latest := -1
		for cue, replies := range m.scripts {
			if at := strings.LastIndex(entry.text, cue); at > latest {
				latest, script = at, replies
			}
		}
	}
	if len(script) == 0 {
		return Reply{Text: Finished}
	}
	return script[0]
}

func (m *Model) nextID() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	return m.calls
}

// await waits for the reply's gate, and reports false if the harness gave up first.
func (r Reply) await(request *http.Request) bool {
	if r.Gate == nil {
		return true
	}
	select {
	case <-r.Gate:
		return true
	case <-request.Context().Done():
		return false
	}
}
