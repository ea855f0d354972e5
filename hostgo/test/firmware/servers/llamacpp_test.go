//go:build cgo

package servers

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// serveLlamaCpp runs the server on a socket of its own until the test ends, and returns the only way to it.
func serveLlamaCpp(t *testing.T, model []byte, flags ...string) http.RoundTripper {
	program := testenv.NeedProgram(t, "llama-server")
	dir := testenv.ShortDir(t)
	file, socket := filepath.Join(dir, "tiny.gguf"), filepath.Join(dir, "llama.sock")
	require.NoError(t, os.WriteFile(file, model, 0o600))

	server := exec.CommandContext(t.Context(), program, append(flags, "--model", file, "--host", socket, "--api-key", key,
		"--offline", "--jinja", "--no-warmup", "--threads", "1", "--parallel", "1", "--ctx-size", "16384", "--seed", "1")...)
	server.Env = []string{"HOME=" + dir}
	return serve(t, server, "unix", socket, "/health")
}

func TestATurnWithAToolOnEachOfTheServersAPIs(t *testing.T) {
	server := serveLlamaCpp(t, tinyModel(callThenAnswer...))
	for backend, path := range map[string]string{
		"llamacpp": "/v1/chat/completions", "anthropic": "/v1/messages", "openai": "/v1/responses",
	} {
		t.Run(backend, func(t *testing.T) {
			withDial(t, server, backend, path, func(t *testing.T, rig *clawtest.Rig) {
				rig.Files.Put("/root/é.txt", "21")
				for _, thinking := range []string{"auto", "low"} {
					rig.Set("thinking", thinking)
					result := rig.Ask("How warm is it?")
					require.Empty(t, result.Failure)
					assert.Equal(t, []string{"read_file"}, result.Tools)
					assert.Equal(t, "It is 21 °C.", strings.TrimSpace(result.Text))
				}
				assert.Contains(t, rig.Run("session show"), "  call read_file {\"path\":\"é.txt\"}\n  result: 21\n")
				assert.Regexp(t, `tokens from the cache: \d{5}\n`, rig.Run("stats"))
			})
		})
	}
}

func TestThinkingThatTheServerLeavesInTheTextIsNotShown(t *testing.T) {
	server := serveLlamaCpp(t, tinyModel([]string{afterUser, "<think>", "I must ", "look.", "</think>", "Yes.", endOfTurn}), "--reasoning-format", "none")
	withDial(t, server, "llamacpp", "/v1/chat/completions", func(t *testing.T, rig *clawtest.Rig) {
		assert.Equal(t, clawtest.Result{Text: "Yes."}, rig.Ask("Well?"))
	})
}

func TestTheServersLimitsAndRefusalsAreNamed(t *testing.T) {
	withDial(t, serveLlamaCpp(t, tinyModel()), "llamacpp", "/v1/chat/completions", func(t *testing.T, rig *clawtest.Rig) {
		rig.Set("max_tokens", 40)
		result := rig.Ask("Say anything")
		assert.Regexp(t, `^[a-z]{40}$`, result.Text)
		assert.Contains(t, result.Failure, "raise max_tokens")

		// Each byte is a token, so the second of these passes the context, and goes again with less of the history.
		for range 2 {
			assert.Len(t, rig.Ask(strings.Repeat("x", 3500)).Text, 40)
		}
		assert.Contains(t, rig.Run("stats"), "requests: 4\n")

		rig.Set("base_url", host+"/v1/chat")
		assert.Contains(t, rig.Ask("Hello").Failure, "base_url is the whole endpoint")
		rig.Set("base_url", host+"/v1/chat/completions")
		rig.Set("key", "another")
		assert.Contains(t, rig.Ask("Hello").Failure, "config set llamacpp.key")
	})
}
