//go:build unix && cgo

package board

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/board/image"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestFlashWritesTheAppAloneOverOurTable(t *testing.T) {
	d := newDesk(t)
	want := d.load(ourTable, "")
	require.NoError(t, d.flash(t.Context()), "%s", d.said)

	copy(want[0xE000:], blank(0x3000)) // Old otadata could have started the other slot.
	copy(want[0x10000:], makeApp("stopwatch"))
	d.requireFlash(want)
	assert.Equal(t, []string{"flash_id no_reset", "read_flash no_reset", "write_flash watchdog_reset"}, d.calls())
	assert.Empty(t, d.backups())
	assert.Contains(t, d.said.String(), "is running on virtual")
	d.waitForHub()
}

func TestFlashBacksUpOtherFirmwareAndRestoreBringsItBack(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		table    image.Table
		says     string
		keepsNVS bool
	}{
		{esptemberTable, `kept    "nvs"`, true},
		{factoryTable, `erased  "ota_0\x1b[2J"`, false},
		{nil, "erased  all other space", false},
	} {
		old := d.load(c.table, "Yes\r\n")
		require.NoError(t, d.flash(t.Context()), "%s", d.said)
		assert.Contains(t, d.said.String(), c.says)

		want := blank(flashBytes)
		copy(want, ourBootloader)
		copy(want[sector:0x8000], old[sector:]) // Nothing reads the space after the bootloader.
		copy(want[0x8000:], encodeTable(ourTable))
		copy(want[0x10000:], makeApp("stopwatch"))
		if c.keepsNVS {
			copy(want[0x9000:0xE000], old[0x9000:])
		}
		d.requireFlash(want)

		require.Len(t, d.backups(), 1)
		saved := d.backups()[0]
		assert.Contains(t, d.said.String(), "agent-dial restore "+saved)
		info, err := os.Stat(saved)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode(), "it may hold passwords")

		d.In = strings.NewReader("y\n")
		require.NoError(t, d.Restore(t.Context(), saved))
		d.requireFlash(old)
		assert.Len(t, d.backups(), 2, "restore keeps what it replaces")
	}
	assert.NotContains(t, d.said.String(), "\x1b")
	d.waitForHub()
}

func TestFlashWritesNothingWithoutABackupAndAYes(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		answer, fault, says string
		backups             int
	}{
		{"no\n", "", "was not yes", 1},
		{"\n", "", "was not yes", 1},
		{"", "", "was not yes", 1},
		{"yes\n", "noise", "could not be verified", 0},
		{"yes\n", "late reads", "the backup stopped at 0xf0000", 0},
		{"yes\n", "verify_flash", "could not be verified", 0},
	} {
		old := d.load(factoryTable, c.answer)
		d.put("fault", []byte(c.fault))
		err := d.flash(t.Context())
		require.ErrorContains(t, err, c.says)
		require.ErrorContains(t, err, "Nothing was written")
		d.requireFlash(old)
		assert.Len(t, d.backups(), c.backups)
		assert.Equal(t, "read_mac watchdog_reset", d.calls()[len(d.calls())-1], "the old firmware runs again")
	}

	cardputer := append(d.load(ourTable, "yes\n"), blank(7<<20)...)
	d.put("flash", cardputer)
	require.ErrorContains(t, d.flash(t.Context()), "use agent-dial-cardputer.bin")
	d.requireFlash(cardputer)

	d.put("fault", []byte("old"))
	require.ErrorContains(t, d.flash(t.Context()), "not esptool 4.9 or later")

	d.put("fault", []byte("flash_id"))
	require.ErrorContains(t, d.flash(t.Context()), "download mode")
	d.waitForHub()
}

func TestFlashTakesAnotherVersionsTableToOursWithItsData(t *testing.T) {
	d := newDesk(t)
	old := d.load(olderTable, "")
	require.NoError(t, d.flash(t.Context()), "%s", d.said)
	got := d.get("flash")
	assert.Equal(t, ourTable, image.ParseTable(got[image.TableOffset:]))
	assert.True(t, bytes.HasPrefix(got[0x10000:], makeApp("stopwatch")))
	for _, kept := range []image.Partition{ourTable.NVS(), ourTable.Files()} {
		assert.True(t, bytes.Equal(old[kept.Offset:kept.End()], got[kept.Offset:kept.End()]), "%v", kept)
	}
}

func TestABackupGoesOnInSmallerPieces(t *testing.T) {
	d := newDesk(t)
	old := d.load(factoryTable, "yes\n")
	d.put("fault", []byte("long reads"))
	require.NoError(t, d.flash(t.Context()), "%s", d.said)
	assert.Contains(t, d.said.String(), "The read at 0x0 broke off. Trying again.\nRead 0.5 of 1 MB.\nRead 1.0 of 1 MB.")
	saved, err := os.ReadFile(d.backups()[0])
	require.NoError(t, err)
	assert.True(t, bytes.Equal(old, saved))
}

