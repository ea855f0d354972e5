package dialview

import (
	"strings"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

const (
	toastLate    = "Already answered at the terminal"
	toastStale   = "Too late: that request had already closed"
	toastGarbled = "That answer did not match the request. Try again."
)

// card is a request as a dial shows it.
type card struct {
	link.Card
	crc     uint32
	preview string
}

func newCard(r *hub.Request) card {
	laidOut := link.TerminalCard(r.Question)
	if r.Takes(protocol.DecideDeny) || r.Takes(protocol.DecidePick) {
		laidOut = link.NewCardOn(r.Question, r.Session.Branch)
	}
	return card{laidOut, laidOut.CRC(), glance(link.Preview, r.Line())}
}

// on returns the card as one dial can show it.
func (c card) on(d *Dial) card {
	if d.greeting.NeedsBasicCards() {
		c.Card = c.Basic()
		c.crc = c.CRC()
	}
	return c
}

// offers reports whether the card has a control for a decision. The request may take more than a dial can show.
func (c card) offers(decision protocol.Decision) bool {
	switch decision {
	case protocol.DecideAllow:
		return c.Allows
	case protocol.DecideAlways:
		return c.Always
	case protocol.DecidePick:
		return c.Kind == protocol.KindAsk
	}
	return c.Kind != protocol.KindTerminal
}

// header announces a session's oldest request. Sending it adds its card.
func (v *View) header(s *tile) link.Header {
	r := s.Requests[0]
	return link.Header{
		ID: s.ID, RequestID: r.ID, More: len(s.Requests) - 1 + len(s.Waits), Age: v.hub.Now().Sub(r.Opened).Milliseconds(),
	}
}

// withCard completes a header with its card as one dial can show it.
func (v *View) withCard(h link.Header, d *Dial) link.Header {
	c := v.cards[v.hub.Request(h.RequestID)].on(d)
	h.Kind, h.Text, h.Size, h.CRC = c.Kind, c.preview, len(c.Records), c.crc
	return h
}

// closeCard takes a request off the dials, and brings up its session's next.
func (v *View) closeCard(s *tile, r *hub.Request) {
	delete(v.cards, r)
	var news []protocol.Message
	if len(s.Requests) == 0 || s.Requests[0].Serial > r.Serial {
		news = append(news, protocol.QuestionClose{ID: s.ID, RequestID: r.ID, Reason: r.Closed})
	}
	if next := v.blocker(s, true); next != nil {
		news = append(news, next)
	}
	v.publish(s, news...)
}

// offeredTo returns the open request that this dial was shown under these names, or nil.
func (v *View) offeredTo(d *Dial, id, requestID string) *hub.Request {
	if d.offered[id] != requestID {
		return nil
	}
	return v.hub.Request(requestID)
}

// choose passes a choice to the hub if it was made on the very card that this dial was sent.
func (v *View) choose(d *Dial, m link.Choice) {
	reply := protocol.Reply{Decision: m.Decision, Picks: m.Picks, Written: m.Written, Text: m.Text, Stop: m.Stop}
	handsBack := m.Decision == protocol.DecideTerminal
	dial := d.status()
	by := strings.Join(strings.Fields(dial.Link+" "+dial.Port+" "+dial.MAC), " ")
	r := v.offeredTo(d, m.ID, m.RequestID)
	if r == nil {
		if !handsBack {
			v.hub.RecordDropped(m.ID, m.RequestID, reply, by)
			v.send(d, protocol.Toast{Text: toastStale})
		}
		return
	}
	c := v.cards[r].on(d)
	if matches := handsBack || m.CRC == c.crc && c.offers(m.Decision); !matches || !v.hub.Decide(r, reply, by) {
		v.hub.CountRefusal()
		v.send(d, v.header(v.tiles[m.ID]), protocol.Toast{Text: toastGarbled})
	}
}

// returnReply gives the words that were spoken to a card back to its dial, where the person reads and sends them.
func (v *View) returnReply(t *recording) {
	transcript := link.VoiceTranscript{ID: t.target, RequestID: t.request, Text: t.words}
	switch {
	case !t.awaited() || v.offeredTo(t.dial, t.target, t.request) == nil:
		v.keep(t, "That request has closed")
	case len(t.words) > limits.WordsBytes || len(protocol.Encode(transcript)) >= limits.DeviceJSONBytes:
		v.keep(t, "Too long for a reply")
	default:
		t.dial.recording = nil
		v.send(t.dial, transcript)
	}
}

func (v *View) sendCardPart(d *Dial, m link.CardGet) {
	r := v.offeredTo(d, m.ID, m.RequestID)
	if r == nil {
		v.send(d, protocol.QuestionClose{ID: m.ID, RequestID: m.RequestID})
	} else if part, ok := v.cards[r].on(d).Part(m); ok {
		v.send(d, part)
	} else {
		v.hub.CountRefusal()
	}
}
