//go:build cgo

package servers

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// ollamaTemplate is the same template, in Go's language.
const ollamaTemplate = `{{- $last := "" }}{{ .Tools }}{{ range .Messages }}{{ $last = .Role }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
{{ if eq $last "tool" }}{{ "\t" }}{{ end }}`

func post(t *testing.T, server http.RoundTripper, path string, body []byte) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, host+path, bytes.NewReader(body))
	require.NoError(t, err)
	response, err := server.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Less(t, response.StatusCode, 300, "%s", answer)
}

// serveOllama runs the server on loopback, with the model under the name that the dial asks for by default.
func serveOllama(t *testing.T, model []byte) http.RoundTripper {
	program := testenv.NeedProgram(t, "ollama")
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := free.Addr().String()
	require.NoError(t, free.Close())
	command := exec.CommandContext(t.Context(), program, "serve")
	command.Env = []string{"HOME=" + t.TempDir(), "OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1"}
	server := serve(t, command, "tcp", address, "/api/version")

	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(model))
	post(t, server, "/api/blobs/"+digest, model)
	create, err := json.Marshal(map[string]any{
		"model": "qwen3", "files": map[string]string{"tiny.gguf": digest}, "template": ollamaTemplate, "stream": false,
		"parameters": map[string]any{"num_thread": 1, "seed": 1},
	})
	require.NoError(t, err)
	post(t, server, "/api/create", create)
	return server
}

func TestOllamaReadsAllOfATurnOrSaysThatItCannot(t *testing.T) {
	withDial(t, serveOllama(t, tinyModel(callThenAnswer...)), "ollama", "/v1/chat/completions", func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/é.txt", "21")
		result := rig.Ask("How warm is it?")
		require.Empty(t, result.Failure)
		assert.Equal(t, []string{"read_file"}, result.Tools)
		assert.Equal(t, "It is 21 °C.", strings.TrimSpace(result.Text))
		assert.Regexp(t, `tokens: \d{5} in`, rig.Run("stats"), "two requests, each well past the default context")

		rig.Set("context_budget", 256)
		rig.Set("max_tokens", 16)
		assert.Regexp(t, "too long.*context_budget", rig.Ask("And now?").Failure)
		rig.Set("model", "absent")
		assert.Contains(t, rig.Ask("Hello").Failure, "Check ollama.model")
	})
}
