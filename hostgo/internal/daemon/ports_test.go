//go:build unix && cgo

package daemon

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"go.bug.st/serial"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

const bootNoise = "ESP-ROM:esp32s3-20210327\r\nrst:0x1 (POWERON),boot:0x8\r\n\xa5\x45\x01"

// usbBus stands in for the system's list of Espressif boards, each of which is a pty.
type usbBus struct {
	mu    sync.Mutex
	ports []usb.Port
}

func (b *usbBus) list() ([]usb.Port, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.ports), nil
}

func (b *usbBus) set(r running, ports ...usb.Port) {
	b.mu.Lock()
	b.ports = ports
	b.mu.Unlock()
	require.NoError(r.t, r.Client.Do(r.t.Context(), protocol.PortsRescan{}))
}

type board struct {
	port usb.Port
	// received is all that was ever written to it.
	received testenv.Output
	say      func(string)
}

func newBoard(t *testing.T, serialNumber string) *board {
	cable, terminal, err := pty.Open()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = terminal.Close(), cable.Close() })
	raw, err := serial.Open(terminal.Name(), &serial.Mode{}) // A new terminal would echo.
	require.NoError(t, err)
	require.NoError(t, raw.Close())

	b := &board{port: usb.Port{Name: terminal.Name(), Serial: serialNumber}}
	b.say = func(text string) {
		_, err := cable.WriteString(text)
		require.NoError(t, err)
	}
	go func() { _, _ = cable.WriteTo(&b.received) }()
	return b
}

func (b *board) greet(product string) {
	data, _ := frame.Encode(frame.JSON, protocol.Encode(link.Greeting{Product: product, Proto: 1, MAC: b.port.Serial}))
	b.say(string(data))
}

func (b *board) waitFor(t *testing.T, text string) {
	t.Helper()
	require.Eventually(t, func() bool { return strings.Contains(b.received.String(), text) }, dialtest.Patience, 5*time.Millisecond, text)
}

func TestAForeignBoardIsNeverWrittenToAndIsLeftAloneUntilReplugged(t *testing.T) {
	var bus usbBus
	r := run(t, Config{List: bus.list})
	b := newBoard(t, "11:22")
	bus.set(r, b.port)
	b.say(bootNoise)
	b.greet("harness")
	r.adapter(hello + ask)
	r.WaitStatus("the verdict", func(s protocol.Status) bool { return len(s.Ports) == 1 && s.Ports[0].Problem == notADial })

	bus.set(r, b.port)
	mine, err := serial.Open(b.port.Name, &serial.Mode{})
	require.NoError(t, err)
	b.say("free")
	got := make([]byte, len("free"))
	_, err = io.ReadFull(mine, got)
	require.NoError(t, errors.Join(err, mine.Close()))
	require.Equal(t, "free", string(got), "another program has the port to itself")
	require.Empty(t, b.received.String())

	b.port.Plug = "again"
	bus.set(r, b.port)
	b.say(bootNoise)
	b.greet(link.Product)
	b.waitFor(t, `"t":"question"`)
}

func TestAPairedBoardIsWelcomedBeforeItSpeaks(t *testing.T) {
	var bus usbBus
	r := run(t, Config{List: bus.list})
	require.NoError(t, r.Client.Home.SaveDevice(home.Device{ID: "aa:bb", Token: "t"}))
	b := newBoard(t, "AA:BB")
	bus.set(r, b.port)
	b.waitFor(t, `"t":"welcome"`)
}

func TestAPortThatCannotBeOpenedIsExplained(t *testing.T) {
	var bus usbBus
	r := run(t, Config{List: bus.list})
	bus.set(r, usb.Port{Name: r.Client.Home.Path("absent")})
	status := r.WaitStatus("the problem", func(s protocol.Status) bool { return len(s.Ports) == 1 })
	require.Contains(t, status.Ports[0].Problem, "no such file")
}

func TestARequestSurvivesUnplugRebootAndAKilledHub(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.StartWithBoard(t)
	rig.WaitStatus("the board", func(s protocol.Status) bool { return len(s.Dials) == 1 })
	ask := rig.Spawn("ask", "--approve", "make install")
	dial.WaitText("make install")

	dial.Unplug()
	rig.WaitStatus("no board", func(s protocol.Status) bool { return len(s.Dials) == 0 })
	dial.Reboot()
	dial.PlugIn()
	dial.WaitText("make install")

	dial.Reboot()
	dial.WaitText("make install")

	rig.KillHub()
	dial.Reboot()
	dial.Tap("Allow")
	require.Zero(t, ask.Wait())
}
