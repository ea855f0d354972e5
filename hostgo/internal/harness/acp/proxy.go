package acp

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// protocolVersion is the one that the proxy follows. In the next, a prompt's reply no longer ends its turn.
const protocolVersion = 1

// A proxy follows the conversation. One lock guards all of it.
type proxy struct {
	mu            sync.Mutex
	agent, editor *relay // to each
	tell          func(...protocol.Message)
	claims        harness.Claims

	name     string // the agent's
	plain    bool   // It speaks another version, so the proxy is a pipe.
	opening  int    // how many new sessions the editor waits for
	serial   int
	sessions map[string]*session // by the agent's id; a subagent's leads to its parent's
	// awaited has, by a request's key, what to do with the agent's reply. It reports whether the editor gets that.
	awaited map[string]func(reply message) bool
	// requests are the agent's open ones, by key. withdrawn counts the replies that the editor still owes to settled ones.
	requests  map[string]*request
	withdrawn map[string]int
}

func newProxy(name string, claims harness.Claims, toAgent, toEditor io.Writer) *proxy {
	p := &proxy{
		name: name, claims: claims, sessions: map[string]*session{}, awaited: map[string]func(message) bool{},
		requests: map[string]*request{}, withdrawn: map[string]int{},
	}
	p.agent, p.editor = newRelay(toAgent, &p.mu, p.fromEditor), newRelay(toEditor, &p.mu, p.fromAgent)
	claims.Set(harness.AnySession, true)
	return p
}

func (p *proxy) fromEditor(line string) (forward bool) {
	if p.plain {
		return true
	}
	m := parse(line)
	if m.isReply() {
		return !p.isAsked(keyOf(m.id)) || !gjson.Valid(line) || p.answeredInEditor(keyOf(m.id))
	}
	id := textOf(m.params, "sessionId")
	s := p.sessions[id]
	switch {
	case m.method == "initialize":
		p.await(m, p.initialized)
	case m.method == "session/new" || m.method == "session/fork":
		p.openNew(m)
	case m.method == "session/load" || m.method == "session/resume":
		folder := textOf(m.params, "cwd")
		p.claims.Set(id, true)
		p.await(m, func(result gjson.Result) { p.open(id, folder, result) })
	case s == nil:
	case m.method == "session/prompt" && m.id.Exists():
		p.startTurn(s, keyOf(m.id), promptText(m.params), true)
	case m.method == "session/cancel":
		s.stopped, s.spoken = s.turns > 0, nil
		p.closeCards(s)
	case m.method == "session/set_mode":
		mode := textOf(m.params, "modeId")
		p.await(m, func(gjson.Result) { s.setMode(mode); p.describe(s) })
	case m.method == "session/set_config_option":
		p.await(m, func(result gjson.Result) { s.configure(result); p.describe(s) })
	case m.method == "session/close" || m.method == "session/delete":
		p.await(m, func(gjson.Result) { p.close(s) })
	}
	return true
}

func (p *proxy) fromAgent(line string) (forward bool) {
	if p.plain {
		return true
	}
	switch m := parse(line); {
	case m.isReply():
		if then := p.awaited[keyOf(m.id)]; then != nil {
			delete(p.awaited, keyOf(m.id))
			return then(m)
		}
	case m.method == "session/update":
		if id := m.params.Get("sessionId").Str; p.sessions[id] != nil {
			p.update(p.sessions[id], id, m.params.Get("update"))
		}
	case m.method == "$/cancel_request":
		p.closeCard(keyOf(m.params.Get("requestId")))
	case (m.method == permissionMethod || m.method == formMethod) && m.id.Exists() && gjson.Valid(line):
		p.ask(m)
	}
	return true
}

func (p *proxy) fromHub(m protocol.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer, isAnswer := m.(protocol.Answer); isAnswer {
		p.answeredOnDial(answer)
	}
	for id, s := range p.sessions {
		if stop, isStop := m.(protocol.TurnStop); isStop && id == s.id && stop.ID == s.Hello.ID {
			p.stop(s)
		} else if words, isPrompt := m.(protocol.TurnSend); isPrompt && id == s.id && words.ID == s.Hello.ID {
			s.spoken = append(s.spoken, words.Text)
			p.promptIfIdle(s)
		}
	}
}

// await acts on the result of one of the editor's requests, if that succeeds.
func (p *proxy) await(request message, then func(result gjson.Result)) {
	p.awaited[keyOf(request.id)] = func(reply message) bool {
		if reply.result.Exists() {
			then(reply.result)
		}
		return true
	}
}

func (p *proxy) initialized(result gjson.Result) {
	// The first word of "gemini-cli" or "Kimi Code CLI" is also the name that the agent's hooks go by.
	own := result.Get("agentInfo.name").Str
	words := strings.FieldsFunc(strings.ToLower(own[strings.LastIndex(own, "/")+1:]), func(r rune) bool { return r < '0' || r > 'z' || r == ':' })
	p.name = strings.Clone(cmp.Or(append(words, p.name)...))
	if version := result.Get("protocolVersion").Int(); version != protocolVersion {
		p.plain = true
		p.claims.Set(harness.AnySession, false)
		fmt.Fprintf(os.Stderr, "agent-dial acp: the dial follows ACP version %d, so version %d is only passed on\n", protocolVersion, version)
	}
}

func (p *proxy) openNew(request message) {
	folder := textOf(request.params, "cwd")
	p.opening++
	p.claims.Set(harness.AnySession, true)
	p.awaited[keyOf(request.id)] = func(reply message) bool {
		p.opening--
		p.open(textOf(reply.result, "sessionId"), folder, reply.result)
		return true
	}
}

// open gives a session its tile. An editor makes one for each empty thread that it shows, so unused ones make way.
func (p *proxy) open(id, folder string, result gjson.Result) {
	defer p.claims.Set(harness.AnySession, p.opening > 0)
	if id == "" {
		return
	}
	for _, other := range p.sessions {
		if !other.used && other.id != id {
			p.hide(other)
		}
	}
	if p.sessions[id] == nil {
		p.claims.Set(id, true)
		p.sessions[id] = newSession(p.name, id, folder)
	}
	p.sessions[id].configure(result)
	p.sessions[id].shown = true
	p.tell(p.sessions[id].Hello)
}

// describe tells the hub of a change in a session's details.
func (p *proxy) describe(s *session) {
	if s.shown {
		p.tell(s.Hello)
	}
}

func (p *proxy) hide(s *session) {
	if s.shown {
		s.shown = false
		p.closeCards(s)
		p.tell(protocol.Bye{ID: s.Hello.ID})
	}
}

func (p *proxy) close(s *session) {
	p.hide(s)
	maps.DeleteFunc(p.sessions, func(_ string, other *session) bool { return other == s })
}
