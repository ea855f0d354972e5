package install

import (
	"path/filepath"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/sys/home"
)

// Scripted is the whole of a harness.Bridged harness whose plugin is one script.
type Scripted struct {
	About
	// Scripts names the folder inside its own that it loads scripts from.
	Scripts string
	// Source is TypeScript that imports connect.ts. In it, "HARNESS" stands for the Program.
	Source        string
	NewTranslator func(to harness.Bridge) harness.Translator
}

// Install implements Harness.
func (s *Scripted) Install(dir home.Dir) ([]Change, error) { return s.plugin(dir).Install(dir) }

// Uninstall implements Harness.
func (s *Scripted) Uninstall(dir home.Dir) ([]Change, error) { return s.plugin(dir).Uninstall(dir) }

// Check implements Harness.
func (s *Scripted) Check(dir home.Dir) error { return s.plugin(dir).Check() }

// Translator implements harness.Bridged.
func (s *Scripted) Translator(to harness.Bridge) harness.Translator { return s.NewTranslator(to) }

func (s *Scripted) plugin(dir home.Dir) Plugin {
	script := Script(strings.Replace(s.Source, `"HARNESS"`, strconv.Quote(s.Program), 1), dir)
	return Plugin{s.Program, filepath.Join(s.Config(), s.Scripts), map[string][]byte{"agent-dial.ts": script}}
}
