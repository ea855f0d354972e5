//go:build cgo

package sim

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/testenv"
)

var agent = link.Agent{ID: "cli:a", Name: "shop", Harness: "cli", Caps: []string{"approve", "prompt", "stop"}}

// bench is a Dial on a fake clock, with the test as its hub.
type bench struct {
	*Dial
	t     *testing.T
	hub   *io.PipeWriter
	heard testenv.Output
}

func onBench(t *testing.T, options Options, test func(b *bench)) {
	synctest.Test(t, func(t *testing.T) {
		in, hub := io.Pipe()
		b := &bench{Dial: New(options), t: t, hub: hub}
		defer b.Close()
		defer hub.Close()
		go b.Serve(in, &b.heard) //nolint:errcheck // Neither end can fail.
		b.send(link.Welcome{Proto: limits.Proto, App: link.Product}, agent)
		test(b)
	})
}

func encode(t *testing.T, payload []byte) []byte {
	encoded, err := frame.Encode(frame.JSON, payload)
	require.NoError(t, err)
	return encoded
}

func (b *bench) send(messages ...protocol.Message) {
	for _, message := range messages {
		_, err := b.hub.Write(encode(b.t, protocol.Encode(message)))
		require.NoError(b.t, err)
	}
	synctest.Wait()
}

func (b *bench) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// ask opens an approval and waits out the firmware's guard. It returns a tap on Allow.
func (b *bench) ask(requestID string) gesture.Gesture {
	card := link.NewCard(protocol.Question{Questions: protocol.Approval("Run"), Detail: "make " + requestID})
	part, _ := card.Part(link.CardGet{ID: agent.ID, RequestID: requestID})
	b.send(link.Header{ID: agent.ID, RequestID: requestID, Kind: card.Kind, Size: len(card.Records), CRC: card.CRC()}, part)
	b.wait(limits.Guard)
	allow, ok := b.now().Scene.Control("Allow")
	require.True(b.t, ok)
	return gesture.Tap(allow.Center())
}

func (b *bench) now() frontend.State {
	state, _ := b.Watch()
	return state
}

// seen is the current state, looked at for long enough.
func (b *bench) seen() frontend.Seen { return frontend.Seen{Look: b.now().Look, For: limits.Guard} }

// sent returns the payloads of one type, joined.
func (b *bench) sent(kind frame.Type) []byte {
	synctest.Wait()
	var payloads []byte
	for _, f := range new(frame.Decoder).Feed([]byte(b.heard.String())) {
		if f.Type == kind {
			payloads = append(payloads, f.Payload...)
		}
	}
	return payloads
}

func (b *bench) answers() int { return bytes.Count(b.sent(frame.JSON), []byte(`"t":"answer"`)) }

func TestATapCountsOnlyForWhatWasSeen(t *testing.T) {
	onBench(t, Options{}, func(b *bench) {
		b.ask("first")
		first := b.seen()
		allow := b.ask("second")

		b.Play(allow, first)
		require.Zero(b.t, b.answers(), "the page still showed the first card")
		b.Play(allow, frontend.Seen{Look: b.now().Look, For: limits.Guard - time.Millisecond})
		require.Zero(b.t, b.answers(), "the page had only just shown the second")
		b.Play(allow, b.seen())
		require.Equal(b.t, 1, b.answers())
	})
}

func TestARefusedPressCannotBeginLater(t *testing.T) {
	onBench(t, Options{}, func(b *bench) {
		allow, hand := b.ask("r"), b.Hand()
		hand.Press(allow[0], frontend.Seen{Look: b.now().Look})
		hand.Continue(allow[0])
		hand.Continue(allow[1])
		require.Zero(b.t, b.answers())
	})
}

func TestOneHandCannotFinishAnothersTap(t *testing.T) {
	onBench(t, Options{}, func(b *bench) {
		allow, first, second := b.ask("r"), b.Hand(), b.Hand()
		first.Press(allow[0], b.seen())
		second.Continue(allow[1])
		second.Press(gesture.Left()[0], b.seen())
		first.Continue(allow[1])
		first.Release()
		require.True(b.t, b.now().Left, "one hand's release leaves the other's pusher down")
		second.Release()
		require.False(b.t, b.now().Left)
		require.Zero(b.t, b.answers())

		first.Press(allow[0], b.seen())
		first.Continue(allow[1])
		require.Equal(b.t, 1, b.answers())
	})
}