func TestADamagedImageNeverReachesEsptool(t *testing.T) {
	d := newDesk(t)
	d.load(ourTable, "yes\n")
	d.put("image.bin", makeImage("stopwatch")[:0x10100])
	require.ErrorContains(t, d.flash(t.Context()), "image.bin cannot be flashed: the app's checksum is wrong")
	assert.Empty(t, d.get("calls"))
}

func TestAFlashThatWasCutShortIsDoneWholeAgain(t *testing.T) {
	d := newDesk(t)
	old := d.load(factoryTable, "yes\n")
	d.put("fault", []byte("0x10000.bin"))
	err := d.flash(t.Context())
	require.Len(t, d.backups(), 1)
	first := d.backups()[0]
	require.ErrorContains(t, err, "agent-dial restore "+first)

	d.put("fault", nil)
	d.In = strings.NewReader("yes\n")
	require.NoError(t, d.flash(t.Context()))
	assert.NotContains(t, d.said.String(), "app alone")
	kept, err := os.ReadFile(first)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(old, kept), "the first backup is untouched")
}

func TestCtrlCAtTheQuestionRestartsTheBoardAndTheHub(t *testing.T) {
	d := newDesk(t)
	old := d.load(factoryTable, "")
	keyboard, typing := io.Pipe()
	defer typing.Close()
	d.In = keyboard
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = typing.Write([]byte("ye")) // This returns when the question has been asked.
		interrupt()
	}()
	require.ErrorContains(t, d.flash(ctx), "Nothing was written")
	d.requireFlash(old)
	assert.Contains(t, d.calls(), "read_mac watchdog_reset")
	d.waitForHub()
}

func TestFlashSaysWhenTheNewFirmwareStaysSilent(t *testing.T) {
	h, _ := newHost(t)
	h.Timeout = 50 * time.Millisecond
	board, terminal, err := pty.Open()
	require.NoError(t, err)
	defer board.Close()
	defer terminal.Close()
	require.ErrorContains(t, h.awaitFirmware(t.Context(), usb.Port{Name: terminal.Name()}), "has not greeted")
}

func TestRestoreRefusesWhatIsNoBackupOfThisBoard(t *testing.T) {
	d := newDesk(t)
	old := d.load(ourTable, "yes\n")
	for says, file := range map[string]struct {
		name string
		size int
	}{
		"is damaged":               {"flash-2027-01-01-120000-" + checksum(old) + ".bin", flashBytes},
		"no copy of a whole flash": {"agent-dial.bin", flashBytes + 16},
		"of another board":         {"other.bin", 2 * flashBytes},
	} {
		d.put(file.name, blank(file.size))
		require.ErrorContains(t, d.Restore(t.Context(), filepath.Join(d.folder, file.name)), says)
		d.requireFlash(old)
	}
	require.ErrorContains(t, d.Restore(t.Context(), "absent.bin"), d.Home.Path("backups"))
}

func TestErrorsSayWhatIsMissing(t *testing.T) {
	h, _ := newHost(t)
	_, err := h.Find()
	require.ErrorContains(t, err, "plug one in")
	h.List = func() ([]usb.Port, error) { return []usb.Port{{Name: "one"}, {Name: "two"}}, nil }
	_, err = h.Find()
	require.ErrorContains(t, err, "(one, two); name one in AGENT_DIAL_PORT")
	t.Setenv("PATH", t.TempDir())
	_, err = findEsptool(t.Context())
	require.ErrorContains(t, err, "pip install --upgrade esptool")
}

func TestABoardIsFoundAgainUnderANewName(t *testing.T) {
	h, _ := newHost(t)
	h.List = func() ([]usb.Port, error) {
		return []usb.Port{{Name: "old", Serial: "B"}, {Name: "new", Serial: "A"}}, nil
	}
	assert.Equal(t, "new", h.FindAgain(usb.Port{Name: "old", Serial: "A"}))
}

func TestThePauseLastsAsLongAsTheWork(t *testing.T) {
	h, _ := newHost(t)
	h.Lease = 60 * time.Millisecond
	require.NoError(t, h.WithoutHub(t.Context(), func() error {
		first := h.Home.PausedUntil()
		assert.Eventually(t, func() bool { return h.Home.PausedUntil().After(first.Add(h.Lease)) }, dialtest.Patience, time.Millisecond)
		return nil
	}))
	assert.False(t, h.Home.PausedUntil().After(time.Now()))

	usersOwn := time.Now().Add(time.Hour)
	require.NoError(t, h.Home.Pause(usersOwn))
	require.NoError(t, h.WithoutHub(t.Context(), func() error { return nil }))
	assert.True(t, usersOwn.Equal(h.Home.PausedUntil()))
}
