// Package codex connects Codex to the dial. Its hooks start a follower for each session, which speaks to Codex's
// background server and leaves the terminal's dialogs usable. For a session outside that server, the hooks do what
// they can themselves.
package codex

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
)

const name = "codex"

// Timeouts are in seconds.
const (
	// Codex warns at every start if a hook at the end of a turn or session asks for more.
	atEnd  = 3
	brief  = 10
	anHour = 3600
)

type adapter struct{ *install.InSettings }

var configFiles = []string{"config.toml", "./.codex/config.toml"}

// Harness is Codex.
var Harness = adapter{&install.InSettings{
	About: install.About{
		Program: name, Product: "Codex", Config: configFolder,
		Hint: `Codex runs hooks only once you trust them, which it asks at its next start ("Hooks need review") or under /hooks. ` +
			"A session's tile comes with its first prompt.",
		Switches: []install.Switch{
			{Files: configFiles, Key: "features.hooks", Off: "false"},
			{Files: configFiles, Key: "features.codex_hooks", Off: "false"},
		},
	},
	File: "hooks.json", Layout: settings.Layout{ByPosition: true},
	// There is no SessionStart, which Codex holds back until the first prompt anyway.
	Hooks: slices.Concat(
		install.On(brief, "UserPromptSubmit", "PreToolUse"), install.On(anHour, "PermissionRequest"),
		[]settings.Hook{{Event: "PostToolUse", Timeout: brief, Async: true}}, // It only ends a wait, so no tool need wait for it.
		install.On(brief, "Stop"), install.On(atEnd, "Interrupt", "SessionEnd"),
	),
}}

// SwitchedOff also looks for the switch that /hooks has for each, which goes by the hook's place.
func (a adapter) SwitchedOff() error {
	about := a.About
	path, places := a.Places()
	for _, place := range places {
		place = strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(place, "_$0"))
		about.Switches = append(slices.Clip(about.Switches), install.Switch{
			Files: []string{"config.toml"}, Key: "hooks.state." + gjson.Escape(path+":"+place) + ".enabled", Off: "false",
			Fix: "switch it on under /hooks",
		})
	}
	return about.SwitchedOff()
}

func configFolder() string { return install.ConfigFolder("CODEX_HOME", ".codex") }
