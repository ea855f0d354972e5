//go:build cgo && unix

package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// TestScripts runs each session in testdata against the built binary. Its name says what it starts with: board_ a
// board on a serial port, dial_ a virtual dial, and otherwise no hub at all. Beyond testscript's own commands:
//
//	exits CODE ARG...    run agent-dial and check its exit code
//	start ARG...         run agent-dial in the background
//	finish CODE          wait for that, check its exit code, and take its output
//	shows TEXT           wait for text on the dial
//	tap LABEL            tap a control once it is enabled
//	dials N              wait until that many are attached
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			s := newScriptRig(t, filepath.Base(script))
			testscript.RunT(inline{t}, testscript.Params{
				Files: []string{script},
				Cmds:  s.commands(),
				Setup: func(env *testscript.Env) error {
					env.Vars = append(append(env.Vars, s.rig.Env...), "PATH="+filepath.Dir(testenv.Binary(t)))
					return nil
				},
			})
		})
	}
}

// inline runs a script on its test's own goroutine, which the rig needs.
type inline struct{ *testing.T }

func (i inline) Run(_ string, script func(testscript.T)) { script(i) }
func (inline) Parallel()                                 {}
func (inline) Verbose() bool                             { return testing.Verbose() }

type scriptRig struct {
	rig     *dialtest.Rig
	dial    *dialtest.Dial
	started *dialtest.Process
	t       *testing.T
}

func newScriptRig(t *testing.T, name string) *scriptRig {
	s := &scriptRig{t: t}
	switch kind, _, _ := strings.Cut(name, "_"); kind {
	case "board":
		s.rig, s.dial = dialtest.StartWithBoard(t)
	case "dial":
		s.rig, s.dial = dialtest.Start(t)
	default:
		s.rig = dialtest.New(t)
	}
	return s
}

func (s *scriptRig) commands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"start":  s.start,
		"finish": s.finish,
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			s.start(ts, false, args[1:])
			s.finish(ts, false, args[:1])
		},
		"shows": func(_ *testscript.TestScript, _ bool, args []string) { s.dial.WaitText(args[0]) },
		"tap":   func(_ *testscript.TestScript, _ bool, args []string) { s.dial.Tap(args[0]) },
		"dials": func(_ *testscript.TestScript, _ bool, args []string) {
			s.rig.WaitStatus("the dials", func(status protocol.Status) bool { return strconv.Itoa(len(status.Dials)) == args[0] })
		},
	}
}

func (s *scriptRig) start(ts *testscript.TestScript, _ bool, args []string) {
	command := s.rig.Command(args...)
	command.Dir, command.Env = ts.MkAbs("."), nil
	for _, name := range []string{"HOME", "PORT", "NO_SPAWN", "SOCKET", "DETAIL"} {
		command.Env = append(command.Env, "AGENT_DIAL_"+name+"="+ts.Getenv("AGENT_DIAL_"+name))
	}
	s.started = dialtest.StartProcess(s.t, command)
}

func (s *scriptRig) finish(ts *testscript.TestScript, _ bool, args []string) {
	code := s.started.Wait()
	fmt.Fprint(ts.Stdout(), s.started.Stdout.String())
	fmt.Fprint(ts.Stderr(), s.started.Stderr.String())
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, not %s", code, args[0])
	}
}
