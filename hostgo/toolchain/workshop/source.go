package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/toolchain"
)

// withFirmware does some work on an attached board, else on the linux build, and says which. With neither it returns
// an error that is [toolchain.ErrNoIDF].
func (w *workshop) withFirmware(ctx context.Context, work func(*dial) error) error {
	port, err := w.Find()
	if errors.Is(err, board.ErrNoBoard) {
		return w.withLinuxBuild(ctx, work)
	}
	if err != nil {
		return err
	}
	return w.WithoutHub(ctx, func() error { return w.visit(ctx, "the board", port.Name, work) })
}

// visit leaves a dial with no session and no hub, so that the hub's own present replaces the made-up one.
func (w *workshop) visit(ctx context.Context, source, port string, work func(*dial) error) error {
	return w.Connect(ctx, port, func(conn *board.Conn) error {
		d := &dial{conn}
		hello, err := d.Greet()
		if err != nil {
			return err
		}
		w.Say("Source: %s on %s (%s, firmware %s).", source, port, link.Name.Cut(hello.Hardware), link.Name.Cut(hello.Firmware))
		defer d.Exchange(board.Diag("reset")) //nolint:errcheck // A dial that misses this gives up on its hub by itself.
		return work(d)
	})
}

func (w *workshop) withLinuxBuild(ctx context.Context, work func(*dial) error) error {
	dir, err := w.build(w.root, toolchain.LinuxBoard)
	if err != nil {
		return fmt.Errorf("no board is attached, and the linux build failed: %w", err)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	command := exec.CommandContext(running, filepath.Join(dir, "agent-dial.elf"))
	// Its settings must not be those of a flash file that the user keeps.
	command.Env = []string{"AGENT_DIAL_BOARD=" + w.boardName}
	command.Stderr = w.Out
	console, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	defer command.Wait() //nolint:errcheck // It is killed.
	defer stop()

	late := time.AfterFunc(w.Timeout, stop)
	for lines := bufio.NewScanner(console); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "/dev/") && late.Stop() {
			go io.Copy(io.Discard, console) //nolint:errcheck // It ends with the process.
			return w.visit(ctx, "the linux build", lines.Text(), work)
		}
	}
	return fmt.Errorf("%s named no pty; run it to see why", command.Path)
}
