//go:build cgo

package claw_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func respond(status int, body string, headers ...string) modeltest.Reply {
	reply := modeltest.Reply{Status: status, Body: body, Header: http.Header{}}
	for pair := range slices.Chunk(headers, 2) {
		reply.Header.Set(pair[0], pair[1])
	}
	return reply
}

func respondWithEvents(body string) modeltest.Reply {
	return respond(http.StatusOK, body, "Content-Type", "text/event-stream")
}

func TestAFailureNamesItsCauseAndTheNextStep(t *testing.T) {
	const tries = 4
	for _, c := range []struct {
		name, backend string
		reply         modeltest.Reply
		requests      int
		want          string
	}{
		{"a page", "llamacpp", respond(200, "<html><style>\n{ color: red }", "Content-Type", "text/html"), 1,
			`^` + ownServer + ` answered with an HTML page.*llamacpp.base_url is the whole endpoint`},
		{"plain text", "ollama", respond(200, "Ollama is running", "Content-Type", "text/plain"), 1, `not as this backend's API does`},
		{"another API's stream", "anthropic", respondWithEvents(modeltest.Stream("openai", modeltest.Say("Hi"))), 1, `that backend suits it`},
		{"401 with no challenge", "anthropic", respond(401, ""), 1,
			"^https://api.anthropic.com/v1/messages refused the key .HTTP 401.*`claw config set anthropic.key -`.$"},
		{"a bad key as 400", "gemini", modeltest.Fail(400, "API key not valid. Please pass a valid API key."), 1,
			`streamGenerateContent refused the key.*gemini.key`},
		{"no permission", "openai", modeltest.Fail(403, "Region"), 1, `openai.key may use this model. The server said: Region$`},
		{"no such model", "ollama", respond(404, `{"error":"model 'x' not found"}`), 1, `Check ollama.model.*model 'x' not found`},
		{"a redirect", "openai", respond(307, "", "Location", "https://elsewhere.test/v1/chat/completions"), 1, `redirects.*openai.base_url`},
		{"no quota", "openai", respond(429, `{"error":{"message":"Pay","code":"insufficient_quota"}}`), 1, `out of credit or quota`},
		{"no credit", "anthropic", modeltest.Fail(400, "Your credit balance is too low"), 1, `out of credit or quota`},
		{"too long", "anthropic", modeltest.Fail(400, "prompt is too long: 9 > 8"), 1, `too long.*session new`},
		{"too long here", "llamacpp", respond(400, `{"error":{"type":"exceed_context_size_error"}}`), 1, `too long.*session new`},
		{"no templates", "llamacpp", modeltest.Fail(500, "tools param requires --jinja flag"), 1, `requires --jinja flag`},
		{"a long wait", "openai", respond(429, "", "Retry-After", "3600"), 1, `limiting requests.*wait of 3600 s`},
		{"told not to retry", "anthropic", respond(529, "", "X-Should-Retry", "false"), 1, `busy or failing .HTTP 529`},
		{"told to retry", "anthropic", respond(400, "", "X-Should-Retry", "true"), tries, `refused the request`},
		{"a proxy's page", "openai", respond(502, "<h1>Bad gateway</h1>", "Content-Type", "text/html"), tries, `busy or failing .HTTP 502`},
		{"overloaded in the stream", "anthropic", respondWithEvents("event: error\ndata: " + `{"error":{"type":"overloaded_error","message":"Overloaded"}}`),
			tries, `busy or failing.*Overloaded$`},
		{"refused in the stream", "openrouter", respondWithEvents(`data: {"error":{"code":402,"message":"Top up"}}`), 1, `out of credit.*Top up$`},
		{"an empty stream", "gemini", respondWithEvents(""), tries, `broke off`},
		{"a cut after some text", "openai", modeltest.Reply{Text: "Half", Cut: true}, 1, `broke off`},
		{"silence", "openai", modeltest.Hang(""), 1, `silent for 60000 ms.*timeout_ms`},
		{"a filter", "gemini", respondWithEvents(`data: {"promptFeedback":{"blockReason":"SAFETY"}}`), 1, `withheld the reply .SAFETY`},
		{"broken arguments", "ollama", modeltest.Use("read_file", "{"), tries, `malformed tool call`},
		{"too many calls", "ollama", modeltest.Reply{Calls: slices.Repeat([]modeltest.Call{{Name: "get_time"}}, 65)}, 1, `over 64 calls`},
		{"terminal codes", "openai", modeltest.Fail(400, "a\x1b[2J\r\n\u009bb"), 1, `said: a \[2J +b$`},
	} {
		t.Run(c.name, func(t *testing.T) {
			withBackend(t, c.backend, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
				model.Script(slices.Repeat([]modeltest.Reply{c.reply}, tries)...)
				assert.Regexp(t, c.want, rig.Ask("Hello").Failure)
				assert.Len(t, model.Requests(), c.requests)
			})
		})
	}
}

