package checker

import (
	"fmt"

	"agentdial/hostgo/internal/testkit/reference"
)

// episodeFrames is how many frames follow each reset. It bounds the trace that has to be shrunk.
const episodeFrames = 1000

// Coverage tells where a random run has been.
type Coverage struct {
	Frames       int
	Wraps        int // of the clock, while a session was on the dial
	MostSessions int
	Asleep       int                      // frames that left the panel dark
	Screens      map[reference.Screen]int // frames that left each screen up
	Sent         map[string]int           // the dial's messages, by name
}

// Random compares at least so many seeded random frames. A [Clock] gets the hub's own messages, pusher changes and
// waits; any other dial gets only diag.act, whose results do not depend on how fast it is run.
func (c *Checker) Random(seed uint64, frames int) (Coverage, error) {
	coverage := Coverage{Screens: map[reference.Screen]int{}, Sent: map[string]int{}}
	_, timed := c.dial.(Clock)
	for episode := uint64(0); coverage.Frames < frames; episode++ {
		g := newGenerator(seed, episode, timed)
		if err := c.episode(g, min(frames, coverage.Frames+episodeFrames), &coverage); err != nil {
			return coverage, fmt.Errorf("seed %d, after %d frames: %w", seed, coverage.Frames, c.shrink(err))
		}
	}
	return coverage, nil
}

func (c *Checker) episode(g *generator, until int, coverage *Coverage) error {
	trace := Trace{Start: g.start()}
	if err := c.reset(trace.Start); err != nil {
		return err
	}
	for coverage.Frames < until {
		for _, step := range g.next() {
			trace.Steps = append(trace.Steps, step)
			seen, err := c.step(step)
			if err != nil {
				return locate(err, trace)
			}
			if step.JSON != "" {
				g.dial = seen.Dump
				coverage.add(seen)
			} else if c.now < step.Wait && len(g.dial.Sessions) > 0 {
				coverage.Wraps++
			}
		}
	}
	return nil
}

func (c *Coverage) add(seen observation) {
	c.Frames++
	c.MostSessions = max(c.MostSessions, len(seen.Dump.Sessions))
	c.Asleep += int(bit(!seen.Dump.Awake))
	c.Screens[seen.Dump.Screen]++
	for _, m := range seen.Reply.Messages {
		c.Sent[m.T]++
	}
}
