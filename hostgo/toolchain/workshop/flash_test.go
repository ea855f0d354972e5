//go:build unix && cgo

package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestFlashWritesTheAppAloneOverOurTable(t *testing.T) {
	d := newDesk(t)
	want := d.load(ourTable, "")
	require.NoError(t, d.flash(t.Context()), "%s", d.said)

	copy(want[0xE000:], blank(0x3000)) // Old otadata could have started the other slot.
	copy(want[0x10000:], "our app")
	d.requireFlash(want)
	assert.Equal(t, []string{"read_flash no_reset", "write_flash hard_reset"}, d.calls())
	assert.Empty(t, d.backups())
	assert.Contains(t, d.said.String(), "is running on virtual")
	d.waitForHub()
}

func TestFlashBacksUpOtherFirmwareAndRestoreBringsItBack(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		table    table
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
		copy(want, "our bootloader")
		copy(want[sector:0x8000], old[sector:]) // Nothing reads the space after the bootloader.
		copy(want[0x8000:], encodeTable(ourTable))
		copy(want[0x10000:], "our app")
		if c.keepsNVS {
			copy(want[0x9000:0xE000], old[0x9000:])
		}
		d.requireFlash(want)

		require.Len(t, d.backups(), 1)
		saved := d.backups()[0]
		assert.Contains(t, d.said.String(), "go tool mage restore "+saved)
		info, err := os.Stat(saved)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode(), "it may hold passwords")

		d.in = strings.NewReader("y\n")
		require.NoError(t, d.restore(t.Context(), saved))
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
		{"yes\n", "verify_flash", "could not be verified", 0},
	} {
		old := d.load(factoryTable, c.answer)
		d.put("fault", []byte(c.fault))
		err := d.flash(t.Context())
		require.ErrorContains(t, err, c.says)
		require.ErrorContains(t, err, "Nothing was written")
		d.requireFlash(old)
		assert.Len(t, d.backups(), c.backups)
		assert.Equal(t, "read_mac hard_reset", d.calls()[len(d.calls())-1], "the old firmware runs again")
	}

	small := d.load(factoryTable, "yes\n")[:flashBytes/2]
	d.put("flash", small)
	require.ErrorContains(t, d.flash(t.Context()), "too little for a stopwatch")
	d.requireFlash(small)

	d.put("fault", []byte("read_flash"))
	require.ErrorContains(t, d.flash(t.Context()), "download mode")
	d.waitForHub()
}

func TestAFlashThatWasCutShortIsDoneWholeAgain(t *testing.T) {
	d := newDesk(t)
	old := d.load(factoryTable, "yes\n")
	d.put("fault", []byte("app.bin"))
	err := d.flash(t.Context())
	require.Len(t, d.backups(), 1)
	first := d.backups()[0]
	require.ErrorContains(t, err, "go tool mage restore "+first)

	d.put("fault", nil)
	d.in = strings.NewReader("yes\n")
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
	d.in = keyboard
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = typing.Write([]byte("ye")) // This returns when the question has been asked.
		interrupt()
	}()
	require.ErrorContains(t, d.flash(ctx), "Nothing was written")
	d.requireFlash(old)
	assert.Contains(t, d.calls(), "read_mac hard_reset")
	d.waitForHub()
}

func TestFlashSaysWhenTheNewFirmwareStaysSilent(t *testing.T) {
	w, _ := newWorkshop(t)
	w.timeout = 50 * time.Millisecond
	_, port := newSilentBoard(t)
	require.ErrorContains(t, w.awaitFirmware(t.Context(), usb.Port{Name: port}), "has not greeted")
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
		require.ErrorContains(t, d.restore(t.Context(), filepath.Join(d.folder, file.name)), says)
		d.requireFlash(old)
	}
	require.ErrorContains(t, d.restore(t.Context(), "absent.bin"), d.home.Path("backups"))
}

func TestErrorsSayWhatIsMissing(t *testing.T) {
	w, _ := newWorkshop(t)
	require.ErrorContains(t, w.flash(t.Context()), "plug one in")
	w.list = func() ([]usb.Port, error) { return []usb.Port{{Name: "one"}, {Name: "two"}}, nil }
	require.ErrorContains(t, w.flash(t.Context()), "(one, two); name one in AGENT_DIAL_PORT")
	w.port = "one"
	require.ErrorContains(t, w.flash(t.Context()), "install ESP-IDF")
	t.Setenv("PATH", t.TempDir())
	_, err := w.findEsptool("one")
	require.ErrorContains(t, err, "pip install esptool")
}

func TestABoardIsFoundAgainUnderANewName(t *testing.T) {
	w, _ := newWorkshop(t)
	w.list = func() ([]usb.Port, error) {
		return []usb.Port{{Name: "old", Serial: "B"}, {Name: "new", Serial: "A"}}, nil
	}
	assert.Equal(t, "new", w.findAgain(usb.Port{Name: "old", Serial: "A"}))
}

func TestThePauseLastsAsLongAsTheWork(t *testing.T) {
	w, _ := newWorkshop(t)
	w.lease = 60 * time.Millisecond
	require.NoError(t, w.withoutHub(t.Context(), func() error {
		first := w.home.PausedUntil()
		assert.Eventually(t, func() bool { return w.home.PausedUntil().After(first.Add(w.lease)) }, dialtest.Patience, time.Millisecond)
		return nil
	}))
	assert.False(t, w.home.PausedUntil().After(time.Now()))

	usersOwn := time.Now().Add(time.Hour)
	require.NoError(t, w.home.Pause(usersOwn))
	require.NoError(t, w.withoutHub(t.Context(), func() error { return nil }))
	assert.True(t, usersOwn.Equal(w.home.PausedUntil()))
}
