//go:build cgo

package claw_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestAMissingSettingIsNamed(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Set("backend", "gemini")
		assert.Contains(t, rig.Ask("Hello").Failure, "config set gemini.key")
		rig.Set("backend", "compatible")
		assert.Contains(t, rig.Ask("Hello").Failure, "config set compatible.base_url")
		rig.Set("base_url", ownServer)
		assert.Contains(t, rig.Ask("Hello").Failure, "config set compatible.model")
		assert.Empty(t, model.Requests())
	})
}

func TestABadSettingIsRefusedWithWhatWouldWork(t *testing.T) {
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		for setting, want := range map[string]string{
			"backend claude":                      "anthropic, openai",
			"thinking lots":                       "low, medium or high",
			"model a?b":                           "claw models",
			"base_url server.test/v1/messages":    "whole endpoint",
			"base_url http://server.test:11434":   "whole endpoint",
			"base_url https://server.test/":       "whole endpoint",
			"base_url https:///v1/messages":       "whole endpoint",
			"base_url https://me:pw@server.test/": "no user name",
		} {
			assert.Contains(t, rig.Try("config set "+setting).Failure, want, setting)
		}
	})
}

func TestEachDefaultModelIsInTheCatalogue(t *testing.T) {
	withEachBackend(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
		assert.Regexp(t, `(?m)^\* (\w+ +\S+(  [^n].*)?|compatible own-model  not in the catalogue)$`, rig.Run("models"))
	})
}

func TestTheCatalogueCanBeReplaced(t *testing.T) {
	const own = `{"models": [{"thinking": "budget", "id": "mine-4-5", "backend": "anthropic", "about": "ours", "x": [{"id": 1}]}], "version": 1}`
	builtIn, err := os.ReadFile(testenv.Path("firmware", "components", "agent", "claw", "model", "models.json"))
	require.NoError(t, err)
	withBackend(t, "anthropic", func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		rig.Run("models set " + own)
		rig.Set("model", "mine-4-5")
		rig.Set("thinking", "low")
		require.Empty(t, rig.Ask("Hello").Failure)
		assert.Contains(t, string(newestRequest(model).Body), "budget_tokens")

		for _, bad := range []string{
			"", "[]", own[:50], `{"version": 2, "models": []}`, `{"version": 1, "models": ["a"]}`,
			`{"version": 1, "models": [{"backend": "other", "id": "a"}]}`,
		} {
			assert.Contains(t, rig.Try("models set "+bad).Failure, `like {"version": 1`, bad)
		}
		assert.Equal(t, "* anthropic  mine-4-5  ours\n", rig.Run("models"))

		rig.Files.Put("/claw/models.json", "\uFEFF"+own+"\r\n")
		assert.Equal(t, "* anthropic  mine-4-5  ours\n", rig.Run("models"))
		rig.Files.Put("/claw/models.json", "{")
		assert.Contains(t, rig.Try("models").Failure, "models reset")
		rig.Run("models reset")
		assert.Equal(t, string(builtIn), rig.Run("models json"))
	})
}
