package board

import (
	"context"
	"slices"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// Health is what a board says of itself. It holds no address, network name, session or token.
type Health struct {
	Hardware, Firmware string
	Lines              []HealthLine
}

// A HealthLine is one of the AD_ lines of docs/contributing/firmware.md.
type HealthLine struct {
	Topic string // such as HARDWARE
	Text  string
}

// publicTopics are the lines that hold only measurements and the firmware's own words.
var publicTopics = []string{"HARDWARE", "SELFTEST", "BATTERY", "WIFI", "HEAP", "STACK"}

// A board logs its health at the tick after a welcome, and AD_FPS is the last line.
const (
	healthPolls    = 10
	healthInterval = 200 * time.Millisecond
)

// Health greets the attached board as a hub would, and collects what it then logs.
func (h *Host) Health(ctx context.Context) (health Health, err error) {
	board, err := h.Find()
	if err != nil {
		return health, err
	}
	err = h.WithoutHub(ctx, func() error {
		return h.Connect(ctx, board.Name, func(c *Conn) error {
			hello, err := c.Greet()
			if err != nil {
				return err
			}
			c.logs = nil
			_, err = c.Exchange(protocol.Encode(link.Welcome{Proto: limits.Proto, App: link.Product}))
			isLast := func(line string) bool { return strings.HasPrefix(line, "AD_FPS ") }
			for i := 0; err == nil && i < healthPolls && !slices.ContainsFunc(c.logs, isLast); i++ {
				if err = c.Pass(healthInterval); err == nil {
					_, err = c.Exchange()
				}
			}
			health = Health{link.Name.Cut(hello.Hardware), link.Name.Cut(hello.Firmware), publicLines(c.logs)}
			return err
		})
	})
	return health, err
}

func publicLines(logs []string) (lines []HealthLine) {
	room := protocol.Field{Chars: limits.LogLineBytes, Bytes: limits.LogLineBytes}
	for _, log := range logs {
		words := strings.Fields(room.Cut(log))
		words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "ip=") })
		if len(words) < 2 {
			continue
		}
		topic, ours := strings.CutPrefix(words[0], "AD_")
		if line := (HealthLine{topic, strings.Join(words[1:], " ")}); ours && slices.Contains(publicTopics, topic) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
