package board

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentdial/hostgo/internal/board/image"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol/link"
)

// knownBoards holds what tells the boards apart, whatever firmware they run.
var knownBoards = map[string]chip{
	"stopwatch": {flashBytes: 16 << 20, psram: true},
	"cardputer": {flashBytes: 8 << 20},
	"sticks3":   {flashBytes: 8 << 20, psram: true},
}

// checkFit refuses a chip that is too small for an image, or that is plainly another of our boards.
func checkFit(firmware image.Image, found chip) error {
	if _, known := knownBoards[firmware.Board]; known {
		for name, other := range knownBoards {
			if other == found && name != firmware.Board {
				return fmt.Errorf("the image is for a %s, but this board has the flash and PSRAM of a %s; use agent-dial-%[2]s.bin",
					firmware.Board, name)
			}
		}
	}
	if found.flashBytes < firmware.Partitions.End() {
		return fmt.Errorf("this board has %d KB of flash, which is too little for a %s", found.flashBytes>>10, firmware.Board)
	}
	return nil
}

// Flash writes an image to the attached board. Other firmware is backed up first, and the person is asked.
func (h *Host) Flash(ctx context.Context, file string) error {
	firmware, err := image.Read(file)
	if err != nil {
		return err
	}
	return h.withEsptool(ctx, func(tool esptool, board usb.Port, found chip) error {
		if err := checkFit(firmware, found); err != nil {
			return tool.leave(ctx, err)
		}
		data, err := tool.read(ctx, image.TableOffset, image.TableBytes)
		if err != nil {
			return tool.leave(ctx, err)
		}
		switch current, ours := image.ParseTable(data), firmware.Partitions; {
		case slices.Equal(current, ours):
			h.Say("It has Agent Dial's table. Writing the app alone; settings, pairings, calibration and files stay.")
			err = tool.write(ctx, runFirmware, firmware.OTAData, firmware.App)
		case current.NVS() == ours.NVS() && current.Files() == ours.Files():
			h.Say("It has another version's table. Writing the new one; settings, pairings, calibration and files stay.")
			err = tool.writeWhole(ctx, firmware)
		default:
			err = h.replaceFirmware(ctx, tool, current, firmware, found)
		}
		if err != nil {
			return err
		}
		return h.awaitFirmware(ctx, board)
	})
}

// writeWhole writes the table last, so a flash that is cut short is not later taken for a whole one.
func (e esptool) writeWhole(ctx context.Context, firmware image.Image) error {
	if err := e.write(ctx, stayInLoader, firmware.Bootloader, firmware.OTAData, firmware.App); err != nil {
		return err
	}
	return e.write(ctx, runFirmware, firmware.Table)
}

// replaceFirmware puts the dial on a board that holds something else.
func (h *Host) replaceFirmware(ctx context.Context, tool esptool, current image.Table, firmware image.Image, found chip) error {
	h.Say("It has another partition table, so all of its flash is backed up first.")
	saved, err := h.backUp(ctx, tool, found.flashBytes)
	if err != nil {
		return tool.leave(ctx, err)
	}
	from := h.sayWhatGoes(current, firmware.Partitions.NVS())
	if err := h.confirm(ctx, "Erase it and install Agent Dial?"); err != nil {
		return tool.leave(ctx, err)
	}
	err = tool.run(ctx, stayInLoader, "erase_region", hex(from), hex(found.flashBytes-from))
	if err == nil {
		err = tool.writeWhole(ctx, firmware)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe board is partly written. Flash it again, or go back with: %s", err, restoreCommand(saved))
	}
	h.Say("To go back to what it held: %s", restoreCommand(saved))
	return nil
}

// sayWhatGoes lists what a new table costs, and returns the offset from which to erase. Our first partition is NVS, and
// one that already lies exactly there is kept.
func (h *Host) sayWhatGoes(current image.Table, nvs image.Partition) (eraseFrom int) {
	eraseFrom = int(nvs.Offset)
	h.Say("")
	h.Say("  erased  the bootloader and the partition table")
	for _, p := range current {
		if p == current.NVS() && p.Offset == nvs.Offset && p.Size == nvs.Size {
			eraseFrom = nvs.End()
			h.Say("  kept    %v, with any touch calibration and Wi-Fi network", p)
		} else {
			h.Say("  erased  %v", p)
		}
	}
	h.Say("  erased  all other space")
	h.Say("")
	return eraseFrom
}

// ReopenAfter is how long to wait before trying a port that has gone.
const ReopenAfter = 250 * time.Millisecond

// awaitFirmware waits for a greeting. The port may vanish and come back while the board restarts.
func (h *Host) awaitFirmware(ctx context.Context, board usb.Port) error {
	h.Say("Waiting for the new firmware.")
	starting, stop := context.WithTimeout(ctx, h.Timeout)
	defer stop()
	for {
		err := h.Connect(starting, h.FindAgain(board), func(c *Conn) error {
			hello, err := c.Greet()
			if err == nil {
				h.Say("Agent Dial %s is running on %s. Settings > Self-test checks its parts.", link.Name.Cut(hello.Firmware), link.Name.Cut(hello.Hardware))
			}
			return err
		})
		if err == nil {
			return nil
		}
		if Sleep(starting, ReopenAfter) != nil {
			return fmt.Errorf("the firmware was written, but has not greeted (%w)\n"+
				"Switch the board off and on, then run `agent-dial doctor --board`", err)
		}
	}
}
