package main

import (
	"context"
	"io"
	"regexp"
	"time"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sys/redact"
)

// monitor prints a board's logs until Ctrl-C, and follows it through restarts. It sends nothing.
func (w *workshop) monitor(ctx context.Context) error {
	port, err := w.Find()
	if err != nil {
		return err
	}
	return w.WithBoard(ctx, port, func() error {
		w.Say("Watching %s until Ctrl-C. Restart the board to see it boot.", port.Name)
		for {
			if stream, err := usb.Open(w.FindAgain(port)); err == nil {
				stop := context.AfterFunc(ctx, func() { _ = stream.Close() })
				w.printLogs(stream)
				if stop() {
					_ = stream.Close()
					w.printLine("The board has gone; waiting for it.")
				}
			}
			if board.Sleep(ctx, board.ReopenAfter) != nil {
				return nil
			}
		}
	})
}

// printLogs prints log frames, the plain text between frames, and each greeting that differs from the last. Other
// frames may hold a person's words, and are left out.
func (w *workshop) printLogs(stream io.Reader) {
	var plain []byte
	endPlain := func() {
		w.printLine(string(plain))
		plain = plain[:0]
	}
	defer endPlain()
	decoder := frame.Decoder{Stray: func(b byte) {
		if plain = append(plain, b); b == '\n' || len(plain) == limits.LogLineBytes {
			endPlain()
		}
	}}
	var greeted string
	buffer := make([]byte, 1) // A byte at a time keeps text and frames in their order.
	for {
		if _, err := io.ReadFull(stream, buffer); err != nil {
			decoder.Abandon()
			return
		}
		for _, f := range decoder.Feed(buffer) {
			endPlain()
			m, _ := link.FromDial.Decode(f.Payload)
			if f.Type == frame.Log {
				w.printLine(string(f.Payload))
			} else if hello, ok := m.(link.Greeting); ok && string(f.Payload) != greeted {
				greeted = string(f.Payload)
				w.printLine("hello: firmware " + hello.Firmware + " on " + hello.Hardware + ", " + hello.MAC)
			}
		}
	}
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// printLine lets nothing through that a terminal would obey.
func (w *workshop) printLine(text string) {
	room := protocol.Field{Chars: limits.LogLineBytes, Bytes: limits.LogLineBytes}
	if line := room.Cut(redact.Text(colour.ReplaceAllString(text, ""))); line != "" {
		w.Say("%s  %s", time.Now().Format("15:04:05.000"), line)
	}
}