func TestBackIsHeldInRealTimeUnlessInterrupted(t *testing.T) {
	onBench(t, Options{}, func(b *bench) {
		b.send(protocol.TurnStarted{ID: agent.ID})
		b.Play(gesture.Right(), b.seen())
		b.Play(gesture.Back(), b.seen())
		b.Play(gesture.Tap(234, 233), b.seen())
		b.wait(time.Second)
		require.Equal(b.t, "agent", b.now().Scene.Screen)

		b.Play(gesture.Back(), b.seen())
		b.wait(limits.ChordBack - time.Millisecond)
		require.Equal(b.t, "agent", b.now().Scene.Screen)
		require.True(b.t, b.now().Left && b.now().Right)
		b.wait(time.Second)
		require.Equal(b.t, "confirm", b.now().Scene.Screen)
		require.False(b.t, b.now().Left || b.now().Right)
	})
}

func TestTheMicrophonePlaysInRealTimeFromEachTakesStart(t *testing.T) {
	recording := make([]int16, limits.PCMRateHz+100)
	for i := range recording {
		recording[i] = int16(i + 1)
	}
	pcm, err := binary.Append(nil, binary.LittleEndian, recording)
	require.NoError(t, err)
	const second = 2 * limits.PCMRateHz

	onBench(t, Options{Mic: recording}, func(b *bench) {
		b.Play(gesture.Right(), b.seen())
		for range 2 {
			earlier := len(b.sent(frame.PCM))
			b.Play(gesture.Enter(), b.seen())
			b.wait(gesture.Enter()[2].After + time.Second/2)
			require.InDelta(b.t, second/2, len(b.sent(frame.PCM))-earlier, limits.PCMFrameBytes)
			b.wait(time.Second)
			heard := b.sent(frame.PCM)[earlier:]
			require.InDelta(b.t, 3*second/2, len(heard), limits.PCMFrameBytes)
			require.Equal(b.t, slices.Concat(pcm, make([]byte, len(heard)-len(pcm))), heard)

			b.Play(gesture.Back(), b.seen())
			b.wait(time.Second)
			require.Equal(b.t, "agent", b.now().Scene.Screen)
		}
	})
}

func TestAStillDialTellsWatchersNothing(t *testing.T) {
	onBench(t, Options{}, func(b *bench) {
		b.wait(time.Second)
		_, changed := b.Watch()
		b.send(link.Ping{})
		b.wait(limits.HubSilence - time.Second)
		select {
		case <-changed:
			b.t.Fatal("nothing changed")
		default:
		}
		b.wait(time.Second)
		<-changed
		require.False(b.t, b.now().Connected)
	})
}

func TestASlowReaderLosesNoReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests = 10_000
		dial := New(Options{})
		defer dial.Close()
		// The wrapper hides WriteTo, so that the input arrives in pieces as it does from a pipe.
		in := struct{ io.Reader }{bytes.NewReader(bytes.Repeat(encode(t, []byte(`{"t":"diag.state"}`)), requests))}
		replies, out := io.Pipe()
		go func() { out.CloseWithError(dial.Serve(in, out)) }()

		synctest.Wait()
		output, err := io.ReadAll(replies)
		require.NoError(t, err)
		require.Greater(t, len(output), 2*backlogBytes)
		require.Equal(t, requests, strings.Count(string(output), `"t":"diag.state"`))
	})
}

func TestAttachingAgainBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := New(Options{})
		defer dial.Close()
		began, attempts := time.Now(), 0
		link, hub := net.Pipe()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go dial.StayAttached(ctx, nil, func(context.Context) (io.ReadWriteCloser, error) {
			if attempts++; time.Since(began) < time.Minute {
				return nil, errors.New("no hub")
			}
			return link, nil
		})

		greeting := make([]byte, 256)
		_, err := hub.Read(greeting)
		require.NoError(t, err)
		require.Contains(t, string(greeting), `"t":"hello"`)
		require.LessOrEqual(t, time.Since(began), time.Minute+(2*time.Second))
		require.Less(t, attempts, 40)
	})
}
