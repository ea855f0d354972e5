package harness

import (
	"path/filepath"

	"agentdial/hostgo/internal/sys/home"
)

// Scripted is the whole of a Bridged harness whose plugin is one script.
type Scripted struct {
	// Program is its command, and its Name.
	Program string
	// Product is its Title, and Hint its Advice.
	Product, Hint string
	// Config returns its own folder, and Scripts names the one inside that it loads scripts from.
	Config  func() string
	Scripts string
	// Source is TypeScript that imports connect.ts.
	Source        string
	NewTranslator func(to Bridge) Translator
}

// Name implements Harness.
func (s *Scripted) Name() string { return s.Program }

// Title implements Harness.
func (s *Scripted) Title() string { return s.Product }

// Advice implements Harness.
func (s *Scripted) Advice() string { return s.Hint }

// Found implements Harness.
func (s *Scripted) Found() bool { return Found(s.Program, s.Config()) }

// Install implements Harness.
func (s *Scripted) Install(dir home.Dir) ([]Change, error) { return s.plugin(dir).Install(dir) }

// Uninstall implements Harness.
func (s *Scripted) Uninstall(dir home.Dir) ([]Change, error) { return s.plugin(dir).Uninstall(dir) }

// Check implements Harness.
func (s *Scripted) Check(dir home.Dir) error { return s.plugin(dir).Check() }

// Translator implements Bridged.
func (s *Scripted) Translator(to Bridge) Translator { return s.NewTranslator(to) }

func (s *Scripted) plugin(dir home.Dir) Plugin {
	return Plugin{s.Program, filepath.Join(s.Config(), s.Scripts), map[string][]byte{"agent-dial.ts": Script(s.Source, dir)}}
}
