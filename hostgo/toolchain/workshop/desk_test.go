//go:build unix && cgo

package main

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
	"agentdial/hostgo/toolchain"
)

// newWorkshop returns a computer with no board, no hub and no ESP-IDF.
func newWorkshop(t *testing.T) (*workshop, *testenv.Output) {
	t.Helper()
	out, root := new(testenv.Output), t.TempDir()
	require.NoError(t, os.Symlink(testenv.Path("contract"), filepath.Join(root, "contract")))
	return &workshop{
		root: root, board: toolchain.DefaultBoard, home: dialtest.New(t).Client.Home, in: strings.NewReader(""), out: out,
		list:  func() ([]usb.Port, error) { return nil, nil },
		build: func(string, string) (string, error) { return "", toolchain.ErrNoIDF },
		lease: 10 * limits.Release, timeout: dialtest.Patience,
	}, out
}

// A desk is a workshop with a running hub, the virtual dial on a pty, a build and a stand-in for esptool.
type desk struct {
	*workshop
	t      *testing.T
	rig    *dialtest.Rig
	dial   *dialtest.Dial
	said   *testenv.Output
	folder string // of the build and the stand-in
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{t: t, folder: t.TempDir()}
	d.rig, d.dial = dialtest.StartWithBoard(t)
	d.workshop, d.said = newWorkshop(t)
	d.home = d.rig.Client.Home
	d.list = func() ([]usb.Port, error) { return []usb.Port{{Name: d.home.Path("port")}}, nil }
	d.build = func(string, string) (string, error) { return d.folder, nil }

	d.put("flasher_args.json", []byte(`{"write_flash_args": ["--flash_mode", "dio"],
		"bootloader": {"offset": "0x0", "file": "bootloader.bin", "encrypted": "false"},
		"partition-table": {"offset": "0x8000", "file": "table.bin", "encrypted": "false"},
		"otadata": {"offset": "0xe000", "file": "otadata.bin", "encrypted": "false"},
		"app": {"offset": "0x10000", "file": "app.bin", "encrypted": "false"}}`))
	d.put("bootloader.bin", []byte("our bootloader"))
	d.put("table.bin", encodeTable(ourTable))
	d.put("otadata.bin", blank(0x2000))
	d.put("app.bin", []byte("our app"))

	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(d.folder, "esptool.py")))
	t.Setenv("PATH", d.folder)
	t.Setenv("AGENT_DIAL_HOME", string(d.home))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return d
}

func (d *desk) put(name string, data []byte) {
	d.t.Helper()
	require.NoError(d.t, os.WriteFile(filepath.Join(d.folder, name), data, 0o600))
}

func (d *desk) get(name string) []byte {
	d.t.Helper()
	data, err := os.ReadFile(filepath.Join(d.folder, name))
	require.NoError(d.t, err)
	return data
}

const flashBytes = 1 << 20

// load gives the board a flash that is full of data, and the user an answer.
func (d *desk) load(partitions table, answer string) (flash []byte) {
	d.t.Helper()
	flash = bytes.Repeat([]byte("old data"), flashBytes/8)
	copy(flash[0x8000:], encodeTable(partitions))
	d.put("flash", flash)
	d.put("calls", nil)
	d.put("fault", nil)
	d.in = strings.NewReader(answer)
	require.NoError(d.t, os.RemoveAll(d.home.Path("backups")))
	return flash
}

// requireFlash keeps a megabyte out of the report.
func (d *desk) requireFlash(want []byte) {
	d.t.Helper()
	got := d.get("flash")
	require.Len(d.t, got, len(want))
	for at := range want {
		if got[at] != want[at] {
			d.t.Fatalf("the flash has %#x at %#x, and not %#x", got[at], at, want[at])
		}
	}
}

func (d *desk) calls() []string {
	return strings.Split(strings.TrimSpace(string(d.get("calls"))), "\n")
}

func (d *desk) backups() []string {
	found, _ := filepath.Glob(d.home.Path("backups", "*"))
	return found
}

func (d *desk) waitForHub() {
	d.t.Helper()
	d.rig.WaitStatus("the hub to have the dial again", func(s protocol.Status) bool { return len(s.Dials) == 1 })
}

func entry(label string, kind, subtype uint8, offset, size uint32) partition {
	p := partition{Magic: partitionMagic, Type: kind, Subtype: subtype, Offset: offset, Size: size}
	copy(p.Label[:], label)
	return p
}

// These have the real tables' beginnings, on a smaller flash.
var (
	ourTable = table{
		entry("nvs", 1, 2, 0x9000, 0x5000), entry("otadata", 1, 0, 0xE000, 0x2000),
		entry("app0", 0, 0x10, 0x10000, 0x70000), entry("files", 1, 0x83, 0x80000, 0x80000),
	}
	esptemberTable = append(slices.Clone(ourTable[:3]), entry("ffat", 1, 0x81, 0x80000, 0x80000))
	factoryTable   = table{
		entry("nvs", 1, 2, 0x9000, 0x4000), entry("otadata", 1, 0, 0xD000, 0x2000), entry("ota_0\x1b[2J", 0, 0x10, 0x20000, 0x60000),
	}
)

func encodeTable(partitions table) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, partitions)
	return append(data, blank(tableBytes-len(data))...)
}
