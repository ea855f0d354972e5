// Package claudetest sets up the pinned Claude Code for tests and benchmarks.
package claudetest

import (
	"encoding/json"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/harnesstest"
)

// Setup writes a scratch home in which Claude Code trusts a project and starts with no dialog. It returns the program,
// and the environment that points it at that home and at a mock model.
func Setup(t testing.TB, home, project, modelURL string) (program string, env []string) {
	t.Helper()
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program = harnesstest.NeedPinned(t, "@anthropic-ai/claude-code-"+platform+"/claude")

	const key = "made-up-key"
	type fields = map[string]any
	state, err := json.Marshal(fields{
		"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "customApiKeyResponses": fields{"approved": []string{key}},
		"projects": fields{project: fields{"hasTrustDialogAccepted": true}},
	})
	require.NoError(t, err)
	harnesstest.WriteFile(t, filepath.Join(home, ".claude.json"), string(state), 0o600)
	harnesstest.WriteFile(t, filepath.Join(home, ".claude", "settings.json"), `{"permissions": {"defaultMode": "default"}}`, 0o600)
	return program, []string{
		"HOME=" + home, "PATH=" + filepath.Dir(program) + ":/usr/bin:/bin", "ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=" + key,
		"DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
}
