//go:build unix && cgo

package daemon

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/version"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// running is a hub inside the test, in a rig's folder.
type running struct {
	*dialtest.Rig
	t     *testing.T
	ended chan struct{}
}

func run(t *testing.T, config Config) running {
	t.Parallel()
	r := running{dialtest.New(t), t, make(chan struct{})}
	config.Home, config.Log = r.Client.Home, slog.New(slog.NewTextHandler(t.Output(), nil))
	if config.List == nil {
		config.Port = NoPort
	}
	if config.Build == (version.Build{}) {
		config.Build = version.Current()
	}
	go func() {
		defer close(r.ended)
		if err := Run(t.Context(), config); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-r.ended })
	r.WaitStatus("a hub", func(protocol.Status) bool { return true })
	return r
}

// script is a client that was written from the manual, with none of this project's code.
type script struct {
	net.Conn
	t     *testing.T
	lines *bufio.Reader
}

func (r running) script(socket, text string) script {
	conn, err := net.Dial("unix", socket)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	require.NoError(r.t, conn.SetDeadline(time.Now().Add(dialtest.Patience)))
	s := script{conn, r.t, bufio.NewReader(conn)}
	s.write(text)
	return s
}

func (r running) adapter(text string) script { return r.script(r.Client.Home.AdapterSocket(), text) }

func (s script) write(text string) {
	_, err := io.WriteString(s, text)
	require.NoError(s.t, err)
}

func (s script) read() string {
	line, err := s.lines.ReadString('\n')
	require.NoError(s.t, err)
	return line
}

const (
	hello = `{"t":"hello","id":"sh:1","name":"deploy","harness":"sh","caps":["approve"]}` + "\n"
	ask   = `{"t":"question","id":"sh:1","requestId":"r1","detail":"TOKEN=hunter2 make","questions":` +
		`[{"key":"decision","q":"Run?","multi":false,"options":["Allow","Deny"]}]}` + "\n"
)

func sessions(n int) func(protocol.Status) bool {
	return func(s protocol.Status) bool { return len(s.Sessions) == n }
}

func TestLinesAsScriptsReallyWriteThem(t *testing.T) {
	r := run(t, Config{})
	s := r.adapter("\uFEFF" + `{"t":"hello","id":"sh:1","ttl":60}` + "\r\n\r\n" + `{"t":"summary","id":"sh:1","text":"no line break"}`)
	require.NoError(t, s.Close())
	status := r.WaitStatus("the recap", func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Recap != "" })
	require.Zero(t, status.Refused)
}

func TestBadLinesAreRefusedCountedAndHarmNobody(t *testing.T) {
	r := run(t, Config{})
	good := r.adapter(hello + ask)
	good.read()

	bad := []string{
		"nonsense", "\xff", strings.Repeat("[", 100_000), `{"t":"hello","id":7}`, `{"t":"status"}`, `{"t":"attach"}`,
		`{"t":"answer","id":"sh:1","requestId":"r1","answers":{"decision":"Allow"}}`, `{"t":"diag.act","act":"answer"}`,
	}
	s := r.adapter("")
	for _, line := range bad {
		s.write(line + "\n")
		require.Contains(t, s.read(), `"t":"error"`)
	}
	s.write(hello[:len(hello)-1] + strings.Repeat(" ", limits.AdapterLineBytes-len(hello)+1) + "\n")
	require.Contains(t, s.read(), `"t":"mailbox"`, "the connection goes on, and takes the longest line")

	_, _ = s.Write(make([]byte, 2*limits.AdapterLineBytes)) // The hub hangs up before the end.
	require.Contains(t, s.read(), "10485760 bytes at most")

	for _, line := range bad[6:] {
		require.Contains(t, r.script(r.Client.Home.ControlSocket(), line+"\n").read(), `"t":"error"`)
	}
	status := r.WaitStatus("the request", func(s protocol.Status) bool { return len(s.Questions) == 1 })
	require.Equal(t, len(bad)+1+len(bad[6:]), status.Refused)
}

func TestThoseWhoStopReadingStallNobody(t *testing.T) {
	r := run(t, Config{})
	r.script(r.Client.Home.ControlSocket(), `{"t":"monitor"}`+"\n").read()
	r.script(r.Client.Home.ControlSocket(), `{"t":"attach"}`+"\n").read()
	deaf := r.adapter("")
	for i := range 8000 {
		deaf.write(hello + fmt.Sprintf(`{"t":"turn.started","id":"sh:1","text":"step %d"}`+"\n", i))
	}
	r.WaitStatus("the last event", func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Activity == "step 7999" })
}

