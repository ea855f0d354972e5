// Package claude connects Claude Code to the dial through a plugin: command hooks, and a module where it loads one.
package claude

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

const name = "claude"

// The oldest releases that were checked for each thing. An event that a release does not know puts a warning in front
// of every start, so one that lies between two of these gets what the older has.
var (
	withApprovals = harness.Version{2, 0, 45}
	withAsync     = harness.Version{2, 1, 199}
	withPlugins   = harness.Version{2, 1, 199}
	withInterrupt = harness.Version{2, 1, 358}
	withModules   = harness.Version{2, 1, 358}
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
func (Harness) Found() bool { return harness.Found(name, configFolder()) }

// Install implements harness.Harness. The hooks are in the plugin or in the settings, and never in both.
func (Harness) Install(dir home.Dir) ([]harness.Change, error) {
	version, err := installedVersion()
	if err != nil {
		return nil, err
	}
	if version.Before(withPlugins) {
		removed, err := plugin(dir, version).Uninstall(dir)
		added, refusal := hookFile().Install(dir, hooksFor(version, harness.Binary(dir)))
		return append(removed, added...), errors.Join(err, refusal)
	}
	removed, err := hookFile().Uninstall(dir)
	added, refusal := plugin(dir, version).Install(dir)
	return append(removed, added...), errors.Join(err, refusal)
}

// Uninstall implements harness.Harness.
func (Harness) Uninstall(dir home.Dir) ([]harness.Change, error) {
	hooks, refusal := hookFile().Uninstall(dir)
	files, err := plugin(dir, withModules).Uninstall(dir)
	return append(hooks, files...), errors.Join(refusal, err)
}

// Check implements harness.Harness.
func (Harness) Check(dir home.Dir) error {
	version, err := installedVersion()
	if err != nil {
		return err
	}
	file := hookFile()
	if version.Before(withPlugins) {
		err = file.Check(hooksFor(version, harness.Binary(dir)))
	} else if err = file.Check(nil); errors.Is(err, harness.ErrNotConnected) {
		err = plugin(dir, version).Check()
	}
	if err != nil {
		return err
	}
	return checkSwitches(file.Path)
}

func checkSwitches(path string) error {
	var switches struct {
		DisableAllHooks bool
		EnabledPlugins  map[string]any
	}
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), &switches) // It was found readable, or absent.
	if switches.DisableAllHooks {
		return fmt.Errorf(`hooks are switched off; remove "disableAllHooks" from %s`, path)
	}
	if switches.EnabledPlugins[pluginID] == false {
		return errors.New("the plugin is switched off; run `claude plugin enable " + pluginID + "`")
	}
	return nil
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

func installedVersion() (harness.Version, error) {
	version, known := harness.InstalledVersion(name)
	if !known {
		return withAsync, nil
	}
	if version.Before(withApprovals) {
		return version, fmt.Errorf("version %s cannot hand approvals to a hook; run `claude update`", version)
	}
	return version, nil
}

// hooksFor returns the hooks that a release knows. Only those that just close a card are async: the others decide
// something, or must reach the hub before the next event does.
func hooksFor(version harness.Version, binary string) []settings.Hook {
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
		return hooks
	}
	hooks = append(hooks,
		on("PostToolUseFailure", brief, true), on("PostToolBatch", brief, true), on("StopFailure", brief, false))
	if version.Before(withInterrupt) {
		return hooks
	}
	return append(hooks, on("Interrupt", brief, false))
}

func hookFile() harness.HookFile {
	return harness.HookFile{Harness: name, Path: filepath.Join(configFolder(), "settings.json")}
}

func configFolder() string { return harness.ConfigFolder("CLAUDE_CONFIG_DIR", ".claude") }
