//go:build cgo

// Package clawtest is the rig for the resident agent's tests: the real firmware, storage in memory, and the computer's
// end of the link. Use it inside synctest.Test, where time passes only while everything waits.
//
//	model := modeltest.New(t, modeltest.Use("delete_file", `{"path":"notes.txt"}`))
//	rig := clawtest.Configured(t, claw.Options{HTTP: model})
//	job := rig.Send(protocol.ClawPrompt, "Tidy up")
//	rig.Tap("Allow")
//	require.Empty(t, job.Wait().Failure)
package clawtest

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// timeout is how long, in the test's own time, a wait lasts before it fails the test.
const timeout = 30 * time.Minute

// Rig is a dial with a resident agent.
type Rig struct {
	Files *MemoryFiles
	Dial  *sim.Dial

	t       testing.TB
	board   scene.Board
	options claw.Options
	link    *io.PipeWriter
	decoder frame.Decoder

	mu     sync.Mutex
	jobs   []*Job       // by number
	shells []*ShellLink // likewise
	sent   []protocol.Message
}

// Start starts a dial. Its Files must be a *MemoryFiles, or nil for empty ones. With no HTTP it has a modeltest.Model
// with no script, so no test reaches the network.
func Start(t testing.TB, options claw.Options) *Rig {
	t.Helper()
	return StartAs(t, scene.Stopwatch, options)
}

// StartAs starts a dial that is a certain board.
func StartAs(t testing.TB, board scene.Board, options claw.Options) *Rig {
	t.Helper()
	if options.Files == nil {
		options.Files = NewFiles()
	}
	if options.HTTP == nil {
		options.HTTP = modeltest.New(t)
	}
	r := &Rig{t: t, board: board, options: options, Files: options.Files.(*MemoryFiles)}
	r.boot()
	t.Cleanup(r.Close)
	return r
}

// Configured starts a dial whose default backend has the key of modeltest.
func Configured(t testing.TB, options claw.Options) *Rig {
	t.Helper()
	r := Start(t, options)
	r.Set("key", modeltest.Key)
	return r
}

func (r *Rig) boot() {
	r.options.Files = r.Files
	r.Dial, r.decoder = sim.New(sim.Options{Port: machine.Options{Board: r.board}, Claw: new(r.options)}), frame.Decoder{}
	in, link := io.Pipe()
	r.link = link
	go r.Dial.Serve(in, (*collector)(r)) //nolint:errcheck // Neither end fails.
	synctest.Wait()
}

// Close shuts the dial down, as quitting the virtual dial does.
func (r *Rig) Close() {
	r.Dial.Close()
	_ = r.link.Close() // Closing a pipe cannot fail.
	synctest.Wait()
	require.Zero(r.t, r.Files.OpenFiles(), "the agent left a file open")
}

// Reboot cuts the power, unless it is off already, and starts again on what is left. That replaces r.Files.
func (r *Rig) Reboot() {
	synctest.Wait()
	left := r.Files.Clone()
	r.Files.CutAfter(0, Tear)
	r.Close()
	r.Files = left
	r.boot()
}

// Tell welcomes the dial, in case it has given up on the hub, and gives it messages.
func (r *Rig) Tell(messages ...protocol.Message) {
	r.t.Helper()
	for _, m := range append([]protocol.Message{link.Welcome{Proto: limits.Proto, App: link.Product}}, messages...) {
		r.TellJSON(string(protocol.Encode(m)))
	}
}

// TellJSON gives the dial one frame as it is written, and returns when all that can happen at once has.
func (r *Rig) TellJSON(text string) {
	r.t.Helper()
	encoded, err := frame.Encode(frame.JSON, []byte(text))
	require.NoError(r.t, err)
	_, err = r.link.Write(encoded)
	require.NoError(r.t, err)
	synctest.Wait()
}

// Result is all of a job's output.
type Result struct {
	Text    string
	Tools   []string
	Asked   []string // the titles of its cards
	Failure string
	Waited  string // what it was said to wait for
}

// Job is a job that was sent to the agent.
type Job struct {
	N      uint32
	rig    *Rig
	result Result
	done   chan struct{}
}

// Send queues a job.
func (r *Rig) Send(kind protocol.ClawKind, text string) *Job {
	r.t.Helper()
	r.mu.Lock()
	job := &Job{N: uint32(len(r.jobs)), rig: r, done: make(chan struct{})}
	r.jobs = append(r.jobs, job)
	r.mu.Unlock()
	r.Tell(link.ClawRequests(protocol.ClawJob{Kind: kind, Text: text}, job.N)...)
	return job
}

