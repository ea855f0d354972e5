//go:build unix

package run_test

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// withoutHub returns a rig in which none runs or can start.
func withoutHub(t *testing.T) *dialtest.Rig {
	t.Parallel()
	rig := dialtest.New(t)
	rig.Env = append(rig.Env, "AGENT_DIAL_NO_SPAWN=1")
	return rig
}

func TestTheTileWorksThenShowsTheStatus(t *testing.T) {
	d := harnesstest.NewDesk(t)
	cmd := d.Command("run", "sh", "-c", "read a; exit 3", "--token", "made up")
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	job := dialtest.StartProcess(t, cmd)
	tile := d.AwaitTile("working")
	assert.Equal(t, "sh", tile.Name)
	assert.Regexp(t, `^\$ sh -c 'read a; exit 3' --token '?\*\*\*'?$`, tile.Activity)

	d.KillHub()
	d.StartHub()
	d.AwaitTile("working")
	require.NoError(t, input.Close())
	assert.Equal(t, 3, job.Wait())
	ended := d.AwaitTile("idle")
	assert.Equal(t, "Failed (exit 3): "+tile.Activity, ended.Recap)
	assert.Equal(t, protocol.OutcomeFailed, ended.Outcome)
	assert.Empty(t, ended.Caps)
}

func TestEachEndHasItsOutcome(t *testing.T) {
	d := harnesstest.NewDesk(t)
	for _, c := range []struct {
		command []string
		recap   string
		outcome protocol.Outcome
	}{
		{[]string{"no-such-command"}, "Failed (no such command)", protocol.OutcomeFailed},
		{[]string{"/dev/null"}, "Failed (cannot be run)", protocol.OutcomeFailed},
		{[]string{"sh", "-c", "kill -USR1 $$"}, "Ended by signal", protocol.OutcomeFailed},
		{[]string{"true"}, "Done", protocol.OutcomeDone},
	} {
		d.Spawn(append([]string{"run", "--id", "job", "--"}, c.command...)...).Wait()
		tile := d.AwaitTile("idle")
		assert.Equal(t, []any{"job", c.outcome}, []any{tile.Name, tile.Outcome}, c.command)
		assert.Contains(t, tile.Recap, c.recap)
	}
}

func TestItStartsTheHubAndCanBeDiscreet(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	rig.Env = append(rig.Env, "AGENT_DIAL_DETAIL=0")
	job := rig.Command("run", "--name", "nightly", "--", "cat")
	input, err := job.StdinPipe()
	require.NoError(t, err)
	dialtest.StartProcess(t, job)
	rig.WaitStatus("a tile", func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Activity == "Working" })
	require.NoError(t, input.Close())
	tile := rig.WaitStatus("its end", func(s protocol.Status) bool { return s.Sessions[0].State == "idle" }).Sessions[0]
	assert.Equal(t, []string{"nightly", "Done (exit 0)"}, []string{tile.Name, tile.Recap})
}

func TestEverythingPassesThroughWithNoHub(t *testing.T) {
	rig := withoutHub(t)
	extra := filepath.Join(t.TempDir(), "extra")
	harnesstest.WriteFile(t, extra, " third", 0o600)
	file, err := os.Open(extra)
	require.NoError(t, err)
	defer file.Close()

	cmd := rig.Command("run", "--", "sh", "-c", `cat; cat <&3; printf %s "$0" >&2; exit 2`, "--help")
	cmd.Stdin, cmd.ExtraFiles = strings.NewReader("in\x00\xff"), []*os.File{file}
	job := dialtest.StartProcess(t, cmd)
	assert.Equal(t, 2, job.Wait())
	assert.Equal(t, "in\x00\xff third", job.Stdout.String())
	assert.Equal(t, "--help", job.Stderr.String())

	for command, code := range map[string]int{"true": 0, "no-such-command": 127, extra + "-not": 127, extra: 126} {
		job := rig.Spawn("run", "--", command)
		assert.Equal(t, code, job.Wait(), command)
		assert.Equal(t, code != 0, strings.Contains(job.Stderr.String(), command))
	}
	assert.Equal(t, 2, rig.Spawn("run").Wait())
}

