//go:build cgo && unix

package main

import (
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

type ending struct {
	stdout, stderr string
	code           int
}

func runIn(t *testing.T, rig *dialtest.Rig, folder, stdin string, args ...string) ending {
	command := rig.Command(args...)
	command.Dir, command.Stdin = folder, strings.NewReader(stdin)
	process := dialtest.StartProcess(t, command)
	code := process.Wait()
	return ending{process.Stdout.String(), process.Stderr.String(), code}
}

func randomBytes(size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return string(content)
}

func TestShellPushAndPullOverUSB(t *testing.T) {
	t.Parallel()
	rig, _ := dialtest.StartWithBoard(t)
	folder, content := t.TempDir(), randomBytes(20_000)
	run := func(stdin string, args ...string) ending { return runIn(t, rig, folder, stdin, args...) }
	read := func(name string) string {
		stored, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		return string(stored)
	}
	require.Equal(t, ending{content, "done\n", 9}, run(content, "shell", "-c", "gzip | gunzip; echo done >&2; exit 9"))

	require.NoError(t, os.WriteFile(filepath.Join(folder, "a 'b'.bin"), []byte(content), 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(folder, "back"), 0o700))
	require.Zero(t, run("", "push", "a 'b'.bin", "data/"))
	require.Zero(t, run("", "pull", "data/a 'b'.bin", "back"))
	require.Equal(t, content, read("back/a 'b'.bin"))
	require.Equal(t, ending{stdout: content}, run("", "pull", "/root/data/a 'b'.bin", "-"))

	failed := run("", "pull", "/claw/keys.json", "a 'b'.bin")
	require.Equal(t, ending{"", "agent-dial: /claw/keys.json is out of reach. Use a path in /root, or in /sd with a card.\n", exitFailed}, failed)
	require.Equal(t, content, read("a 'b'.bin"))
	require.Contains(t, run("", "push", "back").stderr, "not one file")
	require.Contains(t, run("", "pull", "data/a 'b'.bin", "none/").stderr, "there is no folder none")
	require.Equal(t, exitUsage, run("ls\n", "shell").code)
}

func TestShellOnATerminal(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.Start(t)
	keyboard, terminal, err := pty.Open()
	require.NoError(t, err)
	defer keyboard.Close()
	command := rig.Command("shell")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	session := dialtest.StartProcess(t, command)
	require.NoError(t, terminal.Close())
	var screen testenv.Output
	go io.Copy(&screen, keyboard) //nolint:errcheck // It ends with the session.
	expect := func(keys, text string) {
		_, err := keyboard.WriteString(keys)
		require.NoError(t, err)
		awaitOutput(t, &screen, text)
	}
	awaitOutput(t, &screen, "~ $ ")
	require.Zero(t, runIn(t, rig, "", "title\x1b]0;x\a\n", "shell", "-c", "cat > note"))
	expect("cat no\t\r", "\ntitle?]0;x\a\r\n")
	expect("echo -n so; echo ON; sleep 1000\r", "soON")
	expect("\x03", "^C")
	dial.Reboot()
	require.Equal(t, exitFailed, session.Wait())
	awaitOutput(t, &screen, "unplugged or restarted")
}

func TestTheShellIsNotReachedFromTheAdapterSocket(t *testing.T) {
	t.Parallel()
	rig, _ := dialtest.Start(t)
	conn, err := net.Dial("unix", rig.Client.Home.AdapterSocket())
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.Write(protocol.Lines(protocol.ShellAttach{}, protocol.ShellIn{Kind: protocol.ShellRun, Text: []byte("touch ran")}))
	require.NoError(t, err)
	rig.WaitStatus("both refusals", func(s protocol.Status) bool { return s.Refused == 2 })
	require.Zero(t, runIn(t, rig, "", "", "shell", "-c", "ls"))
}

func TestTheShellIsNotReachedOverWiFi(t *testing.T) {
	t.Parallel()
	rig, _ := dialtest.StartOnWiFi(t)
	require.Equal(t, exitNoDial, runIn(t, rig, "", "", "shell", "-c", "true").code)
}
