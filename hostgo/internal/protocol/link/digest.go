package link

import (
	"hash/crc32"
	"slices"

	"agentdial/hostgo/internal/protocol"
)

// Digest returns one session's share of the digest, which is the sum of all shares. requestID is that of the open
// Header, or empty.
func Digest(agent Agent, state AgentState, requestID string) uint32 {
	caps := 'A'
	for bit, name := range protocol.Capabilities {
		if slices.Contains(agent.Caps, name) {
			caps += 1 << bit
		}
	}
	working, activity := "0", ""
	if state.Working {
		working, activity = "1", state.Text
	}
	var data []byte
	for _, field := range []string{agent.ID, agent.Name, agent.Harness, string(caps), working, activity, state.Recap, requestID} {
		data = append(append(data, field...), 0)
	}
	return crc32.ChecksumIEEE(data)
}

// RowDigest returns a done row's share of a Pong's Done.
func RowDigest(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

// Revs returns one session's share of a Pong's Revs. waiting is nil unless that is what the dial was last sent.
func Revs(agent Agent, state AgentState, waiting *Waiting) uint32 {
	sum := agent.Rev
	if !state.Working {
		sum += crc32.ChecksumIEEE([]byte(state.Outcome))
	}
	if waiting != nil {
		sum += crc32.ChecksumIEEE([]byte(waiting.Text + "\x00"))
	}
	return sum
}
