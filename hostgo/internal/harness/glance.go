package harness

import (
	"os"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/redact"
)

// Discreet reports whether the person asked, with AGENT_DIAL_DETAIL=0, that tiles and rows tell nothing of the work.
func Discreet() bool { return os.Getenv("AGENT_DIAL_DETAIL") == "0" }

// Glance returns text as one redacted line for a tile. It returns the fallback instead if the text is
// blank or the person is Discreet.
func Glance(text, fallback string) string {
	line := strings.Join(strings.Fields(redact.Text(protocol.Prefix(text, limits.ExcerptBytes))), " ")
	if line == "" || Discreet() {
		return fallback
	}
	return line
}

// unlessDiscreet returns text that tells of the work, or nothing if the person is Discreet.
func unlessDiscreet(text string) string {
	if Discreet() {
		return ""
	}
	return text
}
