//go:build cgo

package claw_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const ownProxy = "http://proxy.test/v1/messages"

// settingOf returns a setting's value as `config show` gives it.
func settingOf(rig *clawtest.Rig, name string) string {
	value, _, _ := strings.Cut(strings.TrimPrefix(rig.Run("config show "+name), name), "#")
	return strings.TrimSpace(value)
}

// orders returns every order of some lines.
func orders(lines ...string) (all [][]string) {
	if len(lines) == 0 {
		return [][]string{nil}
	}
	for i, last := range lines {
		for _, order := range orders(append(lines[:i:i], lines[i+1:]...)...) {
			all = append(all, append(order, last))
		}
	}
	return all
}

func TestAServerIsSetUpInAnyOrder(t *testing.T) {
	for _, order := range orders("backend openai", "base_url "+ownServer, "model mine", "openai.key "+modeltest.Key) {
		for _, inUse := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				rig := clawtest.Configured(t, claw.Options{})
				old := "(not set)"
				if inUse {
					old = ownProxy
					rig.Set("base_url", old)
					require.Empty(t, rig.Ask("Hello").Failure)
				}
				for _, setting := range order {
					rig.Run("config set " + setting)
				}
				what := fmt.Sprint(order, inUse)
				require.Equal(t, ownServer, settingOf(rig, "openai.base_url"), what)
				require.Equal(t, "mine", settingOf(rig, "openai.model"), what)
				require.Empty(t, rig.Ask("Hello").Failure, what)

				rig.Set("backend", "anthropic")
				require.Equal(t, old, settingOf(rig, "anthropic.base_url"), what)
				require.Equal(t, "claude-sonnet-5", settingOf(rig, "anthropic.model"), what)
			})
		}
	}
}

func TestAServerDoesNotFollowToABackendThatItWasNotMeantFor(t *testing.T) {
	for name, prepare := range map[string]func(*clawtest.Rig){
		"it is of the old API": func(rig *clawtest.Rig) { rig.Set("base_url", ownProxy) },
		"it has its full name": func(rig *clawtest.Rig) { rig.Set("anthropic.base_url", ownServer) },
		"it came after its backend": func(rig *clawtest.Rig) {
			rig.Set("backend", "ollama")
			rig.Set("base_url", ownServer)
		},
		"it has answered": func(rig *clawtest.Rig) {
			rig.Set("backend", "ollama")
			rig.Reboot()
			rig.Set("base_url", ownServer)
			rig.Ask("Hello")
		},
		"it was unset": func(rig *clawtest.Rig) {
			rig.Set("base_url", ownServer)
			rig.Run("config unset base_url")
		},
	} {
		withAgent(t, func(t *testing.T, rig *clawtest.Rig, _ *modeltest.Model) {
			prepare(rig)
			assert.Regexp(t, `openai.base_url +\(not set\)`, rig.Run("config set backend openai"), name)
		})
	}
}

func TestSettingsEditedByHandAreObeyedOrNamed(t *testing.T) {
	withAgent(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		for name, value := range map[string]string{
			"base_url":           "http://server.test/" + strings.Repeat("x", 300),
			"anthropic.base_url": "",
			"anthropic.model":    " mine ",
			"requests_per_day":   "1,000",
			"read_sessions":      "True",
		} {
			rig.Files.Put("/claw/config.json", fmt.Sprintf(`{"version":1,%q:%q}`, name, value))
			assert.Contains(t, rig.Ask("Hello").Failure, "/claw/config.json has a bad "+name)
			rig.Run("config unset " + name)
			require.Equal(t, "{\"version\":1}\n", rig.Files.All()["/claw/config.json"])
		}
		assert.Empty(t, model.Requests())

		rig.Files.Put("/claw/config.json", `{"version":1,"backend":"ollama","base_url":"`+ownServer+`","of.a.later.firmware":"x"}`)
		assert.Empty(t, rig.Ask("Hello").Failure)
		assert.Equal(t, ownServer, settingOf(rig, "ollama.base_url"))
		assert.Contains(t, rig.Try("config show colour").Failure, "no such setting")
	})
}

func TestABrokenFileIsNamedWithItsLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{})
		const entry = `{"backend": "ollama", "id": "a"}`
		for _, bad := range []string{entry, `,{"backend": "other", "id": "a"}`} {
			rig.Files.Put("/claw/models.json", "{\"version\": 1, \"models\": [\r\n"+strings.Repeat(entry+",\r\n", 20)+entry+"\r\n"+bad+"\r\n]}")
			assert.Contains(t, rig.Try("models").Failure, "line 23: /claw/models.json", bad)
		}
		start := "\uFEFF{\r\n" + strings.Repeat("  \"persona\": \"witty\",\r\n", 20)
		for _, bad := range []string{`"pins": none`, `pins: "none"`, `"pins" "none"`, `"pins": "none`, `"pins": [1]`, `"version": 2`} {
			rig.Files.Put("/claw/config.json", start+bad+"\n}\n")
			assert.Contains(t, rig.Ask("Hello").Failure, "/claw/config.json: it is not valid at line 22.", bad)
		}
	})
}
