package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// complaints stands in for the test that the model would fail.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func post(t *testing.T, model *Model, url, body string) int {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"},
		"X-Api-Key": {Key}, "X-Goog-Api-Key": {Key}, "Authorization": {"Bearer " + Key},
	}
	response, err := model.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
	return response.StatusCode
}

// Each service first thinks "Hm", signs it "Sig2+/" and calls f as issued_1. A fault is a text of the sound second
// request, what takes its place, and the complaint.
var services = []struct {
	url, first, second string
	faults             [][3]string
}{{
	"https://api.anthropic.com/v1/messages",
	`{"model":"claude-opus-5-5","max_tokens":9,"stream":true,"messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]}]}`,
	`{"model":"claude-opus-5-5","max_tokens":9,"stream":true,"messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]},
	  {"role":"assistant","content":[{"type":"thinking","thinking":"Hm","signature":"Sig2+/"},{"type":"tool_use","id":"issued_1","name":"f","input":{}}]},
	  {"role":"user","content":[{"type":"tool_result","tool_use_id":"issued_1","content":"ok"}]}]}`,
	[][3]string{
		{`"max_tokens":9,`, ``, "max_tokens"},
		{`"stream"`, `"extra":1,"stream"`, "unknown field"},
		{`"Hi"`, `" "`, "blank"},
		{`"Hi"`, "\"\xe6\xb8\"", "not UTF-8"},
		{`"Hi"`, `"\ud83d"`, "lone surrogate"},
		{`"Hm"`, `"Hm."`, "invalid signature"},
		{`claude-opus-5-5`, `claude-sonnet-5`, "invalid signature"},
		{`{"type":"thinking","thinking":"Hm","signature":"Sig2+/"},`, ``, "lost its signature"},
		{`"input":{}`, `"input":"{}"`, "must be an object"},
		{`issued_1`, `f:0`, "id \"f:0\" is invalid"},
		{`{"type":"tool_result"`, `{"type":"text","text":"So?"},{"type":"tool_result"`, "before every call has its result"},
		{`"stream"`, `"thinking":{"type":"enabled","budget_tokens":1024},"stream"`, "below max_tokens"},
		{`"stream"`, `"thinking":{"type":"disabled"},"stream"`, "not supported"},
		{`"stream"`, `"system":"It is 08:31.","stream"`, "bound to a different conversation"},
		{`"Hi"`, `"Hello"`, "bound to a different conversation"},
	},
}, {
	"https://openrouter.ai/api/v1/chat/completions",
	`{"model":"m","stream":true,"messages":[{"role":"user","content":"Hi"}]}`,
	`{"model":"m","stream":true,"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":null,
	  "reasoning_details":[{"type":"reasoning.text","text":"Hm","signature":"Sig2+/","format":"anthropic-claude-v1"}],
	  "tool_calls":[{"id":"issued_1","type":"function","function":{"name":"f","arguments":"{}"}}]},
	  {"role":"tool","tool_call_id":"issued_1","content":"ok"}]}`,
	[][3]string{
		{`"arguments":"{}"`, `"arguments":{}`, "cannot unmarshal object"},
		{`"tool_call_id":"issued_1"`, `"tool_call_id":"other"`, "answers no open call"},
		{`"Sig2+/"`, `"Sig2"`, "invalid signature"},
		{`"stream"`, `"tools":[],"stream"`, "must not be empty"},
		{`"name":"f"`, `"name":"f g"`, "not valid"},
	},
}, {
	"https://api.openai.com/v1/responses",
	`{"model":"m","stream":true,"store":false,"input":[{"role":"user","content":"Hi"}]}`,
	`{"model":"m","stream":true,"store":false,"input":[{"role":"user","content":"Hi"},
	  {"type":"reasoning","summary":[],"encrypted_content":"Sig2+/"},
	  {"type":"function_call","call_id":"issued_1","name":"f","arguments":"{}"},
	  {"type":"function_call_output","call_id":"issued_1","output":"ok"}]}`,
	[][3]string{
		{`"store":false,`, ``, "would keep"},
		{`"summary":[],`, ``, "summary"},
		{`"summary"`, `"id":"rs_1","summary"`, "not persisted"},
		{`Sig2+/`, `Sig2`, "invalid signature"},
		{`"stream"`, `"reasoning_effort":"low","stream"`, "unknown field"},
		{`"stream"`, `"tools":[{"type":"function","name":"f","parameters":{"type":"object"}}],"stream"`, "strict"},
	},
}, {
	"https://generativelanguage.googleapis.com/v1beta/models/gemini-3:streamGenerateContent?alt=sse",
	`{"contents":[{"role":"user","parts":[{"text":"Hi"}]}]}`,
	`{"contents":[{"role":"user","parts":[{"text":"Hi"}]},
	  {"role":"model","parts":[{"functionCall":{"id":"issued_1","name":"f","args":{}},"thoughtSignature":"Sig2+/"}]},
	  {"role":"user","parts":[{"functionResponse":{"id":"issued_1","name":"f","response":{"output":"ok"}}}]}]}`,
	[][3]string{
		{`,"thoughtSignature":"Sig2+/"`, ``, "missing a thought_signature"},
		{`Sig2+/`, unsigned, "lost its signature"},
		{`"model"`, `"assistant"`, "no role"},
		{`{"output":"ok"}`, `"ok"`, "cannot unmarshal string"},
		{`"ok"}}}`, `"ok"}}},{"text":"So?"}`, "as many response parts"},
		{`"Hi"`, `""`, "must have data"},
	},
}}

func TestTheModelRefusesWhatAServiceWould(t *testing.T) {
	for _, service := range services {
		heard := &complaints{TB: t}
		model := New(heard, Reply{Thinking: "Hm", Calls: []Call{{Name: "f", Arguments: "{}"}}})
		require.Equal(t, http.StatusOK, post(t, model, service.url, service.first), heard.text)
		require.Equal(t, http.StatusOK, post(t, model, service.url, service.second), heard.text)
		for _, fault := range service.faults {
			heard.text = ""
			assert.Equal(t, http.StatusBadRequest, post(t, model, service.url, strings.ReplaceAll(service.second, fault[0], fault[1])))
			assert.Contains(t, heard.text, fault[2])
		}
	}
}
