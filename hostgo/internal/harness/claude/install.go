// Package claude connects Claude Code to the dial through a plugin: command hooks, and a module where it loads one.
package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

const name = "claude"

// The releases that were checked. An event that a release does not know puts a warning in front of every start, so one
// that lies between the two gets the hooks of the oldest.
var (
	oldest      = install.Version{2, 1, 199}
	withModules = install.Version{2, 1, 358} // It also has the Interrupt event.
)

// Timeouts are in seconds.
const (
	brief = 10
	aDay  = 86400
)

type adapter struct{ install.About }

// Harness is Claude Code.
var Harness = adapter{install.About{
	Program: name, Product: "Claude Code", Config: configFolder,
	Hint: "In auto mode, its default, Claude Code asks for few approvals. Shift+Tab changes the mode.",
	Switches: []install.Switch{
		{Files: append(managedFiles, settingsFiles...), Key: "disableAllHooks", Off: "true"},
		{Files: managedFiles, Key: "allowManagedHooksOnly", Off: "true", Fix: "ask your administrator"},
		{Files: settingsFiles, Key: `enabledPlugins.agent-dial\@skills-dir`, Off: "false", Fix: "run `claude plugin enable " + pluginID + "`"},
	},
}}

var (
	settingsFiles = []string{"settings.json", "./.claude/settings.json", "./.claude/settings.local.json"}
	managedFiles  = []string{"/etc/claude-code/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.json"}
)

// Install implements install.Harness. Hooks of the dial's in the settings go, or each event would come twice.
func (adapter) Install(dir home.Dir) ([]install.Change, error) {
	version, err := installedVersion()
	if err != nil {
		return nil, err
	}
	removed, err := hookFile().Uninstall(dir)
	added, refusal := plugin(dir, version).Install(dir)
	return append(removed, added...), errors.Join(err, refusal)
}

// Uninstall implements install.Harness.
func (adapter) Uninstall(dir home.Dir) ([]install.Change, error) {
	hooks, refusal := hookFile().Uninstall(dir)
	files, err := plugin(dir, withModules).Uninstall(dir)
	return append(hooks, files...), errors.Join(refusal, err)
}

// Check implements install.Harness.
func (adapter) Check(dir home.Dir) error {
	version, err := installedVersion()
	if err != nil {
		return err
	}
	if err = hookFile().Check(nil); errors.Is(err, install.ErrNotConnected) {
		err = plugin(dir, version).Check()
	}
	return err
}

// Shortfall implements install.Harness.
func (adapter) Shortfall(home.Dir) string {
	const lack = "so the dial has no voice and stops a turn only at its next tool; "
	if hasModule() {
		return ""
	} else if version, known := install.InstalledVersion(name); known {
		return fmt.Sprintf("version %s loads no module, %srun `claude update` and `agent-dial install claude`.", version, lack)
	}
	return "`claude --version` failed, " + lack + "put claude on PATH and run `agent-dial install claude`."
}

func hasModule() bool {
	_, err := os.Stat(filepath.Join(configFolder(), "skills", "agent-dial", "hooks", "module.ts"))
	return err == nil
}

// HooksJSON returns settings that hold only the hooks which run a binary.
func HooksJSON(binary string) ([]byte, error) {
	version, err := installedVersion()
	if err != nil {
		return nil, err
	}
	data, _, err := settings.Editor{}.Add(nil, hooksFor(version, binary))
	return data, err
}

func installedVersion() (install.Version, error) {
	version, known := install.InstalledVersion(name)
	if !known && hasModule() {
		return withModules, nil // A shell without Claude Code on its PATH must not take the module away.
	} else if !known {
		return oldest, nil
	}
	if version.Before(oldest) {
		return version, fmt.Errorf("version %s is too old, as the dial needs %s; run `claude update`", version, oldest)
	}
	return version, nil
}

// hooksFor returns the hooks that a release knows. Only those that just close a card are async: the others decide
// something, or must reach the hub before the next event does.
func hooksFor(version install.Version, binary string) []settings.Hook {
	on := func(event string, timeout int, async bool) settings.Hook {
		return settings.Hook{Event: event, Command: install.HookCommand(binary, name, event), Timeout: timeout, Async: async}
	}
	hooks := []settings.Hook{
		on("SessionStart", brief, false),
		on("UserPromptSubmit", brief, false),
		on("PreToolUse", brief, false),
		on("PermissionRequest", aDay, false),
		on("Elicitation", aDay, false),
		on("ElicitationResult", brief, true),
		on("Notification", brief, true),
		on("PostToolUse", brief, true),
		on("PostToolUseFailure", brief, true),
		on("PostToolBatch", brief, true),
		on("Stop", brief, false),
		on("StopFailure", brief, false),
		on("SessionEnd", brief, false),
	}
	if version.Before(withModules) {
		return hooks
	}
	return append(hooks, on("Interrupt", brief, false))
}

func hookFile() install.HookFile {
	return install.HookFile{Harness: name, Path: filepath.Join(configFolder(), "settings.json")}
}

func configFolder() string { return install.ConfigFolder("CLAUDE_CONFIG_DIR", ".claude") }
