// Package goose connects goose to the dial through a plugin of command hooks. None tells of a dialog or of Ctrl-C, and
// none can allow a tool or end a turn, so the dial only shows work and how it ended.
package goose

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/process"
)

const (
	name = "goose"
	// rootVariable moves all of goose's folders.
	rootVariable = "GOOSE_PATH_ROOT"
)

type adapter struct{ *install.InFiles }

// Harness is goose.
var Harness = adapter{&install.InFiles{
	About: install.About{
		Program: name, Product: "goose", Namesake: true,
		Config: configFolder,
		Hint:   "goose tells its hooks of neither a dialog nor Ctrl-C, so its tile goes on saying that it works. `agent-dial acp -- goose acp` sees both.",
		Switches: []install.Switch{{
			Files: []string{"settings.json", "./.config/goose/settings.json", "./.config/goose/settings.local.json"},
			Key:   "disabledPlugins", Off: "agent-dial",
		}},
	},
	Plugin: plugin, Commands: true,
}}

func configFolder() string {
	if os.Getenv(rootVariable) != "" {
		return filepath.Join(install.ConfigFolder(rootVariable, ""), "config")
	}
	return filepath.Join(install.ConfigFolder("XDG_CONFIG_HOME", ".config"), name)
}

// SwitchedOff also looks for the entry that goose gives each plugin in its YAML. A YAML library would slow every hook's
// start.
func (a adapter) SwitchedOff() error {
	path := filepath.Join(configFolder(), "config.yaml")
	text, _ := os.ReadFile(path) // It need not exist.
	if regexp.MustCompile(`(?m)^ *[^#\s].*/agent-dial["']? *:(?:\s|\{|#.*)*["']?enabled["']? *: +(?i:false)\b`).Match(text) {
		return fmt.Errorf("the dial's hooks are switched off by `plugins` in %s; set `enabled: true` for agent-dial there", path)
	}
	return a.About.SwitchedOff()
}

func plugin(dir home.Dir) install.Plugin {
	var hooks []settings.Hook
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "SessionEnd"} {
		hooks = append(hooks, settings.Hook{Event: event, Command: install.SilentHookCommand(install.Binary(dir), name, event)})
	}
	signed, _ := json.MarshalIndent(map[string]string{"description": install.Signature}, "", "  ")
	file, _, _ := settings.Editor{}.Add(append(signed, '\n'), hooks) // It refuses only JSON of another shape.
	folder := filepath.Join(install.ConfigFolder(rootVariable, ""), ".agents", "plugins", "agent-dial")
	return install.Plugin{Folder: folder, Files: map[string][]byte{"hooks/hooks.json": file}}
}

var tools = toolcall.Tools{
	{Name: "shell", Kind: toolcall.Command, Subject: "command"},
	{Name: "write", Kind: toolcall.Write, Subject: "path", Content: "content"},
	{Name: "edit", Kind: toolcall.Edit, Subject: "path", Old: "before", New: "after"},
	{Name: "delegate", Kind: toolcall.Delegate, Subject: "instructions"},
}

// Hook implements harness.Hooked.
func (adapter) Hook(ctx context.Context, event string, read func(any) error) (any, error) {
	var p struct {
		SessionID string             `json:"session_id"`
		Folder    string             `json:"working_dir"` // not before the first tool
		Prompt    string             `json:"message"`
		Tool      string             `json:"tool_name"`
		Input     toolcall.Arguments `json:"tool_input"`
		Answer    string             `json:"last_assistant_message"`
	}
	if err := read(&p); err != nil {
		return nil, err
	}
	here, _ := os.Getwd()
	r, err := harness.NewReporter(name, p.SessionID, cmp.Or(p.Folder, here), process.Grandparent())
	if err != nil {
		return nil, err
	}
	switch {
	case event == "SessionStart":
		err = r.Start(ctx)
	case event == "UserPromptSubmit":
		err = r.Report(ctx, r.Prompted(p.Prompt))
	case event == "PreToolUse":
		err = r.Report(ctx, r.Working(tools.Call(p.Tool, p.Input, p.Folder).Activity()))
	case event == "Stop" && p.Answer == "": // That is all that it says of an API error.
		err = r.Report(ctx, r.Failed("The turn ended with no answer"))
	case event == "Stop":
		err = r.Report(ctx, r.Finished(p.Answer))
	case event == "SessionEnd":
		err = r.Leave(ctx)
	default:
		err = harness.UnknownEvent(event)
	}
	return nil, r.Finish(err)
}
