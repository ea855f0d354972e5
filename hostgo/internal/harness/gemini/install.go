// Package gemini connects Gemini CLI to the dial through its command hooks. No hook can allow a tool or reach an idle
// session, so the dial only shows, says that the terminal waits, and stops.
package gemini

import (
	"path/filepath"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
)

const name = "gemini"

// timeout is in milliseconds, where other harnesses count seconds.
const timeout = 10_000

type adapter struct{ *install.InSettings }

var settingsFiles = []string{"settings.json", "./.gemini/settings.json"}

// Harness is Gemini CLI.
var Harness = adapter{&install.InSettings{
	About: install.About{
		Program: name, Product: "Gemini CLI", Config: configFolder,
		Hint: "Gemini CLI takes approvals only at its terminal. The dial tells you when one waits.",
		Switches: []install.Switch{
			{Files: settingsFiles, Key: "hooksConfig.enabled", Off: "false"},
			{Files: settingsFiles, Key: "hooksConfig.disabled", Off: "agent-dial"},
		},
	},
	File: "settings.json", Layout: settings.Layout{Comments: true}, ShowsErrors: true,
	// There is no AfterTool: each hook costs a process, and BeforeTool or BeforeModel comes next anyway.
	Hooks: install.On(timeout, "SessionStart", "BeforeAgent", "BeforeModel", "BeforeTool", "Notification", "AfterAgent", "SessionEnd"),
}}

// GEMINI_CLI_HOME stands for the person's home, not for the folder in it.
func configFolder() string {
	return filepath.Join(install.ConfigFolder("GEMINI_CLI_HOME", ""), ".gemini")
}