func TestAMonitorSeesNoText(t *testing.T) {
	r := run(t, Config{})
	monitor := r.script(r.Client.Home.ControlSocket(), `{"t":"monitor"}`+"\n")
	monitor.read()
	r.adapter(hello + ask)
	require.Contains(t, monitor.read(), `hello id=\"sh:1\"`)
	monitor.read()
	require.JSONEq(t, `{"t":"traffic","from":"adapter","to":"hub","text":"question id=\"sh:1\" requestId=\"r1\" kind=\"tool\""}`, monitor.read())
	require.Equal(t, "pair", outline(link.Pair{Client: "c", Token: "t"}))
}

func TestAHarnessIsFollowedByItsProcessAndItsFile(t *testing.T) {
	r := run(t, Config{})
	command := exec.Command("sleep", "600")
	harness := dialtest.StartProcess(t, command)
	file := r.Client.Home.Path("harness.json")
	require.NoError(t, os.WriteFile(file, []byte(`{"status":"idle"}`), 0o600))
	hello := protocol.Hello{ID: "x:1", PID: command.Process.Pid, Watch: &protocol.Watch{File: file, Field: "status", Idle: []string{"idle"}}}
	conn, _, err := r.Client.Open(t.Context(), hello, protocol.TurnStarted{ID: "x:1"})
	require.NoError(t, err)
	require.NoError(t, conn.Finish(t.Context()))

	r.WaitStatus("an idle tile", func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == "idle" })
	harness.Kill()
	r.WaitStatus("no tile", sessions(0))
}

func TestOnlyAClearWordMeansIdle(t *testing.T) {
	watch := protocol.Watch{File: t.TempDir(), Field: "status", Idle: []string{"idle", "shell"}}
	require.False(t, saysIdle(watch))
	watch.File += "/status.json"
	for content, want := range map[string]bool{`{"status":"shell"}`: true, `{"status":"busy"}`: false, `{"status":"idle"`: false, `{}`: false} {
		require.NoError(t, os.WriteFile(watch.File, []byte(content), 0o600))
		require.Equal(t, want, saysIdle(watch), content)
	}
}

func TestANewerBinaryReplacesAnOlderHubAndTheAskerFollows(t *testing.T) {
	r := run(t, Config{Build: version.Build{Release: "0.0.1"}})
	dial := r.AttachDial()
	conn, _, err := r.Client.Open(t.Context(), protocol.Hello{ID: "x:1", Caps: []string{protocol.CapApprove}})
	require.NoError(t, err)
	outcome := make(chan client.Outcome, 1)
	go func() {
		defer conn.Close()
		got, _ := conn.Ask(t.Context(), protocol.Question{Questions: protocol.Approval("Run"), Detail: "make"})
		outcome <- got
	}()
	dial.WaitText("make")
	dial.Unplug()

	require.Zero(t, r.Spawn("event", "turn.started").Wait())
	status := r.WaitStatus("both sessions", sessions(2))
	require.Equal(t, version.Release, status.Hub.Release)
	dial.Reboot()
	dial.Attach()
	dial.Tap("Allow")
	require.Equal(t, protocol.Allow, (<-outcome).Answers[protocol.DecisionKey])
}

func TestAnOlderBinaryLeavesANewerHub(t *testing.T) {
	r := run(t, Config{Build: version.Build{Release: "99.0.0"}})
	require.Zero(t, r.Spawn("event", "turn.started").Wait())
	require.Equal(t, os.Getpid(), r.WaitStatus("the session", sessions(1)).PID)
	require.ErrorIs(t, Run(t.Context(), Config{Home: r.Client.Home, Build: version.Current()}), ErrRunning)
}

func TestAHubLeavesWhenItsFolderIsDeleted(t *testing.T) {
	r := run(t, Config{})
	require.NoError(t, os.RemoveAll(string(r.Client.Home)))
	ctx, cancel := context.WithTimeout(t.Context(), dialtest.Patience)
	defer cancel()
	select {
	case <-r.ended:
	case <-ctx.Done():
		t.Fatal("the hub stayed")
	}
}

func TestAMinimalAdapterIsAnsweredByADialThatComesLater(t *testing.T) {
	r := run(t, Config{})
	s := r.adapter(hello + ask)
	s.read()
	dial := r.AttachDial()
	dial.WaitText("TOKEN=hunter2 make")
	dial.Tap("Deny")
	require.JSONEq(t, `{"t":"answer","id":"sh:1","requestId":"r1","decision":"deny","answers":{"decision":"Deny"}}`, s.read())
}

func TestALogEndsATurnOnlyWithANewLine(t *testing.T) {
	const ended, other = `{"content":"Cancelled."}` + "\n", `{"content":["Cancelled."]}` + "\n"
	watch := protocol.Watch{File: t.TempDir() + "/log", Field: "content", Idle: []string{"Cancelled."}, From: new(int64(len(ended)))}
	for content, want := range map[string]bool{"": false, ended: false, ended + other: false, ended + other + ended + other: true} {
		require.NoError(t, os.WriteFile(watch.File, []byte(content), 0o600))
		require.Equal(t, want, saysIdle(watch), content)
	}
}
