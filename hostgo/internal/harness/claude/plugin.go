package claude

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/home"
	"agentdial/hostgo/internal/version"
)

const pluginID = "agent-dial@skills-dir"

//go:embed module.ts
var module string

// plugin returns the files for a release. Claude Code loads a plugin in its skills folder with no entry in any
// settings, so there is nothing of the person's to edit or restore.
func plugin(dir home.Dir, release harness.Version) harness.Plugin {
	hooks := hooksFor(release, harness.Binary(dir))
	top := map[string]any{"description": harness.Signature}
	var script []byte
	if !release.Before(withModules) {
		script, top["modules"] = harness.Script(module, dir), []string{"./module.ts"}
		// Starting even a shell is most of a hook's cost, so those that only close a card sooner are not kept in reserve.
		hooks = slices.DeleteFunc(hooks, func(hook settings.Hook) bool { return hook.Async })
		for i, hook := range hooks {
			if hook.Event != "PermissionRequest" {
				hooks[i].Command = unlessModule + hook.Command
			}
		}
	}
	hooksFile, _, _ := settings.Editor{}.Add(indented(top), hooks) // It refuses only JSON of another shape.
	manifest := map[string]any{"name": "agent-dial", "version": version.Release, "description": harness.Signature}
	return harness.Plugin{
		Harness: name, Folder: filepath.Join(configFolder(), "skills", "agent-dial"),
		Files: map[string][]byte{
			".claude-plugin/plugin.json": indented(manifest), "hooks/hooks.json": hooksFile, "hooks/module.ts": script,
		},
	}
}

func indented(object map[string]any) []byte {
	data, _ := json.MarshalIndent(object, "", "  ")
	return append(data, '\n')
}