// Wait lets time pass until the job has ended.
func (j *Job) Wait() Result {
	j.rig.t.Helper()
	select {
	case <-j.done:
	case <-time.After(timeout):
		j.rig.t.Fatalf("the job did not end; the dial shows %v", j.rig.Scene())
	}
	synctest.Wait()
	return j.result
}

// Ask runs a turn.
func (r *Rig) Ask(text string) Result {
	r.t.Helper()
	return r.Send(protocol.ClawPrompt, text).Wait()
}

// Try runs a command, which may fail.
func (r *Rig) Try(line string) Result {
	r.t.Helper()
	return r.Send(protocol.ClawCommand, line).Wait()
}

// Run runs a command that must succeed, and returns its output.
func (r *Rig) Run(line string) string {
	r.t.Helper()
	result := r.Try(line)
	require.Empty(r.t, result.Failure, line)
	return result.Text
}

// Set changes a setting.
func (r *Rig) Set(name string, value any) {
	r.t.Helper()
	r.Run(fmt.Sprintf("config set %s %v", name, value))
}

// collector takes the dial's output.
type collector Rig

func (c *collector) Write(output []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, sent := range c.decoder.Feed(output) {
		m, _ := link.FromDial.Decode(sent.Payload) // Log lines and diagnostics are of no interest.
		if _, bulk := m.(protocol.ShellOut); !bulk {
			c.sent = append(c.sent, m)
		}
		if out, ok := m.(protocol.ClawOut); ok && int(out.N) < len(c.jobs) {
			c.jobs[out.N].take(out)
		}
		if out, ok := m.(protocol.ShellOut); ok {
			select {
			case c.shells[out.N].outs <- out:
			default: // Nobody listens any more.
			}
		}
	}
	return len(output), nil
}

func (j *Job) take(out protocol.ClawOut) {
	switch out.Kind {
	case protocol.ClawText:
		j.result.Text += out.Text
	case protocol.ClawQueued:
		j.result.Waited = out.Text
	case protocol.ClawTool:
		j.result.Tools = append(j.result.Tools, out.Text)
	case protocol.ClawAsking:
		j.result.Asked = append(j.result.Asked, out.Text)
	case protocol.ClawEnd:
		select {
		case <-j.done: // Each part of a refused job is answered.
		default:
			j.result.Failure = out.Text
			close(j.done)
		}
	}
}

// Sent returns the messages of one type that the dial has sent to the computer.
func Sent[M protocol.Message](r *Rig) (all []M) {
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, sent := range r.sent {
		if m, ok := sent.(M); ok {
			all = append(all, m)
		}
	}
	return all
}

// Scene returns what the dial shows.
func (r *Rig) Scene() scene.Scene {
	synctest.Wait()
	state, _ := r.Dial.Watch()
	return state.Scene
}

// WaitControl lets time pass until a control is enabled, which on a card is after the guard.
func (r *Rig) WaitControl(label string) scene.Scene {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !slices.Contains(r.Scene().Labels(), label); time.Sleep(limits.Guard) {
		require.True(r.t, time.Now().Before(deadline), "no control %q in %v", label, r.Scene())
	}
	return r.Scene()
}

// Read turns every page of the card that is up, taps a control on the last, and returns the text of them all.
func (r *Rig) Read(label string) (text string) {
	r.t.Helper()
	for {
		shown, page, pages := r.WaitControl("Deny"), 1, 1
		for _, node := range shown.Nodes {
			text += node.Text + "\n"
			if match := pageCount.FindString(node.Text); match != "" {
				_, _ = fmt.Sscanf(match, "%d/%d", &page, &pages) // It matched.
			}
		}
		if page == pages {
			r.Tap(label)
			return text
		}
		r.Tap("More")
	}
}

var pageCount = regexp.MustCompile(`^\s*\d+/\d+$`)

// Tap waits until a control is enabled, and taps it with a finger.
func (r *Rig) Tap(label string) {
	r.t.Helper()
	control, _ := r.WaitControl(label).Control(label)
	r.Play(gesture.Tap(control.Center()))
}

// Play makes a gesture with a finger or the pushers.
func (r *Rig) Play(steps gesture.Gesture) {
	state, _ := r.Dial.Watch()
	r.Dial.Play(steps, frontend.Seen{Look: state.Look, For: limits.Guard})
	for _, step := range steps {
		time.Sleep(step.After)
	}
	synctest.Wait()
}
