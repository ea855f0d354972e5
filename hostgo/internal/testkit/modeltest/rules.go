package modeltest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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

// encodeEvent puts what says which kind an object is before its other members, as Anthropic and OpenAI do.
func encodeEvent(members object) string {
	keys := slices.Sorted(maps.Keys(members))
	slices.SortStableFunc(keys, func(a, b string) int {
		return slices.Index([]string{"index", "type"}, b) - slices.Index([]string{"index", "type"}, a)
	})
	for i, key := range keys {
		if inner, nested := members[key].(object); nested {
			keys[i] = encode(key) + ":" + encodeEvent(inner)
		} else {
			keys[i] = encode(key) + ":" + encode(members[key])
		}
	}
	return "{" + strings.Join(keys, ",") + "}"
}

// pieces cuts a text as a model's tokens do. A long one goes in larger pieces, and a huge one in one event.
func pieces(text string) []string {
	if len(text) > 100_000 {
		return []string{text}
	}
	var all []string
	for runes := range slices.Chunk([]rune(text), min(7+len(text)/1000*40, 300)) {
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
	var parts []struct {
		Type, Text   string
		CacheControl *cacheControl `json:"cache_control"`
	}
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
	request.schemas += string(parameters)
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

func stopReason(reply Reply, plain, calling, outOfTokens string) any {
	switch {
	case reply.NoStop:
		return nil
	case reply.Stop != "":
		return reply.Stop
	case reply.OutOfTokens:
		return outOfTokens
	case len(reply.Calls) > 0:
		return calling
	}
	return plain
}

// isOneOf reports whether a model's name starts with that of one of these families.
func isOneOf(model string, families ...string) bool {
	return slices.ContainsFunc(families, func(family string) bool { return strings.HasPrefix(model, family) })
}

// The tokens that every reply reports.
const (
	InputTokens  = 120
	CachedTokens = 100 // of those, if the request starts with the whole of an earlier one
	OutputTokens = 30
)
