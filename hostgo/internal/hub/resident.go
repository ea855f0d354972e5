package hub

import (
	"cmp"
	"fmt"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// RecordResident notes the answer to a card of a dial's resident agent, which never passes through the hub.
func (h *Hub) RecordResident(serial uint32, at time.Time, request string, decision protocol.Decision, by string) {
	h.env.Record(home.Decision{
		ID: fmt.Sprintf("claw-%d", serial), At: at, SessionID: protocol.ClawSession, Session: "claw",
		Request: forRecord(request), Answer: cmp.Or(decision.Label(), "Answered"), Dial: by, Delivery: home.DeliveryReceived,
	})
}
