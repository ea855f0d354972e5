// Package claude connects Claude Code to the dial through its command hooks.
package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/home"
)

const name = "claude"

// The oldest releases that were checked for each thing. An event that a release does not know puts a warning in front
// of every start, so one that lies between two of these gets what the older has.
var (
	withApprovals = harness.Version{2, 0, 45}
	withAsync     = harness.Version{2, 1, 199}
	withInterrupt = harness.Version{2, 1, 358}
)

// Timeouts are in seconds.
const (
	brief = 10
	aDay  = 86400
)

// Harness is Claude Code.
type Harness struct{}

// Name implements harness.Harness.
func (Harness) Name() string { return name }

// Title implements harness.Harness.
func (Harness) Title() string { return "Claude Code" }

// Advice implements harness.Harness.
func (Harness) Advice() string {
	return "In auto mode, its default, Claude Code asks for few approvals. Shift+Tab changes the mode."
}

// Found implements harness.Harness.
func (Harness) Found() bool {
	_, notOnPath := exec.LookPath(name)
	_, noFolder := os.Stat(configFolder())
	return notOnPath == nil || noFolder == nil
}

// Install implements harness.Harness.
func (Harness) Install(dir home.Dir) ([]harness.Change, error) {
	hooks, err := hooksFor(harness.Binary(dir))
	if err != nil {
		return nil, err
	}
	return hookFile().Install(dir, hooks)
}

// Uninstall implements harness.Harness.
func (Harness) Uninstall(dir home.Dir) ([]harness.Change, error) { return hookFile().Uninstall(dir) }

// Check implements harness.Harness.
func (Harness) Check(dir home.Dir) error {
	hooks, err := hooksFor(harness.Binary(dir))
	if err != nil {
		return err
	}
	file := hookFile()
	if err := file.Check(hooks); err != nil {
		return err
	}
	var switches struct{ DisableAllHooks bool }
	data, _ := os.ReadFile(file.Path)
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), &switches) == nil && switches.DisableAllHooks {
		return fmt.Errorf(`hooks are switched off; remove "disableAllHooks" from %s`, file.Path)
	}
	return nil
}

// HooksJSON returns settings that hold only the hooks which run a binary.
func HooksJSON(binary string) ([]byte, error) {
	hooks, err := hooksFor(binary)
	if err != nil {
		return nil, err
	}
	data, _, err := settings.Editor{}.Add(nil, hooks)
	return data, err
}

// hooksFor returns the hooks that the installed Claude Code knows. Only those that just close a card are async: the
// others decide something, or must reach the hub before the next event does.
func hooksFor(binary string) ([]settings.Hook, error) {
	version, known := harness.InstalledVersion(name)
	if !known {
		version = withAsync
	}
	if version.Before(withApprovals) {
		return nil, fmt.Errorf("version %s cannot hand approvals to a hook; run `claude update`", version)
	}
	on := func(event string, timeout int, async bool) settings.Hook {
		return settings.Hook{Event: event, Command: harness.HookCommand(binary, name, event), Timeout: timeout, Async: async}
	}
	modern := !version.Before(withAsync)
	hooks := []settings.Hook{
		on("SessionStart", brief, false),
		on("UserPromptSubmit", brief, false),
		on("PreToolUse", brief, false),
		on("PermissionRequest", aDay, false),
		on("PostToolUse", brief, modern),
		on("Stop", brief, false),
		on("SessionEnd", brief, false),
	}
	if !modern {
		return hooks, nil
	}
	hooks = append(hooks,
		on("PostToolUseFailure", brief, true), on("PostToolBatch", brief, true), on("StopFailure", brief, false))
	if version.Before(withInterrupt) {
		return hooks, nil
	}
	return append(hooks, on("Interrupt", brief, false)), nil
}

func hookFile() harness.HookFile {
	return harness.HookFile{Harness: name, Path: filepath.Join(configFolder(), "settings.json")}
}

func configFolder() string {
	if folder := os.Getenv("CLAUDE_CONFIG_DIR"); folder != "" {
		return folder
	}
	user, _ := os.UserHomeDir()
	return filepath.Join(user, ".claude")
}
