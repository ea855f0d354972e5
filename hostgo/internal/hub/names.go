package hub

import (
	"fmt"

	"agentdial/hostgo/internal/protocol"
)

// Names is a set of names that are in use.
type Names map[string]bool

// Claim returns a name that fits the room, with a number after it if it is in use, and marks the result as in use.
func (n Names) Claim(wanted string, room protocol.Field) string {
	name := room.Cut(wanted)
	for number := 2; n[name]; number++ {
		suffix := fmt.Sprintf(" %d", number)
		name = protocol.Field{Chars: room.Chars - len(suffix), Bytes: room.Bytes - len(suffix)}.Cut(wanted) + suffix
	}
	n[name] = true
	return name
}
