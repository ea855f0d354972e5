package modeltest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// A prefix is a digest of the system prompt, the tools and some first messages, apart from their thinking.
type prefix [sha256.Size]byte

// prefixes returns what comes before each message, and then the whole.
func (r *Request) prefixes() []prefix {
	all := []prefix{sha256.Sum256([]byte(encode([]any{r.System, r.Tools, r.schemas})))}
	for _, message := range r.Messages {
		message.Thinking, message.Signatures = "", nil
		all = append(all, sha256.Sum256([]byte(encode([]any{all[len(all)-1], message}))))
	}
	return all
}

type thought struct {
	model, text string
	prefix      prefix // of the request that it answered
	follows     string // the last signature in that request
}

// A ledger remembers what the model has signed and cached.
type ledger struct {
	replies  int
	serial   int
	thoughts map[string]thought // by signature
	byCall   map[string]string  // the signature that must come back with a reply's first call
	cached   map[prefix]bool
}

func newLedger() ledger {
	return ledger{thoughts: map[string]thought{}, byCall: map[string]string{}, cached: map[prefix]bool{}}
}

// issue gives a reply and its calls their ids, and a signature if it thinks.
func (l *ledger) issue(reply Reply, request *Request) Reply {
	prefixes := request.prefixes()
	whole := prefixes[len(prefixes)-1]
	if !request.uncached {
		if slices.ContainsFunc(prefixes, func(p prefix) bool { return l.cached[p] }) {
			reply.cached = CachedTokens
		}
		l.cached[whole] = true
	}
	if request.MaxTokens > 0 && reply.ThinkingTokens >= request.MaxTokens {
		reply.Text, reply.Calls, reply.OutOfTokens = "", nil, true
	}
	l.replies++
	reply.id = fmt.Sprint(l.replies)
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		l.serial++
		if reply.Calls[i].ID == "" {
			reply.Calls[i].ID = fmt.Sprintf("issued_%d", l.serial)
		}
	}
	if reply.Thinking == "" {
		return reply
	}
	l.serial++
	reply.signature = fmt.Sprintf("Sig%d+/", l.serial) + strings.Repeat("A", reply.SignatureBytes)
	signed := thought{model: request.Model, text: reply.Thinking, prefix: whole}
	for _, message := range request.Messages {
		for _, signature := range message.Signatures {
			signed.follows = signature
		}
	}
	l.thoughts[reply.signature] = signed
	if len(reply.Calls) > 0 {
		l.byCall[reply.Calls[0].ID] = reply.signature
	}
	return reply
}

// thinkingRules says what a service asks of the thinking that is sent back.
type thinkingRules struct {
	text      bool // is unchanged too
	bound     bool // to all that came before it, and to the thinking that it followed
	droppable bool // once what came before it has changed
	oneTurn   bool // is needed only until the user's next message
}

// checkThinking refuses a signature that this model did not make, and a call of its own that has lost its signature.
func (r *refusals) checkThinking(request *Request, issued *ledger, rules thinkingRules) {
	prefixes, last := request.prefixes(), ""
	for i, message := range request.Messages {
		for _, signature := range message.Signatures {
			signed := issued.thoughts[signature]
			r.unless(signed.model == request.Model && (!rules.text || signed.text == message.Thinking),
				"message %d has an invalid signature", i)
			r.unless(!rules.bound || (signed.prefix == prefixes[i] && (last == "" || last == signed.follows)),
				"message %d: Invalid `signature` in `thinking` block. The block is bound to a different conversation", i)
			last = signature
		}
		over := slices.ContainsFunc(request.Messages[i:], func(later Message) bool { return later.Role == User })
		for _, call := range message.Calls {
			signature := issued.byCall[call.ID]
			signed := issued.thoughts[signature]
			excused := (rules.oneTurn && over) || (rules.droppable && signed.prefix != prefixes[i])
			r.unless(signature == "" || signed.model != request.Model || excused || slices.Contains(message.Signatures, signature),
				"message %d has lost its signature", i)
		}
	}
}
