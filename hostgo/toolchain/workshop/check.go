package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/gallery"
)

const (
	randomRuns, randomFrames = 4, 500

	tickPercent = 3 // of the panel, when only the elapsed time changes
	poolBytes   = 12 << 10
	peakPercent = 85 // of the pool, since running out restarts the dial
)

func (w *workshop) checkDevice(ctx context.Context) error {
	scenarios, err := checker.ReadScenarios(filepath.Join(w.root, "contract", "scenarios.json"))
	if err != nil {
		return err
	}
	return w.withFirmware(ctx, func(d *dial) error {
		// This leaves nothing unread for the checker to trip over.
		if _, err := d.Exchange(); err != nil {
			return err
		}
		if err := w.compare(checker.New(d.Stream), scenarios); err != nil {
			return err
		}
		if _, err := d.measure(); errors.Is(err, board.ErrNoReply) {
			w.Say("It passed. It does not draw with LVGL, so pixels and memory were not measured.")
			return nil
		}
		if err := w.checkDrawing(d); err != nil {
			return err
		}
		w.Say("It passed.")
		return nil
	})
}

func (w *workshop) compare(c *checker.Checker, scenarios []checker.Scenario) error {
	w.Say("Comparing it with the reference after every frame: %d scenarios.", len(scenarios))
	for _, scenario := range scenarios {
		if err := c.Scenario(scenario); err != nil {
			return fmt.Errorf("%s: %w", scenario.Name, err)
		}
	}
	for seed := range uint64(randomRuns) {
		w.Say("Random frames: %d of %d.", (seed+1)*randomFrames, randomRuns*randomFrames)
		if _, err := c.Random(seed, randomFrames); err != nil {
			return err
		}
	}
	return nil
}

// display is the reply to diag.display.
type display struct {
	W, H, Updates, Pixels, Pool int
	PoolPeak                    int `json:"pool_peak"`
}

func (d *dial) measure() (now display, err error) {
	err = d.Ask("display", "display", &now)
	return now, err
}

func (w *workshop) checkDrawing(d *dial) error {
	return errors.Join(w.checkPixels(d), w.checkMemory(d))
}

func (w *workshop) checkMemory(d *dial) error {
	now, err := d.measure()
	if err != nil {
		return err
	}
	w.Say("LVGL's memory: %d of %d bytes at the peak.", now.PoolPeak, now.Pool)
	if now.Pool > poolBytes || now.PoolPeak*100 > now.Pool*peakPercent {
		return fmt.Errorf("LVGL may have %d bytes, and use %d %% of them", poolBytes, peakPercent)
	}
	return nil
}

// cost returns how many updates and pixels the panel gets for one state of a session and the time after it.
func (d *dial) cost(state link.AgentState, after time.Duration) (display, error) {
	before, err := d.measure()
	if err != nil {
		return before, err
	}
	h := &hand{dial: d}
	h.Send(state)
	h.Advance(after)
	now, err := d.measure()
	now.Updates, now.Pixels = now.Updates-before.Updates, now.Pixels-before.Pixels
	return now, errors.Join(h.err, err)
}

const timedSession = "check"

func timedTile(compact bool) gallery.Sample {
	return gallery.Sample{Name: "a tile", Shows: "Idle", Steps: []gallery.Step{func(d gallery.Dial) {
		d.Send(link.Welcome{Proto: limits.Proto, App: link.Product}, link.Agent{ID: timedSession, Name: "check"})
		if compact {
			d.Tap("Open")
		} else {
			d.Play(gesture.Right())
		}
	}}}
}

func (w *workshop) checkPixels(d *dial) error {
	size, err := d.measure()
	if err != nil {
		return err
	}
	if err := d.show(timedTile(size.W == scene.CompactWidth)); err != nil {
		return err
	}
	still, err := d.cost(link.AgentState{ID: timedSession}, 1500*time.Millisecond)
	if err != nil {
		return err
	}
	worst, err := d.worstTick()
	if err != nil {
		return err
	}
	panel := still.W * still.H
	w.Say("Pixels sent: %d when nothing changes; at most %d (%.1f %% of the panel) when the elapsed time ticks.",
		still.Pixels, worst, 100*float64(worst)/float64(panel))
	if still.Pixels > 0 || worst*100 > panel*tickPercent {
		return fmt.Errorf("the budget is no pixels when nothing changes, and %d %% of the panel for a tick", tickPercent)
	}
	return nil
}

// worstTick steps a turn through its first three minutes, which bring up every verb beside a long time.
func (d *dial) worstTick() (worst int, err error) {
	for second := range 180 {
		tick, err := d.cost(link.AgentState{ID: timedSession, Working: true, Elapsed: int64(second) * 1000}, 0)
		if err != nil {
			return 0, err
		}
		// At first the whole tile changes.
		if second > 0 && tick.Updates > 0 {
			worst = max(worst, tick.Pixels/tick.Updates)
		}
	}
	if worst == 0 {
		return 0, errors.New("the elapsed time never reached the panel; `go tool mage monitor` shows whether the panel failed")
	}
	return worst, nil
}