func TestAFailureShowsNoSecret(t *testing.T) {
	withBackend(t, "compatible", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("base_url", ownServer+"?token=hunter2")
		rig.Set("key", modeltest.Key)
		model.Script(modeltest.Fail(401, "Not "+modeltest.Key+", nor "+modeltest.Key[:12]+"…"))
		failure := rig.Ask("Hello").Failure
		assert.Contains(t, failure, "Not "+strings.Repeat("*", len(modeltest.Key))+", nor ************…")
		assert.Contains(t, failure, ownServer+" refused")
	})
}

func TestAKeyGoesOnlyToItsOwnBackend(t *testing.T) {
	withBackend(t, "openai", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		chooseBackend(rig, "ollama")
		require.Empty(t, rig.Ask("Hello").Failure)
		assert.Empty(t, newestRequest(model).Header.Get("Authorization"))
	})
}

func gaps(model *modeltest.Model) (all []time.Duration) {
	requests := model.Requests()
	for i, request := range requests[1:] {
		all = append(all, request.At.Sub(requests[i].At))
	}
	return all
}

func TestRetriesBackOffAndSendTheSameRequest(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(respond(529, ""), modeltest.Reply{Thinking: "Lost", Cut: true}, respond(408, ""), modeltest.Say("At last"))
		result := rig.Ask("Hello")
		require.Empty(t, result.Failure)
		assert.Equal(t, "At last", strings.TrimSpace(result.Text))
		require.Len(t, gaps(model), 3)
		for i, gap := range gaps(model) {
			assert.InDelta(t, 0.875, gap.Seconds()/float64(int(1)<<i), 0.126)
			assert.Equal(t, model.Requests()[0].Body, model.Requests()[i+1].Body)
		}
	})
}

func TestARetryWaitsAsLongAsTheServerAsks(t *testing.T) {
	withBackend(t, "gemini", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		padding := strings.Repeat("x", 2000)
		model.Script(
			respond(429, "", "Retry-After", "12.5"),
			respond(503, "", "Retry-After", "9", "Retry-After-Ms", "250"),
			respond(429, `{"error":{"message":"`+padding+`","details":[{"a":1},{"retryDelay":"48s"}]}}`),
		)
		require.Empty(t, rig.Ask("Hello").Failure)
		assert.Equal(t, []time.Duration{12500 * time.Millisecond, 250 * time.Millisecond, 48 * time.Second}, gaps(model))
	})
}

func TestARetryWaitsUntilADate(t *testing.T) {
	withBackend(t, "openai", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(respond(429, "", "Retry-After", time.Now().Add(30*time.Second).UTC().Format(http.TimeFormat)))
		require.Empty(t, rig.Ask("Hello").Failure)
		assert.Equal(t, []time.Duration{30 * time.Second}, gaps(model))
	})
}

func TestAStopEndsTheWaitForARetry(t *testing.T) {
	withBackend(t, "openai", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(respond(429, "", "Retry-After", "50"))
		began := time.Now()
		job := rig.Send(protocol.ClawPrompt, "Hello")
		time.Sleep(time.Second)
		rig.Tell(link.ClawStop{N: job.N})
		job.Wait()
		assert.Less(t, time.Since(began), 2*time.Second)
		assert.Len(t, model.Requests(), 1)
	})
}

func TestFullStorageIsNamedAndLosesNothing(t *testing.T) {
	withBackend(t, "openai", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Files.Resize(64 << 10)
		model.Script(modeltest.Use("write_file", `{"path":"big","content":"`+strings.Repeat("x", 100_000)+`"}`))
		assert.Contains(t, rig.Ask("Write it").Failure, "the storage is full")
		assert.Empty(t, rig.Ask("Never mind").Failure)
	})
}