func TestAScriptNeedsNoInterpreterLine(t *testing.T) {
	rig := withoutHub(t)
	script := filepath.Join(t.TempDir(), "script")
	harnesstest.WriteFile(t, script, `printf %s "$1"; exit 5`, 0o700)
	job := rig.Spawn("run", "--", script, "two words")
	assert.Equal(t, 5, job.Wait())
	assert.Equal(t, "two words", job.Stdout.String())
}

func TestSignalsPassBothWays(t *testing.T) {
	rig := withoutHub(t)
	for _, s := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1} {
		cmd := rig.Command("run", "sh", "-c", "echo ready; exec sleep 600")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // The test's own terminal, if any, stays out of it.
		job := dialtest.StartProcess(t, cmd)
		job.FirstLine()
		if signal.Ignored(s) {
			s = syscall.SIGTERM // The test itself runs under nohup or in a script's background.
		}
		require.NoError(t, cmd.Process.Signal(s))
		if code := job.Wait(); s == syscall.SIGUSR1 {
			assert.Equal(t, 128+int(s), code)
		} else {
			assert.Equal(t, s, cmd.ProcessState.Sys().(syscall.WaitStatus).Signal())
		}
	}
}

func TestIgnoredSignalsStayIgnored(t *testing.T) {
	rig := withoutHub(t)
	cmd := exec.Command("sh", "-c", `trap '' HUP INT; exec "$0" run sh -c 'kill -HUP $$; kill -INT $$; echo alive'`, testenv.Binary(t))
	cmd.Env = rig.Env
	assert.Equal(t, "alive", dialtest.StartProcess(t, cmd).FirstLine())
}

func TestTheCommandHasTheTerminalAndGetsOneCtrlC(t *testing.T) {
	rig := withoutHub(t)
	const script = `test -t 0 -a -t 1 && stty size; trap 'n=$((n+1)); echo caught' INT; trap 'echo "total $n"; exit' USR1
		read line < /dev/tty; echo "read $line"; while :; do sleep 0.05; done`
	cmd := rig.Command("run", "sh", "-c", script)
	terminal := harnesstest.OpenTerminal(t, cmd)
	terminal.Await("50 120")
	terminal.Submit("typed")
	terminal.Await("read typed")
	terminal.Press("\x03")
	terminal.Await("caught")
	require.NoError(t, cmd.Process.Signal(syscall.SIGUSR1))
	terminal.Await("total 1")
}

func TestStopEndsTheCommandAndItsChildren(t *testing.T) {
	d := harnesstest.NewDesk(t)
	// A shell's background child ignores an interrupt, so it takes the next signal.
	job := d.Spawn("run", "sh", "-c", `sleep 600 & trap 'echo tidied; exit 9' INT; sh -c "echo $! \$\$; exec sleep 600"`)
	children := strings.Fields(job.FirstLine())
	require.Len(t, children, 2)
	d.AwaitTile("working")
	d.Stop()
	assert.Equal(t, 9, job.Wait())
	assert.Contains(t, job.Stdout.String(), "tidied")
	for _, child := range children {
		pid, err := strconv.Atoi(child)
		require.NoError(t, err)
		_, running := process.Find(pid)
		assert.False(t, running)
	}
	assert.Contains(t, d.AwaitTile("idle").Recap, "Stopped: $ sh")
}

func TestAKilledRunLeavesNoWorkingTile(t *testing.T) {
	d := harnesstest.NewDesk(t)
	cmd := d.Command("run", "cat")
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	defer input.Close()
	dialtest.StartProcess(t, cmd)
	d.AwaitTile("working")
	require.NoError(t, cmd.Process.Kill())
	d.AwaitSessions(0)
}
