//go:build cgo

package dialview

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/machine"
)

// lossyCable joins the hub to the real firmware, and loses a share of the frames in each direction.
type lossyCable struct {
	fakeDial
	firmware     *machine.Device
	random       *rand.Rand
	loss         float64
	doomed       map[string]bool // the types whose next message is lost
	decoder      frame.Decoder
	digest, revs uint32 // in the last pong
	snapshots    int
}

func newCable(t *testing.T, seed uint64) *lossyCable { return newWorld(t).cable(t, seed) }

func (w *world) cable(t *testing.T, seed uint64) *lossyCable {
	c := &lossyCable{fakeDial: fakeDial{w: w}, random: rand.New(rand.NewPCG(seed, 0)), doomed: map[string]bool{}}
	c.firmware = machine.New(machine.Options{}, uint32(w.now.UnixMilli()))
	c.handle = w.Attach(c, Socket{Trusted: true, Listen: limits.PortSilence})
	c.run(time.Second)
	c.snapshots = 0
	t.Cleanup(func() { require.Empty(t, c.doomed, "these were never sent") })
	return c
}

func (c *lossyCable) loseNext(types ...string) {
	for _, name := range types {
		c.doomed[name] = true
	}
}

func (c *lossyCable) passes(m protocol.Message) bool {
	doomed := c.doomed[m.Type()]
	delete(c.doomed, m.Type())
	return !doomed && c.random.Float64() >= c.loss
}

func (c *lossyCable) Send(m protocol.Message) bool {
	c.inbox = append(c.inbox, m)
	return true
}

func (c *lossyCable) put(payload []byte) {
	data, err := frame.Encode(frame.JSON, payload)
	require.NoError(c.w.t, err)
	c.firmware.Receive(data, uint32(c.w.now.UnixMilli()))
}

// carry runs both ends until neither has more to say.
func (c *lossyCable) carry() {
	for more := true; more; more = len(c.inbox) > 0 {
		for _, m := range c.take() {
			if m == (link.AgentsBegin{}) {
				c.snapshots++
			}
			if c.passes(m) {
				c.put(protocol.Encode(m))
			}
		}
		c.firmware.Tick(uint32(c.w.now.UnixMilli()))
		for _, f := range c.decoder.Feed(c.firmware.Drain(nil)) {
			if m, err := link.FromDial.Decode(f.Payload); err == nil && c.passes(m) {
				if pong, ok := m.(link.Pong); ok {
					c.digest, c.revs = pong.Digest, *pong.Revs
				}
				c.say(m)
			}
		}
	}
}

func (c *lossyCable) run(d time.Duration) {
	for ; d > 0; d -= snapshotGap {
		c.w.pass(snapshotGap)
		c.carry()
	}
}

func (c *lossyCable) agrees() bool {
	c.put(protocol.Encode(link.Ping{}))
	c.carry()
	return c.digest == c.w.digest() && c.revs == c.w.revs()
}

// act does one random thing as an adapter or as the person.
func (c *lossyCable) act(adapters []*fakeAdapter, step int) {
	i := c.random.IntN(len(adapters))
	id := fmt.Sprint("x:", i/2)
	texts := []string{"", "make", "a \"b\"\\\n\x00c", strings.Repeat("工", 200), strings.Repeat("😀 ", 200)}
	text := texts[c.random.IntN(len(texts))]
	if adapters[i] == nil {
		adapters[i] = c.w.connect(protocol.Hello{ID: id, Name: text, Harness: text, Caps: allCaps, Headless: i < 4})
	}
	person := []string{`"answer"`, `"back"`, `"confirm_yes"`, `"right"`, `"swipe_down_top"`}
	switch a := adapters[i]; c.random.IntN(15) {
	case 0, 1:
		a.say(protocol.TurnStarted{ID: id, Text: text, Fresh: step%2 == 0})
	case 2:
		a.say(protocol.Summary{ID: id, Text: text})
	case 3:
		a.say(protocol.TurnError{ID: id, Message: text})
	case 4:
		a.ask(fmt.Sprint(step), func(q *protocol.Question) { q.Detail, q.Hold = text, step%3 == 0 })
	case 5:
		a.leave()
		adapters[i] = nil
	case 6:
		c.run(time.Second)
	case 7:
		a.ask(fmt.Sprint(step), func(q *protocol.Question) { q.Detail, q.Tag, q.AtTerminal = text, fmt.Sprint(step%3), true })
	case 8:
		a.say(protocol.QuestionClose{ID: id, Tag: fmt.Sprint(step % 3)})
	case 9:
		a.say(protocol.TurnDone{ID: id})
	default:
		c.put([]byte(`{"t":"diag.act","act":` + person[c.random.IntN(len(person))] + `}`))
	}
	c.carry()
}

func TestTheFirmwareAgreesWithTheHubAndLostFramesHeal(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		c := newCable(t, seed)
		adapters := make([]*fakeAdapter, 4+4*seed)
		for step := range 300 {
			c.act(adapters, step)
			require.True(t, c.agrees(), "seed %d, step %d", seed, step)
		}
		require.Zero(t, c.snapshots, "seed %d: a sound link needs no resync", seed)

		c.loss = 0.1
		for step := range 300 {
			c.act(adapters, 300+step)
		}
		c.loss = 0
		c.run(limits.Ping + time.Second)
		require.True(t, c.agrees(), "seed %d did not heal", seed)
	}
}
