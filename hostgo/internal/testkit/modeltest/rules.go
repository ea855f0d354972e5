package modeltest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

type object = map[string]any

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// pieces cuts a text as a model's tokens do. A long one goes in one event, as Gemini and Ollama would send it.
func pieces(text string) []string {
	if len(text) > 1000 {
		return []string{text}
	}
	var all []string
	for runes := range slices.Chunk([]rune(text), 7) {
		all = append(all, string(runes))
	}
	return all
}

// refusals collects what a service would hold against a request.
type refusals []error

func (r *refusals) unless(fine bool, format string, args ...any) {
	if !fine {
		*r = append(*r, fmt.Errorf(format, args...))
	}
}

// decode refuses members that the type does not declare, and decodes the others.
func (r *refusals) decode(text []byte, into any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	r.unless(err == nil, "%w", err)
}

// text reads content that is absent, a string, or a list of text parts.
func (r *refusals) text(content json.RawMessage) (text string) {
	if content == nil || json.Unmarshal(content, &text) == nil {
		return text
	}
	var parts []struct{ Type, Text string }
	r.decode(content, &parts)
	var lines []string
	for _, part := range parts {
		lines = append(lines, part.Text)
	}
	return strings.Join(lines, "\n")
}

func (r *refusals) err() error { return errors.Join(*r...) }

var (
	toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	// escape matches a whole surrogate pair, or else half of one as its group, or else any other escape.
	escape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)
)

func checkEnvelope(r *http.Request, body []byte) error {
	var refused refusals
	refused.unless(r.Header.Get("Content-Type") == "application/json", "the content type must be application/json")
	refused.unless(r.ContentLength == int64(len(body)), "the content length must be the body's")
	refused.unless(utf8.Valid(body), "the body is not UTF-8")
	refused.unless(json.Valid(body), "the body is not JSON")
	for _, match := range escape.FindAllSubmatch(body, -1) {
		refused.unless(match[1] == nil, "the body has a lone surrogate")
	}
	return refused.err()
}

type schema struct {
	Type       string
	Properties map[string]json.RawMessage
	Required   []string
}

func (r *refusals) declare(request *Request, name string, parameters json.RawMessage) {
	r.unless(toolName.MatchString(name), "tool name %q is not valid", name)
	r.unless(!slices.Contains(request.Tools, name), "tool names must be unique: %s", name)
	var declared schema
	r.unless(json.Unmarshal(parameters, &declared) == nil && declared.Type == "object", "%s needs an object's schema", name)
	for _, required := range declared.Required {
		r.unless(declared.Properties[required] != nil, "%s requires %s, which it does not declare", name, required)
	}
	request.Tools = append(request.Tools, name)
}

// checkConversation holds the rules that all the APIs share, and names each result.
func (r *refusals) checkConversation(messages []Message) {
	if len(messages) == 0 {
		r.unless(false, "there must be a message")
		return
	}
	r.unless(messages[0].Role == User, "the first message must be the user's")
	r.unless(messages[len(messages)-1].Role != Assistant, "the last message must not be the assistant's")
	var open []Call
	for i, message := range messages {
		if message.Role == Tool {
			if len(open) == 0 || open[0].ID != message.answers || (message.Name != "" && message.Name != open[0].Name) {
				r.unless(false, "message %d answers no open call", i)
				return
			}
			messages[i].Name, open = open[0].Name, open[1:]
			continue
		}
		r.unless(len(open) == 0, "message %d comes before every call has its result", i)
		open = message.Calls
		for _, call := range open {
			r.unless(toolName.MatchString(call.Name), "call name %q is not valid", call.Name)
			r.unless(json.Valid([]byte(call.Arguments)) && strings.HasPrefix(call.Arguments, "{"),
				"the arguments of %s must be an object", call.Name)
		}
	}
	r.unless(len(open) == 0, "every call needs its result")
}

type thought struct{ model, text string }

// A ledger remembers what the model has signed.
type ledger struct {
	replies  int
	serial   int
	thoughts map[string]thought // by signature
	byCall   map[string]string  // the signature that must come back with a reply's first call
}

// sign gives a reply and its calls their ids, and a signature if it thinks.
func (l *ledger) sign(reply Reply, model string) Reply {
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
	l.thoughts[reply.signature] = thought{model, reply.Thinking}
	if len(reply.Calls) > 0 {
		l.byCall[reply.Calls[0].ID] = reply.signature
	}
	return reply
}

// checkThinking refuses a signature that this model did not make, and a call of its own that has lost its signature.
// With text, the thinking must be back unchanged too.
func (r *refusals) checkThinking(request *Request, issued *ledger, text bool) {
	for i, message := range request.Messages {
		for _, signature := range message.Signatures {
			signed := issued.thoughts[signature]
			r.unless(signed.model == request.Model && (!text || signed.text == message.Thinking),
				"message %d has an invalid signature", i)
		}
		for _, call := range message.Calls {
			if signature := issued.byCall[call.ID]; signature != "" && issued.thoughts[signature].model == request.Model {
				r.unless(slices.Contains(message.Signatures, signature), "message %d has lost its signature", i)
			}
		}
	}
}

func stopReason(reply Reply, plain, calling, outOfTokens string) string {
	switch {
	case reply.OutOfTokens:
		return outOfTokens
	case len(reply.Calls) > 0:
		return calling
	}
	return plain
}

// The tokens that every reply reports.
const (
	InputTokens  = 120
	OutputTokens = 30
)
