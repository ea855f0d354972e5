package board

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/board/image"
	"agentdial/hostgo/internal/daemon/usb"
)

// esptool runs Espressif's tool on one board. Commands are spelled with underscores, which versions 4 and 5 both take.
type esptool struct {
	program, port string
	scratch       string // a private folder, since what is read may hold passwords
	out           io.Writer
}

// What the board does after a command. Its firmware must not run between a backup and the check of that backup.
// A hard_reset would leave the chip in download mode if that was started with a button.
const (
	stayInLoader = "no_reset"
	runFirmware  = "watchdog_reset"
)

const getEsptool = "run `pip install --upgrade esptool`, or source ESP-IDF's export.sh"

// findEsptool wants version 4.9, the first with watchdog_reset.
func findEsptool(ctx context.Context) (string, error) {
	for _, name := range []string{"esptool", "esptool.py"} {
		if program, err := exec.LookPath(name); err == nil {
			if banner, _ := exec.CommandContext(ctx, program, "version").Output(); !isRecent(string(banner)) {
				return "", fmt.Errorf("%s is not esptool 4.9 or later; %s", program, getEsptool)
			}
			return program, nil
		}
	}
	return "", errors.New("esptool is not on PATH; " + getEsptool)
}

func isRecent(banner string) bool {
	var major, minor int
	_, err := fmt.Sscanf(regexp.MustCompile(`\d+\.\d+`).FindString(banner), "%d.%d", &major, &minor)
	return err == nil && (major > 4 || major == 4 && minor >= 9)
}

// A chip is what esptool can tell of a board.
type chip struct {
	flashBytes int
	psram      bool // in the chip's package
}

// withEsptool has the attached board to itself, in download mode, while it does some work.
func (h *Host) withEsptool(ctx context.Context, work func(esptool, usb.Port, chip) error) error {
	board, err := h.Find()
	if err != nil {
		return err
	}
	tool := esptool{port: board.Name, out: h.Out}
	if tool.program, err = findEsptool(ctx); err != nil {
		return err
	}
	if tool.scratch, err = os.MkdirTemp("", "agent-dial-flash"); err != nil {
		return err
	}
	defer os.RemoveAll(tool.scratch)
	return h.WithBoard(ctx, board, func() error {
		h.Say("Connecting to the board on %s.", board.Name)
		said, err := tool.quietly(ctx, stayInLoader, "flash_id")
		if err != nil {
			return fmt.Errorf("%w\nIf it could not connect, start the board in download mode, as docs/flashing.md describes", err)
		}
		size := regexp.MustCompile(`Detected flash size: (\d+)MB`).FindStringSubmatch(said)
		if size == nil {
			return tool.leave(ctx, errors.New("esptool could not tell the size of the board's flash"))
		}
		megabytes, _ := strconv.Atoi(size[1]) // It is all digits.
		return work(tool, board, chip{megabytes << 20, strings.Contains(said, "Embedded PSRAM")})
	})
}

// Every supported board has an ESP32-S3, and esptool refuses any other chip.
func (e esptool) run(ctx context.Context, after string, args ...string) error {
	options := []string{"--chip", "esp32s3", "--port", e.port, "--before", "default_reset", "--after", after}
	command := exec.CommandContext(ctx, e.program, append(options, args...)...)
	command.Stdout, command.Stderr = e.out, e.out
	if err := command.Run(); err != nil {
		return fmt.Errorf("esptool %s failed: %w", args[0], err)
	}
	return nil
}

// quietly is run, but returns the output, and shows its last lines only in an error.
func (e esptool) quietly(ctx context.Context, after string, args ...string) (string, error) {
	var said strings.Builder
	e.out = &said
	if err := e.run(ctx, after, args...); err != nil {
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		return "", fmt.Errorf("%w\n%s", err, strings.Join(lines[max(len(lines)-3, 0):], "\n"))
	}
	return said.String(), nil
}

func hex(number int) string { return fmt.Sprintf("%#x", number) }

func (e esptool) read(ctx context.Context, offset, size int) ([]byte, error) {
	file := filepath.Join(e.scratch, "read.bin")
	if _, err := e.quietly(ctx, stayInLoader, "read_flash", hex(offset), hex(size), file); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err == nil && len(data) != size {
		err = fmt.Errorf("esptool read %d of %d bytes", len(data), size)
	}
	return data, err
}

// write has esptool write parts, each of which it then compares with the flash.
func (e esptool) write(ctx context.Context, after string, parts ...image.Part) error {
	args := []string{"write_flash"}
	for _, part := range parts {
		file := filepath.Join(e.scratch, hex(part.Offset)+".bin")
		if err := os.WriteFile(file, part.Data, 0o600); err != nil {
			return err
		}
		args = append(args, hex(part.Offset), file)
	}
	return e.run(ctx, after, args...)
}

// leave starts the board's firmware again, even after Ctrl-C, and returns the reason why nothing was written.
func (e esptool) leave(ctx context.Context, reason error) error {
	if _, err := e.quietly(context.WithoutCancel(ctx), runFirmware, "read_mac"); err != nil {
		return fmt.Errorf("%w\nNothing was written. Restart the board by hand", reason)
	}
	return fmt.Errorf("%w\nNothing was written", reason)
}
