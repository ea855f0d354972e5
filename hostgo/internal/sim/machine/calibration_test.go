//go:build cgo

package machine_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/testkit/devicetest"
)

// bentPanel is a controller that is scaled, skewed and shifted, and bulges towards the bottom of the panel.
func bentPanel(at point) point {
	offset := at - middle
	bulge := 30 * math.Exp(-math.Pow(cmplx.Abs(offset-170i)/130, 2))
	return middle + offset*complex(0.93, 0.04) + complex(14, -9+bulge)
}

// person follows the calibration's screens on the bent panel, with a hand that shakes by a pixel or two.
type person struct {
	*devicetest.Dial
	flash  machine.MemoryFlash
	random *rand.Rand
}

func newPerson(t *testing.T, flash machine.MemoryFlash) person {
	p := person{devicetest.New(t, machine.Options{Flash: flash}), flash, rand.New(rand.NewPCG(1, 2))}
	p.Play(gesture.Back()) // held through the start
	require.True(t, p.Scene().Shows("Drag up"), p.Scene())
	return p
}

func (p person) touch(at point, down bool) {
	raw := bentPanel(at) + complex(4*p.random.Float64()-2, 4*p.random.Float64()-2)
	p.Touch(int(math.Round(real(raw))), int(math.Round(imag(raw))), down, p.Now)
	p.Advance(10 * time.Millisecond)
}

// target returns the middle of what was drawn last.
func (p person) target() point {
	nodes := p.Scene().Nodes
	x, y := nodes[len(nodes)-1].Center()
	return complex(float64(x), float64(y))
}

func (p person) tap(at point) {
	p.touch(at, true)
	p.touch(at, true)
	p.touch(at, false)
}

func (p person) drag(to point, rest time.Duration) {
	for step := range 31 {
		p.touch(middle+(to-middle)*complex(float64(step)/30, 0), true)
	}
	p.Advance(rest)
	p.touch(to, false)
}

func (p person) reachTheTargets(t *testing.T) {
	for range 4 {
		p.drag(p.target(), 400*time.Millisecond)
	}
	for _, way := range []float64{1, -1} {
		require.True(t, p.Scene().Shows("Trace the ring"), p.Scene())
		for step := range 101 {
			p.touch(middle+cmplx.Rect(170, way*float64(step)*2*math.Pi/100), step < 100)
		}
	}
	require.True(t, p.Scene().Shows("Tap to start"), p.Scene())
	p.tap(middle + 100)
}

// finish taps targets until the result shows, and returns how many.
func (p person) finish(t *testing.T) (taps int) {
	for ; !p.Scene().Shows("Touch is calibrated"); taps++ {
		require.Less(t, taps, 200)
		p.tap(p.target())
	}
	return taps
}

// errorsOf returns the mean and worst miss over the panel, after a restart on this flash.
func errorsOf(flash machine.MemoryFlash) (mean, worst float64) {
	dial := machine.New(machine.Options{Flash: flash}, 0)
	const places = 1000
	for n := range places {
		at := middle + cmplx.Rect(200*math.Sqrt(float64(n)/places), float64(n)*2.4)
		miss := cmplx.Abs(mapped(dial, bentPanel(at)) - at)
		mean, worst = mean+miss/places, max(worst, miss)
	}
	return mean, worst
}

func TestCalibrationStraightensABentPanel(t *testing.T) {
	old := identityRecord()
	old.Generation = 41
	p := newPerson(t, machine.MemoryFlash{"touch": old.v2()})
	meanBefore, worstBefore := errorsOf(p.flash)
	p.reachTheTargets(t)
	require.Equal(t, 51, p.finish(t))

	mean, worst := errorsOf(p.flash)
	t.Logf("mean miss %.1f to %.1f px, worst %.1f to %.1f px", meanBefore, mean, worstBefore, worst)
	require.Greater(t, meanBefore, 15.0)
	require.Less(t, mean, 2.5)
	require.Less(t, worst, 12.0)
	require.Equal(t, uint32(42), readRecord(t, p.flash["touch"]).Generation)

	x, y := placeOf(t, p.Dial, "Done")
	p.tap(complex(float64(x), float64(y)))
	require.True(t, p.Scene().Shows("Settings"), "the new map works at once")
}

func TestADragRepeatsUntilTheFingerRestsAwayFromTheMiddle(t *testing.T) {
	p := newPerson(t, machine.MemoryFlash{})
	p.drag(p.target(), 0)
	p.drag(middle-60i, time.Second)
	require.True(t, p.Scene().Shows("Drag up"))
	for range 4 {
		p.drag(middle-170i, time.Second)
	}
	require.True(t, p.Scene().Shows("did not agree"), p.Scene())
}

func TestASlipCanBeUndoneOrIsAskedForAgain(t *testing.T) {
	p := newPerson(t, machine.MemoryFlash{})
	p.reachTheTargets(t)
	first := p.target()
	p.tap(first + 20)
	p.Play(gesture.Left())
	require.Equal(t, first, p.target())
	p.tap(first + 150i)
	require.Equal(t, 50+1, p.finish(t))
	_, worst := errorsOf(p.flash)
	require.Less(t, worst, 12.0)
}

func TestBackKeepsTheOldMapAndAQuestionWaits(t *testing.T) {
	p := newPerson(t, machine.MemoryFlash{})
	p.reachTheTargets(t)
	p.SendJSON(`{"t":"diag.act","act":"welcome"}`)
	p.Send(link.Agent{ID: "a"})
	p.Ask(command("a", "r1", "make"))
	require.Equal(t, "settings a", whereIs(p.Dial))
	p.Play(gesture.Back())
	require.Empty(t, p.flash)
	p.Tap("Calibrate touch")
	require.True(t, p.Scene().Shows("Drag up"))
	require.Equal(t, middle+100, mapped(p.Device, middle+100))
}
