//go:build unix

package main

import (
	"crypto/sha1"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/speech"
)

// whisperStandIn answers as whisper-cli does when it is given no model.
const whisperStandIn = `#!/bin/sh
case $2 in
auto | yue) echo "error: failed to initialize whisper context" >&2 ;;
*) echo "error: unknown language '$2'" >&2 ;;
esac
`

func TestVoiceSetup(t *testing.T) {
	weights, bin := strings.Repeat("w", 1<<20), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "whisper-cli"), []byte(whisperStandIn), 0o755))
	t.Setenv("PATH", bin)
	t.Setenv("AGENT_DIAL_HOME", t.TempDir())
	t.Setenv(speech.Variable, "")
	published := speech.Models
	speech.Models = []speech.Model{{Name: "base", MiB: 1, SHA1: fmt.Sprintf("%x", sha1.Sum([]byte(weights)))}}
	t.Cleanup(func() { speech.Models = published })
	var downloads atomic.Int32
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		_, _ = io.WriteString(w, weights)
	}))
	defer mirror.Close()
	setup := func(args ...string) (string, error) {
		var out strings.Builder
		cmd := newVoiceSetupCommand()
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		cmd.SetArgs(append([]string{"--from", mirror.URL}, args...))
		err := cmd.ExecuteContext(t.Context())
		return out.String(), err
	}

	_, err := setup("--model", "huge")
	require.ErrorContains(t, err, "--model takes base (1 MiB)")
	_, err = setup("--language", "pt-BR")
	require.ErrorContains(t, err, `knows no language "pt-BR"`)
	require.Zero(t, downloads.Load())

	out, err := setup("--language", "YUE")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)100 %.*whisper.cpp with \S+ggml-base.bin\nLanguage: yue`, out)

	t.Setenv("PATH", "") // as a hub's may be
	out, err = setup("--language", "dial", "--model", "base")
	require.NoError(t, err)
	assert.Contains(t, out, "ggml-base.bin")
	assert.NotContains(t, out, "Language")
	assert.EqualValues(t, 1, downloads.Load())
}
