//go:build linux

package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// desktop is a rig whose only programs are stand-ins, which note their arguments.
type desktop struct {
	*dialtest.Rig
	t        *testing.T
	programs string
}

func newDesktop(t *testing.T) desktop {
	t.Parallel()
	d := desktop{dialtest.New(t), t, t.TempDir()}
	d.Env = append(d.Env, "PATH="+d.programs)
	t.Cleanup(func() { require.NoError(t, d.Command("open", "--stop").Run()) })
	return d
}

func (d desktop) standIn(name, then string) {
	script := "#!/bin/sh\necho \"$@\" >> " + filepath.Join(d.programs, name+".calls") + "\n" + then
	require.NoError(d.t, os.WriteFile(filepath.Join(d.programs, name), []byte(script), 0o700))
}

func (d desktop) calls(name string) string {
	calls, _ := os.ReadFile(filepath.Join(d.programs, name+".calls"))
	return string(calls)
}

func (d desktop) run(args ...string) (stdout, stderr string) {
	command := d.Spawn(args...)
	require.Zero(d.t, command.Wait(), command.Stderr.String())
	return strings.TrimSpace(command.Stdout.String()), command.Stderr.String()
}

func TestOpenGivesTheBrowserALinkOrElsePrintsOne(t *testing.T) {
	d := newDesktop(t)
	link, complaint := d.run("open")
	require.Contains(t, complaint, "No browser opened")
	d.standIn("xdg-open", "")
	address, _ := d.run("open")
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/$`, address)
	require.True(t, strings.HasPrefix(link, address+"#pair="), link)
	require.True(t, strings.HasPrefix(d.calls("xdg-open"), address+"#pair="))

	d.WaitStatus("a hub", func(protocol.Status) bool { return true })
	require.NoError(t, os.RemoveAll(string(d.Client.Home)))
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(address, "http://"), "/"))
		return err != nil || conn.Close() != nil
	}, dialtest.Patience, 50*time.Millisecond, "the server outlives its folder")

	require.NoError(t, d.Client.Home.Create())
	require.NoError(t, os.WriteFile(d.Client.Home.Path("desk.json"), []byte(`{"version": 1,}`), 0o600))
	damaged := d.Spawn("open")
	require.Equal(t, 1, damaged.Wait())
	require.Contains(t, damaged.Stderr.String(), "desk.json is damaged")
}

// notifications is a desktop's notification server.
type notifications chan string

//nolint:unparam // The bus needs this signature.
func (n notifications) Notify(_ string, _ uint32, _, summary, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- summary + ": " + body
	return 7, nil
}

//nolint:unparam // The bus needs this signature.
func (n notifications) CloseNotification(id uint32) *dbus.Error {
	if id == 7 {
		n <- "closed"
	}
	return nil
}

func TestTheDesktopIsNotifiedWithNoTabOpen(t *testing.T) {
	const name, path = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
	d := newDesktop(t)
	address := "unix:path=" + filepath.Join(testenv.ShortDir(t), "bus")
	config := filepath.Join(t.TempDir(), "bus.conf")
	require.NoError(t, os.WriteFile(config, []byte(`<busconfig><listen>`+address+`</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	dialtest.StartProcess(t, exec.Command(testenv.NeedProgram(t, "dbus-daemon"), "--nofork", "--print-address", "--config-file", config)).FirstLine()
	bus, err := dbus.Connect(address)
	require.NoError(t, err)
	defer bus.Close()
	shown := make(notifications, 8)
	require.NoError(t, bus.Export(shown, path, name))
	_, err = bus.RequestName(name, 0)
	require.NoError(t, err)
	next := func() string {
		select {
		case what := <-shown:
			return what
		case <-time.After(dialtest.Patience):
			return "nothing"
		}
	}

	d.Env = append(d.Env, "DBUS_SESSION_BUS_ADDRESS="+address)
	d.standIn("xdg-open", "")
	d.run("open", "--no-open")
	d.WaitStatus("a hub", func(protocol.Status) bool { return true })
	conn, _, err := d.Client.Open(t.Context(), protocol.Hello{ID: "x:shop", Caps: []string{protocol.CapApprove}})
	require.NoError(t, err)
	defer conn.Close()
	outcome, err := conn.Ask(t.Context(), protocol.Question{Kind: protocol.RequestCommand, Title: "Run", Detail: "make secret"})
	require.NoError(t, err)
	require.Equal(t, protocol.ReasonNoDial, outcome.Reason, "the server is no dial")
	require.Equal(t, "shop: Waits at its terminal", next())

	require.Eventually(t, func() bool {
		return bus.Emit(path, name+".ActionInvoked", uint32(7), "default") == nil && strings.Contains(d.calls("xdg-open"), "/#session=x%3Ashop")
	}, dialtest.Patience, 100*time.Millisecond)
	require.NoError(t, conn.Send(t.Context(), protocol.TurnDone{ID: "x:shop"}))
	require.Equal(t, "closed", next())
}

func TestAutostartAndUninstall(t *testing.T) {
	d := newDesktop(t)
	config := t.TempDir()
	d.Env = append(d.Env, "XDG_CONFIG_HOME="+config, "AGENT_DIAL_STT=say 100% \"$it\"")
	unit := filepath.Join(config, "systemd", "user", "agent-dial.service")
	state := func() string { state, _ := d.run("autostart"); return state }
	require.Equal(t, "off", state())

	// This systemctl runs what the unit says.
	d.standIn("systemctl", `[ "$2" = restart ] || exit 0
while read -r line; do case $line in ExecStart=*) eval "exec ${line#*=}" > /dev/null 2>&1 & esac; done < `+unit)
	d.run("autostart", "on")
	require.Equal(t, "--user daemon-reload\n--user restart agent-dial.service\n", d.calls("systemctl"))
	require.FileExists(t, d.Client.Home.DeskSocket())
	text, err := os.ReadFile(filepath.Join(config, "systemd", "user", "default.target.wants", "agent-dial.service"))
	require.NoError(t, err)
	require.Contains(t, string(text), `Environment="AGENT_DIAL_STT=say 100%% \"$it\""`)

	d.run("uninstall", "claude")
	d.run("uninstall", "--dry-run")
	require.Equal(t, "on", state())
	require.FileExists(t, d.Client.Home.Path("bin", "agent-dial"))
	d.run("autostart", "off")
	require.Equal(t, "off", state())

	d.standIn("systemctl", "echo no bus; exit 1")
	_, complaint := d.run("autostart", "on")
	require.Contains(t, complaint, "no bus")
	d.run("uninstall")
	for _, gone := range []string{unit, d.Client.Home.DeskSocket(), d.Client.Home.Path("bin", "agent-dial")} {
		require.NoFileExists(t, gone)
	}
}
