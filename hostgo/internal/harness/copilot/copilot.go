// Package copilot connects Copilot CLI to the dial. Its extension can do everything, but loads only with
// --experimental. Without that, command hooks show the session.
package copilot

import (
	_ "embed"
	"encoding/json"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/sys/home"
)

const name = "copilot"

// Timeouts are in seconds.
const (
	brief  = 10
	anHour = 3600
)

//go:embed extension.ts
var extension string

type object = map[string]any

type adapter struct{ *install.InFiles }

// Harness is Copilot CLI.
var Harness = adapter{&install.InFiles{
	About: install.About{
		Program: name, Product: "Copilot CLI", Config: configFolder, Namesake: true,
		Hint: "To approve, answer, stop and speak, start it as `copilot --experimental` and allow the dial's extension. " +
			"Otherwise the dial tells you what waits.",
		Switches: []install.Switch{{Files: []string{"settings.json", "config.json"}, Key: "disableAllHooks", Off: "true"}},
	},
	Plugin: plugin, Commands: true,
}}

func plugin(dir home.Dir) install.Plugin {
	hooks := object{}
	on := func(event, condition string, timeout int) {
		command := condition + install.SilentHookCommand(install.Binary(dir), name, event)
		hooks[event] = []object{{"type": "command", "bash": command, "timeoutSec": timeout}}
	}
	for _, event := range []string{"userPromptSubmitted", "preToolUse", "notification", "postToolUse", "agentStop", "errorOccurred", "sessionEnd"} {
		on(event, "", brief)
	}
	// This one also runs for what Copilot's own rules then allow, such as ls, so by default it must not hold anything up.
	on("permissionRequest", `[ "$AGENT_DIAL_APPROVE" != 1 ] || `, anHour)
	file, _ := json.MarshalIndent(object{"version": 1, "description": install.Signature, "hooks": hooks}, "", "  ")
	return install.Plugin{Folder: configFolder(), Files: map[string][]byte{
		"hooks/agent-dial.json":                append(file, '\n'),
		"extensions/agent-dial/extension.mjs":  []byte("// " + install.Signature + "\nimport \"./agent-dial.mts\";\n"),
		"extensions/agent-dial/agent-dial.mts": install.Script(extension, dir),
	}}
}

func configFolder() string { return install.ConfigFolder("COPILOT_HOME", ".copilot") }

var tools = toolcall.Tools{
	{Name: "bash", Kind: toolcall.Command, Subject: "command", Reason: "description"},
	{Name: "view", Kind: toolcall.Read, Subject: "path"},
	{Name: "create", Kind: toolcall.Write, Subject: "path", Content: "file_text"},
	{Name: "edit", Kind: toolcall.Edit, Subject: "path", Old: "old_str", New: "new_str"},
	{Name: "grep", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "glob", Kind: toolcall.Search, Subject: "pattern"},
	{Name: "web_fetch", Kind: toolcall.Fetch, Subject: "url"},
	{Name: "task", Kind: toolcall.Delegate, Subject: "description"},
}

// arguments returns none for a tool whose input is plain text, as a patch is.
func arguments(input json.RawMessage) (args toolcall.Arguments) {
	_ = json.Unmarshal(input, &args)
	return args
}
