//go:build cgo

package main

import (
	"fmt"
	"time"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sim/svg"
	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/gallery"
)

const sheetHead = `<!doctype html><meta charset="utf-8"><title>Agent Dial's screens</title><style>
body { display: flex; flex-wrap: wrap; background: #16161c; color: #eaeaf0; font: 16px/2 sans-serif; text-align: center }
img { display: block; width: 468px; border: 8px solid #4c4c4c; border-radius: 50% }
.compact img { width: 480px; border-radius: 8px }
figure { margin: 8px }
</style>
`

// linkedDial returns the firmware in this process, on a clock that costs no waiting.
func linkedDial(shape scene.Board) (*dial, *checker.Firmware) {
	firmware := checker.NewFirmwareOf(shape)
	const tick = 10 * time.Millisecond
	var now time.Duration
	return &dial{&board.Conn{Stream: firmware, Pass: func(length time.Duration) error {
		for end := now + length; now < end; {
			now = min(now+tick, end)
			firmware.SetClock(uint32(now.Milliseconds()))
			_, _ = firmware.Write(nil) // This runs its timers, and cannot fail.
		}
		return nil
	}}}, firmware
}

func drawScenes(shape scene.Board) (files, error) {
	d, firmware := linkedDial(shape)
	made, sheet := files{}, []byte(sheetHead)
	if shape.Compact() {
		sheet = append(sheet, `<body class="compact">`...)
	}
	for _, sample := range gallery.Of(shape) {
		if err := d.show(sample); err != nil {
			return nil, err
		}
		made[sample.Name+".svg"] = []byte(svg.Document(firmware.Scene()))
		sheet = fmt.Appendf(sheet, "<figure><img src=\"%s.svg\" alt=\"\"><figcaption>%[1]s</figcaption></figure>\n", sample.Name)
	}
	made["sheet.html"] = sheet
	return made, nil
}
