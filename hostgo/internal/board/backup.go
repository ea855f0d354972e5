package board

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"agentdial/hostgo/internal/board/image"
	"agentdial/hostgo/internal/daemon/usb"
)

// A backup is a board's whole flash. Its name ends in the start of its SHA-256, so that damage shows without a second
// file.
const backupName = `^flash-[\d-]+-([0-9a-f]{12})\.bin$`

func checksum(data []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(data)) }

func restoreCommand(backup string) string {
	quoted, _ := syntax.Quote(backup, syntax.LangBash) // Only a zero byte cannot be quoted.
	return "agent-dial restore " + quoted
}

// A long read over USB often breaks off, so flash is read in pieces. One that fails is tried again at half the size.
const (
	pieceBytes = 1 << 20
	readTries  = 5
)

func (h *Host) readAll(ctx context.Context, tool esptool, size int) ([]byte, error) {
	data := make([]byte, 0, size)
	for failures := 0; len(data) < size; {
		piece, err := tool.read(ctx, len(data), min(pieceBytes>>failures, pieceBytes-len(data)%pieceBytes))
		if err == nil {
			data, failures = append(data, piece...), 0
			h.Say("Read %.1f of %d MB.", float64(len(data))/(1<<20), size>>20)
			continue
		}
		if failures++; failures == readTries || ctx.Err() != nil {
			return nil, fmt.Errorf("the backup stopped at %s; try another cable or USB port: %w", hex(len(data)), err)
		}
		h.Say("The read at %s broke off. Trying again.", hex(len(data)))
	}
	return data, nil
}

// backUp copies the whole flash into the hub's folder, where only the user can read the passwords that it may hold.
// The file gets its name once the chip has confirmed it and it is on the disk.
func (h *Host) backUp(ctx context.Context, tool esptool, size int) (file string, err error) {
	dir := h.Home.Path("backups")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	partial, err := os.CreateTemp(dir, "partial-*")
	if err != nil {
		return "", err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()

	h.Say("Reading the flash, which takes about three minutes for 16 MB.")
	data, err := h.readAll(ctx, tool, size)
	if err != nil {
		return "", err
	}
	_, err = partial.Write(data)
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return "", err
	}
	if _, err := tool.quietly(ctx, stayInLoader, "verify_flash", "0x0", partial.Name()); err != nil {
		return "", fmt.Errorf("the backup could not be verified; try another cable or USB port: %w", err)
	}
	file = filepath.Join(dir, fmt.Sprintf("flash-%s-%s.bin", time.Now().Format("2006-01-02-150405"), checksum(data)))
	if err := os.Rename(partial.Name(), file); err != nil {
		return "", err
	}
	h.Say("Saved and verified: %s", file)
	return file, nil
}

func (h *Host) readBackup(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%w\nBackups are kept in %s", err, h.Home.Path("backups"))
	}
	if name := regexp.MustCompile(backupName).FindStringSubmatch(filepath.Base(file)); name != nil && name[1] != checksum(data) {
		return nil, fmt.Errorf("%s is damaged: it no longer has the checksum in its name", file)
	}
	if size := len(data); size < 1<<20 || size&(size-1) != 0 {
		return nil, fmt.Errorf("%s has %d bytes, so it is no copy of a whole flash, such as one of 8 or 16 MB", file, size)
	}
	return data, nil
}

// Restore writes a backup to the attached board, after backing up what that holds now and asking.
func (h *Host) Restore(ctx context.Context, file string) error {
	wanted, err := h.readBackup(file)
	if err != nil {
		return err
	}
	return h.withEsptool(ctx, func(tool esptool, _ usb.Port, found chip) error {
		if found.flashBytes != len(wanted) {
			return tool.leave(ctx, fmt.Errorf("the backup has %d MB and this board %d MB, so it is of another board", len(wanted)>>20, found.flashBytes>>20))
		}
		h.Say("What it holds now is backed up first.")
		saved, err := h.backUp(ctx, tool, found.flashBytes)
		if err == nil {
			err = h.confirm(ctx, "Replace all of its flash with "+file+"?")
		}
		if err != nil {
			return tool.leave(ctx, err)
		}
		if err := tool.write(ctx, runFirmware, image.Part{Data: wanted}); err != nil {
			return fmt.Errorf("%w\nThe board is partly written. Try again with: %s", err, restoreCommand(file))
		}
		h.Say("Restored. To undo that: %s", restoreCommand(saved))
		return nil
	})
}

// confirm takes anything but a yes for a no, the end of the input included.
func (h *Host) confirm(ctx context.Context, question string) error {
	fmt.Fprintf(h.Out, "%s Type yes to go on: ", question)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(h.In).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		if answer == "yes" || answer == "y" {
			return nil
		}
	case <-ctx.Done():
	}
	h.Say("")
	return errors.New("stopped, since the answer was not yes")
}
