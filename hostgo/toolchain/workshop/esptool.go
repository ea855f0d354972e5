package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// esptool runs Espressif's tool on one board. Commands are spelled with underscores, which versions 4 and 5 both take.
type esptool struct {
	program, port string
	out           io.Writer
}

// Every supported board has this chip, and esptool refuses any other.
const chip = "esp32s3"

// What the board does after a command. Its firmware must not run between a backup and the check of that backup.
const (
	stayInLoader = "no_reset"
	runFirmware  = "hard_reset"
)

func (w *workshop) findEsptool(port string) (esptool, error) {
	for _, name := range []string{"esptool", "esptool.py"} {
		if program, err := exec.LookPath(name); err == nil {
			return esptool{program, port, w.out}, nil
		}
	}
	return esptool{}, errors.New("esptool is not on PATH; source ESP-IDF's export.sh, or run `pip install esptool`")
}

func (e esptool) run(ctx context.Context, after string, args ...string) error {
	options := []string{"--chip", chip, "--port", e.port, "--before", "default_reset", "--after", after}
	command := exec.CommandContext(ctx, e.program, append(options, args...)...)
	command.Stdout, command.Stderr = e.out, e.out
	if err := command.Run(); err != nil {
		return fmt.Errorf("esptool %s failed: %w", args[0], err)
	}
	return nil
}

func hex(number int) string { return fmt.Sprintf("%#x", number) }

func (e esptool) readTable(ctx context.Context, offset int) ([]byte, error) {
	dir, err := os.MkdirTemp("", "table")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "table.bin")
	if err := e.run(ctx, stayInLoader, "read_flash", hex(offset), hex(tableBytes), file); err != nil {
		return nil, fmt.Errorf("%w\nIf it could not connect, start the board in download mode, as docs/flashing.md describes", err)
	}
	return os.ReadFile(file)
}

// write has esptool write files, each of which it then compares with the flash.
func (e esptool) write(ctx context.Context, after string, parts ...part) error {
	args := []string{"write_flash"}
	for _, part := range parts {
		args = append(args, hex(part.offset), part.file)
	}
	return e.run(ctx, after, args...)
}

// leave starts the board's firmware again, even after Ctrl-C, and returns the reason why nothing was written.
func (e esptool) leave(ctx context.Context, reason error) error {
	if err := e.run(context.WithoutCancel(ctx), runFirmware, "read_mac"); err != nil {
		return fmt.Errorf("%w\nNothing was written. Restart the board by hand", reason)
	}
	return fmt.Errorf("%w\nNothing was written", reason)
}
