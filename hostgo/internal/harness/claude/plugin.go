package claude

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

const pluginID = "agent-dial@skills-dir"

//go:embed module.ts
var module string

// plugin returns the files for a release. Claude Code loads a plugin in its skills folder with no entry in any
// settings, so there is nothing of the person's to edit or restore.
func plugin(dir home.Dir, release install.Version) install.Plugin {
	hooks := hooksFor(release, install.Binary(dir))
	top := map[string]any{"description": install.Signature}
	var script []byte
	if !release.Before(withModules) {
		script, top["modules"] = install.Script(module, dir), []string{"./module.ts"}
		hooks = besideModule(hooks)
	}
	hooksFile, _, _ := settings.Editor{}.Add(indented(top), hooks) // It refuses only JSON of another shape.
	manifest := map[string]any{"name": "agent-dial", "version": version.Release, "description": install.Signature}
	return install.Plugin{
		Harness: name, Folder: filepath.Join(configFolder(), "skills", "agent-dial"),
		Files: map[string][]byte{
			".claude-plugin/plugin.json": indented(manifest), "hooks/hooks.json": hooksFile, "hooks/module.ts": script,
		},
	}
}

// besideModule keeps the hooks that ask, and as a fallback those that run once a turn.
// Those that would run for each tool go, because starting even an idle shell is most of a hook's cost.
func besideModule(hooks []settings.Hook) (kept []settings.Hook) {
	for _, hook := range hooks {
		if strings.Contains(hook.Event, "Tool") {
			continue
		}
		if hook.Command = noToolHooks + "=1 " + hook.Command; !asks(hook.Event) {
			// Nothing waits for a fallback, except at the end, where the harness would not let it finish.
			hook.Command, hook.Async = unlessModule+hook.Command, hook.Event != "SessionEnd"
		}
		kept = append(kept, hook)
	}
	return kept
}

func indented(object map[string]any) []byte {
	data, _ := json.MarshalIndent(object, "", "  ")
	return append(data, '\n')
}
