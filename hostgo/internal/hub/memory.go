package hub

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// keepText replaces one of a session's long texts, and counts it against limits.HubTextBytes.
func (h *Hub) keepText(field *string, text string) {
	h.setText(field, "")
	if text = protocol.Excerpt(text, limits.AnswerBytes); !h.makeRoom(len(text)) {
		text = protocol.Excerpt(text, limits.ExcerptBytes)
	}
	h.setText(field, text)
}

func (h *Hub) setText(field *string, text string) {
	h.textBytes += len(text) - len(*field)
	*field = text
}

// makeRoom reports whether so many more bytes fit, after shortening prompts and answers to excerpts if need be: other
// hosts' before this computer's, and the stalest first. An open request is never shortened.
func (h *Hub) makeRoom(size int) bool {
	fits := func() bool { return h.textBytes+size <= limits.HubTextBytes }
	if fits() || h.requestBytes+size > limits.HubTextBytes {
		return fits()
	}
	expendableFirst := func(a, b *Session) int {
		return cmp.Or(cmp.Compare(min(len(b.Host), 1), min(len(a.Host), 1)), cmp.Compare(a.Active, b.Active))
	}
	for _, s := range slices.SortedFunc(maps.Values(h.sessions), expendableFirst) {
		h.setText(&s.Prompt, protocol.Excerpt(s.Prompt, limits.ExcerptBytes))
		if h.setText(&s.Answer, protocol.Excerpt(s.Answer, limits.ExcerptBytes)); fits() {
			return true
		}
	}
	return false
}

// fit leaves out the text of a request that there is no room for. It can then be denied, but not allowed.
func (h *Hub) fit(r *Request) {
	size, scope := r.Size(), r.Session.scope
	if scope != nil && scope.requestBytes+size > scopeRequestBytes || !h.makeRoom(size) {
		r.Question = r.WithoutText()
	}
}

// count adds a request to the totals, or with -1 takes it off.
func (h *Hub) count(r *Request, sign int) {
	size := sign * r.Size()
	h.textBytes += size
	h.requestBytes += size
	if scope := r.Session.scope; scope != nil {
		scope.requests += sign
		scope.requestBytes += size
	}
}

// start returns the first limits.ExcerptBytes of a text, and lets the rest be freed.
func start(text string) string { return strings.Clone(protocol.Prefix(text, limits.ExcerptBytes)) }
