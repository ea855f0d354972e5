// Package gemini connects Gemini CLI to the dial through its command hooks. No hook can allow a tool or reach an idle
// session, so the dial only shows, says that the terminal waits, and stops.
package gemini

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

const name = "gemini"

// timeout is in milliseconds, where other harnesses count seconds.
const timeout = 10_000

type adapter struct{ install.About }

// Harness is Gemini CLI.
var Harness = adapter{install.About{
	Program: name, Product: "Gemini CLI", Config: configFolder,
	Hint: "Gemini CLI takes approvals only at its terminal. The dial tells you when one waits.",
}}

// Install implements install.Harness.
func (adapter) Install(dir home.Dir) ([]install.Change, error) {
	if err := install.NeedPOSIXShell(); err != nil {
		return nil, err
	}
	return hookFile().Install(dir, hooks(dir))
}

// Uninstall implements install.Harness.
func (adapter) Uninstall(dir home.Dir) ([]install.Change, error) { return hookFile().Uninstall(dir) }

// Check implements install.Harness.
func (adapter) Check(dir home.Dir) error {
	file, wanted := hookFile(), hooks(dir)
	if err := file.Check(wanted); err != nil {
		return err
	}
	var switches struct {
		HooksConfig struct {
			Enabled  *bool
			Disabled []string
		}
	}
	data, _ := os.ReadFile(file.Path)
	data, _ = hujson.Standardize(data)
	_ = json.Unmarshal(data, &switches)
	config := switches.HooksConfig
	disabled := func(hook settings.Hook) bool { return slices.Contains(config.Disabled, hook.Command) }
	if config.Enabled != nil && !*config.Enabled || slices.ContainsFunc(wanted, disabled) {
		return fmt.Errorf(`hooks are switched off; correct "hooksConfig" in %s`, file.Path)
	}
	return nil
}

func hooks(dir home.Dir) (list []settings.Hook) {
	for _, event := range []string{
		"SessionStart", "BeforeAgent", "BeforeModel", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd",
	} {
		command := install.SilentHookCommand(install.Binary(dir), name, event)
		list = append(list, settings.Hook{Event: event, Command: command, Timeout: timeout})
	}
	return list
}

func hookFile() install.HookFile {
	return install.HookFile{Harness: name, Path: filepath.Join(configFolder(), "settings.json"), Comments: true}
}

// GEMINI_CLI_HOME stands for the person's home, not for the folder in it.
func configFolder() string {
	return filepath.Join(install.ConfigFolder("GEMINI_CLI_HOME", ""), ".gemini")
}
