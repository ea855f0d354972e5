package main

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
)

// A backup is a file with a board's whole flash, and nothing else.
type backup struct {
	file string
	size int
}

// A backup's name ends in the start of its SHA-256, so that damage shows without a second file.
var backupName = regexp.MustCompile(`^flash-[\d-]+-([0-9a-f]{12})\.bin$`)

func checksum(data []byte) string { return fmt.Sprintf("%.6x", sha256.Sum256(data)) }

func (b backup) restoreCommand() string {
	quoted, _ := syntax.Quote(b.file, syntax.LangBash) // Only a zero byte cannot be quoted.
	return "go tool mage restore " + quoted
}

// backUp copies the whole flash into the hub's folder, where only the user can read the passwords that it may hold.
// The file gets its name once the chip has confirmed it and it is on the disk.
func (w *workshop) backUp(ctx context.Context, tool esptool) (backup, error) {
	dir := w.home.Path("backups")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return backup{}, err
	}
	partial, err := os.CreateTemp(dir, "partial-*")
	if err != nil {
		return backup{}, err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()

	w.say("Reading the flash, which takes about three minutes for 16 MB.")
	if err := tool.run(ctx, stayInLoader, "read_flash", "0x0", "ALL", partial.Name()); err != nil {
		return backup{}, err
	}
	if err := tool.run(ctx, stayInLoader, "verify_flash", "0x0", partial.Name()); err != nil {
		return backup{}, fmt.Errorf("the backup could not be verified; try another cable or USB port: %w", err)
	}
	data, err := os.ReadFile(partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return backup{}, err
	}
	file := filepath.Join(dir, fmt.Sprintf("flash-%s-%s.bin", time.Now().Format("2006-01-02-150405"), checksum(data)))
	if err := os.Rename(partial.Name(), file); err != nil {
		return backup{}, err
	}
	w.say("Saved and verified: %s", file)
	return backup{file, len(data)}, nil
}

func (w *workshop) readBackup(file string) (backup, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return backup{}, fmt.Errorf("%w\nBackups are kept in %s", err, w.home.Path("backups"))
	}
	if name := backupName.FindStringSubmatch(filepath.Base(file)); name != nil && name[1] != checksum(data) {
		return backup{}, fmt.Errorf("%s is damaged: it no longer has the checksum in its name", file)
	}
	if size := len(data); size < 1<<20 || size&(size-1) != 0 {
		return backup{}, fmt.Errorf("%s has %d bytes, so it is no copy of a whole flash, such as one of 8 or 16 MB", file, size)
	}
	file, err = filepath.Abs(file) // Otherwise esptool could take the name for an option.
	return backup{file, len(data)}, err
}

func (w *workshop) restore(ctx context.Context, file string) error {
	wanted, err := w.readBackup(file)
	if err != nil {
		return err
	}
	board, err := w.findBoard()
	if err != nil {
		return err
	}
	tool, err := w.findEsptool(board.Name)
	if err != nil {
		return err
	}
	return w.withBoard(ctx, board, func() error {
		w.say("What the board on %s holds now is backed up first.", board.Name)
		saved, err := w.backUp(ctx, tool)
		if err != nil {
			return tool.leave(ctx, err)
		}
		if saved.size != wanted.size {
			return tool.leave(ctx, fmt.Errorf("the backup has %d MB and this board %d MB, so it is of another board", wanted.size>>20, saved.size>>20))
		}
		if err := w.confirm(ctx, "Replace all of its flash with "+wanted.file+"?"); err != nil {
			return tool.leave(ctx, err)
		}
		if err := tool.write(ctx, runFirmware, part{0, wanted.file}); err != nil {
			return fmt.Errorf("%w\nThe board is partly written. Try again with: %s", err, wanted.restoreCommand())
		}
		w.say("Restored. To undo that: %s", saved.restoreCommand())
		return nil
	})
}

// confirm takes anything but a yes for a no, the end of the input included.
func (w *workshop) confirm(ctx context.Context, question string) error {
	fmt.Fprintf(w.out, "%s Type yes to go on: ", question)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(w.in).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		if answer == "yes" || answer == "y" {
			return nil
		}
	case <-ctx.Done():
	}
	w.say("")
	return errors.New("stopped, since the answer was not yes")
}
