package install

import (
	"path/filepath"

	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

// InSettings is a Harness whose command hooks go into one of its JSON or TOML files.
type InSettings struct {
	About
	// File is inside the harness's folder.
	File string
	// Layout says how the harness reads it.
	Layout settings.Layout
	// Hooks have no Command yet.
	Hooks []settings.Hook
	// ShowsErrors says that the harness shows a hook's standard error.
	ShowsErrors bool
}

// Install implements Harness.
func (s *InSettings) Install(dir home.Dir) ([]Change, error) {
	if err := NeedPOSIXShell(); err != nil {
		return nil, err
	}
	return s.file().Install(dir, s.hooks(dir))
}

// Uninstall implements Harness.
func (s *InSettings) Uninstall(dir home.Dir) ([]Change, error) { return s.file().Uninstall(dir) }

// Check implements Harness.
func (s *InSettings) Check(dir home.Dir) error { return s.file().Check(s.hooks(dir)) }

// Places returns the file's path, and where the dial's hooks are in it.
func (s *InSettings) Places() (path string, places []string) {
	data, _ := readIfExists(s.file().Path) // Check reports that.
	return s.file().Path, settings.Editor{Owns: owns(s.Program)}.Places(data, true)
}

func (s *InSettings) file() HookFile {
	return HookFile{Harness: s.Program, Path: filepath.Join(s.Config(), s.File), Layout: s.Layout}
}

func (s *InSettings) hooks(dir home.Dir) (hooks []settings.Hook) {
	for _, hook := range s.Hooks {
		if hook.Command = HookCommand(Binary(dir), s.Program, hook.Event); s.ShowsErrors {
			hook.Command = SilentHookCommand(Binary(dir), s.Program, hook.Event)
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

// On returns hooks for events, with a timeout in the harness's own unit.
func On(timeout int, events ...string) (hooks []settings.Hook) {
	for _, event := range events {
		hooks = append(hooks, settings.Hook{Event: event, Timeout: timeout})
	}
	return hooks
}

// InFiles is a Harness that loads a Plugin, so that none of its settings change.
type InFiles struct {
	About
	// Plugin leaves out the Harness.
	Plugin func(dir home.Dir) Plugin
	// Commands says that the plugin has command hooks.
	Commands bool
}

// Install implements Harness.
func (f *InFiles) Install(dir home.Dir) ([]Change, error) {
	if err := NeedPOSIXShell(); f.Commands && err != nil {
		return nil, err
	}
	return f.plugin(dir).Install(dir)
}

// Uninstall implements Harness.
func (f *InFiles) Uninstall(dir home.Dir) ([]Change, error) { return f.plugin(dir).Uninstall(dir) }

// Check implements Harness.
func (f *InFiles) Check(dir home.Dir) error { return f.plugin(dir).Check() }

func (f *InFiles) plugin(dir home.Dir) Plugin {
	plugin := f.Plugin(dir)
	plugin.Harness = f.Program
	return plugin
}
