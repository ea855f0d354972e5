package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol/link"
)

func (w *workshop) flash(ctx context.Context) error {
	board, err := w.findBoard()
	if err != nil {
		return err
	}
	dir, err := w.build(w.root, w.board)
	if err != nil {
		return err
	}
	built, err := readFirmware(dir)
	if err != nil {
		return err
	}
	tool, err := w.findEsptool(board.Name)
	if err != nil {
		return err
	}
	return w.withBoard(ctx, board, func() error {
		w.say("Reading the partition table of the board on %s.", board.Name)
		data, err := tool.readTable(ctx, built.table.offset)
		if err != nil {
			return err
		}
		if present := parseTable(data); slices.Equal(present, built.partitions) {
			w.say("It has Agent Dial's table. Writing the app alone; settings, pairings, calibration and files stay.")
			err = tool.write(ctx, runFirmware, built.otadata, built.app)
		} else {
			err = w.replaceFirmware(ctx, tool, present, built)
		}
		if err != nil {
			return err
		}
		return w.awaitFirmware(ctx, board)
	})
}

// replaceFirmware puts the dial on a board that holds something else.
func (w *workshop) replaceFirmware(ctx context.Context, tool esptool, present table, built firmware) error {
	w.say("It has another partition table, so all of its flash is backed up first.")
	saved, err := w.backUp(ctx, tool)
	if err != nil {
		return tool.leave(ctx, err)
	}
	if needed := built.partitions[len(built.partitions)-1].end(); saved.size < needed {
		return tool.leave(ctx, fmt.Errorf("this board has %d MB of flash, which is too little for a %s", saved.size>>20, w.board))
	}
	from := w.sayWhatGoes(present, built.partitions)
	if err := w.confirm(ctx, "Erase it and install Agent Dial?"); err != nil {
		return tool.leave(ctx, err)
	}

	// The table is written last, so a flash that is cut short is not later taken for a whole one.
	err = tool.run(ctx, stayInLoader, "erase_region", hex(from), hex(saved.size-from))
	if err == nil {
		err = tool.write(ctx, stayInLoader, built.bootloader, built.otadata, built.app)
	}
	if err == nil {
		err = tool.write(ctx, runFirmware, built.table)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe board is partly written. Flash it again, or go back with: %s", err, saved.restoreCommand())
	}
	w.say("To go back to what it held: %s", saved.restoreCommand())
	return nil
}

// sayWhatGoes lists what a new table costs, and returns the offset from which to erase. Our first partition is NVS, and
// one that already lies exactly there is kept.
func (w *workshop) sayWhatGoes(present, ours table) (eraseFrom int) {
	nvs := ours[0]
	eraseFrom = int(nvs.Offset)
	w.say("")
	w.say("  erased  the bootloader and the partition table")
	for _, p := range present {
		if p.isNVS() && p.Offset == nvs.Offset && p.Size == nvs.Size {
			eraseFrom = nvs.end()
			w.say("  kept    %v, with any touch calibration and Wi-Fi network", p)
		} else {
			w.say("  erased  %v", p)
		}
	}
	w.say("  erased  all other space")
	w.say("")
	return eraseFrom
}

const reopenAfter = 250 * time.Millisecond

// awaitFirmware waits for a greeting. The port may vanish and come back while the board restarts.
func (w *workshop) awaitFirmware(ctx context.Context, board usb.Port) error {
	w.say("Waiting for the new firmware. If you started download mode by hand, restart the board now.")
	starting, stop := context.WithTimeout(ctx, w.timeout)
	defer stop()
	for {
		err := w.withDial(starting, w.findAgain(board), func(d *dial) error {
			hello, err := d.greet()
			if err == nil {
				w.say("Agent Dial %s is running on %s.", link.Name.Cut(hello.Firmware), link.Name.Cut(hello.Hardware))
			}
			return err
		})
		if err == nil {
			return nil
		}
		if sleep(starting, reopenAfter) != nil {
			return fmt.Errorf("the firmware was written, but has not greeted (%w)\n"+
				"Run `go tool mage monitor` and restart the board to see how far it gets", err)
		}
	}
}
