//go:build cgo

package wifi_test

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// hasOwnNetwork runs the test again in a network namespace, and reports whether this is that run. There the only
// interface is loopback, with two more addresses. Where the system refuses one, the test does not run at all.
func hasOwnNetwork(t *testing.T) bool {
	t.Helper()
	const inside = "AGENT_DIAL_TEST_OWN_NETWORK"
	ip := testenv.NeedProgram(t, "ip", "/usr/sbin/ip")
	if os.Getenv(inside) != "" {
		interfaces, err := net.Interfaces()
		require.NoError(t, err)
		for _, other := range interfaces {
			require.Zero(t, other.Flags&net.FlagUp, "%s is up, so this is no new namespace", other.Name)
		}
		setUp := exec.Command(ip, "-batch", "-")
		setUp.Stdin = strings.NewReader("link set lo up multicast on\naddress add 192.0.2.1/32 dev lo\n" +
			"address add 192.0.2.2/32 dev lo\nroute add 224.0.0.0/4 dev lo\n")
		output, err := setUp.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return true
	}
	t.Parallel()
	runtime.LockOSThread() // Pdeathsig fires when the starting thread ends.
	var output testenv.Output
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), inside+"=1"), &output, &output
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := child.Start(); err != nil {
		testenv.Lacks(t, "a network namespace: "+err.Error())
	}
	require.NoError(t, child.Wait(), "%s", &output)
	return false
}

func TestAChangedAddressIsFoundAgain(t *testing.T) {
	if !hasOwnNetwork(t) {
		return
	}
	// The dial has a folder of its own, so that it cannot tell the hub where it went.
	desk, rig := dialtest.New(t), dialtest.New(t)
	desk.Env = append(desk.Env, "AGENT_DIAL_NO_SPAWN=1")
	sim := desk.Spawn("sim", "--headless", "--wifi", "192.0.2.1:47838")
	rig.StartHub()
	rig.WaitStatus("the pairing", func(protocol.Status) bool { return record(t, desk).ID != "" })
	require.NoError(t, rig.Client.Home.SaveDevice(record(t, desk)))
	require.Equal(t, "192.0.2.1", rig.WaitLink(protocol.LinkWiFi).Port)

	sim.Stop()
	desk.Spawn("sim", "--headless", "--wifi", "192.0.2.2:47839")
	rig.WaitStatus("the new address", func(s protocol.Status) bool { return len(s.Dials) == 1 && s.Dials[0].Port == "192.0.2.2" })
	assert.Equal(t, record(t, desk), record(t, rig))

	// This asks for the service, whose records all come back in one packet.
	query := "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x0b_agent-dial\x04_tcp\x05local\x00\x00\x0c\x00\x01"
	asker, err := net.ListenUDP("udp4", nil)
	require.NoError(t, err)
	defer asker.Close()
	_, err = asker.WriteToUDP([]byte(query), &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353})
	require.NoError(t, err)
	records := make([]byte, 2048)
	require.NoError(t, asker.SetReadDeadline(time.Now().Add(dialtest.Patience)))
	n, err := asker.Read(records)
	require.NoError(t, err)
	assert.Contains(t, string(records[:n]), "agent-dial-0001")
	assert.NotContains(t, string(records[:n]), record(t, rig).Token[:16])
}

// The image listens on every interface, as a board does.
func TestTheImageServesTheExchange(t *testing.T) {
	image := os.Getenv("AGENT_DIAL_RADIO_IMAGE")
	if image == "" {
		t.Skip(testenv.LeftOut + "needs the linux board's agent-dial.elf, built with the radio, in AGENT_DIAL_RADIO_IMAGE")
	}
	if !hasOwnNetwork(t) {
		return
	}
	rig, flash := dialtest.NewWithPort(t), filepath.Join(t.TempDir(), "flash")
	port, ptyLine := rig.Client.Home.Path("port"), regexp.MustCompile(`(?m)^(/dev/\S+)\s`)
	boot := func() (*dialtest.Process, string) {
		command := exec.Command(image)
		command.Env = []string{"AGENT_DIAL_FLASH=" + flash}
		firmware := dialtest.StartProcess(t, command)
		rig.WaitStatus("the pty", func(protocol.Status) bool { return ptyLine.MatchString(firmware.Stdout.String()) })
		return firmware, ptyLine.FindStringSubmatch(firmware.Stdout.String())[1]
	}
	rig.StartHub()
	firmware, pty := boot()
	require.NoError(t, os.Symlink(pty, port))
	rig.WaitLink(protocol.LinkUSB)
	_, said := run(t, rig, "correct horse\n", "wifi", "Home")
	require.Equal(t, "Joined Home as 127.0.0.1.\n", said)
	device := waitPinned(t, rig)

	// The network, the pairing and the key outlast a restart, after which there is no cable.
	require.NoError(t, os.Remove(port))
	firmware.Kill()
	boot()
	require.Equal(t, "127.0.0.1", rig.WaitLink(protocol.LinkWiFi).Port)
	rig.Spawn("ask", "--approve", strings.Repeat("x", limits.DetailBytes))
	rig.WaitStatus("the request", func(s protocol.Status) bool { return len(s.Questions) == 1 })

	c := &caller{name: "c", seq: 1}
	question := approval("1", strings.Repeat("y", limits.DetailBytes))
	status, reply := post(t, device, c.body(100*time.Millisecond, hello("cli:a"), question))
	assert.Equal(t, http.StatusOK, status)
	assert.JSONEq(t, `{"ok":true,"commands":[]}`, reply)
	ending := c.body(limits.ExchangeWait, protocol.TurnDone{ID: "cli:a"})
	for range 2 {
		_, reply = post(t, device, ending)
		assert.JSONEq(t, `{"ok":true,"commands":[{"t":"question.close","id":"cli:a","requestId":"1","reason":"closed"}]}`, reply)
	}
	for body, want := range map[string]int{
		`{"client":"c","messages":[{"t":"diag.dump"}]}`: 403, "": 400, strings.Repeat(" ", limits.ExchangeBodyBytes+1): 413,
	} {
		status, _ = post(t, device, body)
		assert.Equal(t, want, status)
	}
	device.Token += "0"
	status, _ = post(t, device, `{"client":"c"}`)
	assert.Equal(t, http.StatusUnauthorized, status)

	assert.NotContains(t, rig.HubLog(), `"dial left" on=wifi`)
}
