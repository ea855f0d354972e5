//go:build unix && cgo

package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

// dialog is the id of the request that only a terminal can answer.
const dialog = "dialog"

// agent is one place at the desk, which a run of sessions take in turn. One in eight has only hooks.
type agent struct {
	*desk
	random *rand.Rand
	keeper *client.Keeper // nil if it has only hooks
	place  int
	lives  int
	hello  protocol.Hello

	waiting sync.Map // from a request's id to a channel that is closed at its end
}

func (d *desk) newAgent(place int) *agent {
	a := &agent{desk: d, place: place, random: rand.New(rand.NewPCG(*seed, uint64(place)))}
	if place%8 != 0 {
		a.keeper = d.rig.Client.Keep(a.hear)
		d.t.Cleanup(a.keeper.Close)
	}
	a.begin()
	return a
}

func (a *agent) begin() {
	a.ledger.EndSession(a.hello.ID)
	a.lives++
	a.hello = protocol.Hello{ID: fmt.Sprintf("soak:%d.%d", a.place, a.lives), Caps: []string{protocol.CapAnswer, protocol.CapApprove}}
	if a.keeper == nil {
		a.hello.PID = os.Getpid()
	}
	a.ledger.SetSession(Tile{ID: a.hello.ID})
	a.send(a.hello)
}

func (a *agent) send(m protocol.Message) {
	if a.keeper != nil {
		a.keeper.Send(m)
		return
	}
	a.retry(func() bool {
		conn, _, err := a.rig.Client.Open(a.ctx, a.hello, m)
		if err == nil {
			_ = conn.Finish(a.ctx) // It also succeeds when the hub is killed.
		}
		return false
	})
}

// retry repeats an attempt that an outage overlapped, unless it succeeded.
func (a *agent) retry(attempt func() (succeeded bool)) {
	for {
		before := a.outages.Load()
		if attempt() || before%2 == 0 && a.outages.Load() == before || !client.Pause(a.ctx, 50*time.Millisecond) {
			return
		}
	}
}

func (a *agent) report(m protocol.Message) {
	a.events.Add(1)
	a.send(m)
}

func (a *agent) work(events int) {
	for range events {
		a.report(protocol.TurnStarted{ID: a.hello.ID, Text: fmt.Sprint("$ make step", a.random.Int())})
	}
}

// turn asks all of its jobs at once, amid their share of events. It may leave the session working or blocked, or end it.
func (a *agent) turn(jobs []*job) {
	id, events := a.hello.ID, eventsPerJob*len(jobs)
	a.send(protocol.QuestionClose{ID: id, RequestID: dialog})
	a.work(events / 2)
	var asking sync.WaitGroup
	for _, j := range jobs {
		a.ledger.Asked(j.number, time.Now())
		asking.Go(func() { a.ask(j) })
	}
	a.work(events/2 - 1)
	asking.Wait()

	a.endTurn()
}

func (a *agent) endTurn() {
	id := a.hello.ID
	ends := []struct {
		message protocol.Message
		leaves  Tile
	}{
		{protocol.TurnStarted{ID: id, Text: "thinking", Fresh: true}, Tile{Working: true}},
		{protocol.Question{ID: id, RequestID: dialog, Title: "A form", AtTerminal: true}, Tile{Working: true, Waiting: true}},
		{protocol.TurnDone{ID: id, Outcome: protocol.OutcomeStopped}, Tile{Outcome: "stopped"}},
		{protocol.TurnError{ID: id, Message: "It broke"}, Tile{Outcome: "failed"}},
		{protocol.Summary{ID: id, Text: fmt.Sprint("Did ", a.random.Int())}, Tile{Outcome: "done"}},
		{protocol.Summary{ID: id, Text: "Go on?"}, Tile{Outcome: "question"}},
		{protocol.Bye{ID: id}, Tile{}},
	}
	end := ends[a.random.IntN(len(ends))]
	a.report(end.message)
	end.leaves.ID = id
	a.ledger.SetSession(end.leaves)
	if _, ended := end.message.(protocol.Bye); ended {
		a.begin()
	}
}

// renew ends the session between turns, and begins another.
func (a *agent) renew() {
	a.send(protocol.Bye{ID: a.hello.ID})
	a.begin()
}

func (a *agent) ask(j *job) {
	if j.fate < killed && a.keeper != nil {
		a.askByKeeper(j)
		return
	}
	attempt := a.askByHook
	if j.fate >= killed {
		attempt = a.askByProcess
	}
	// With no dial these askers are sent away at once, which only an outage excuses.
	var got string
	a.retry(func() bool {
		got = attempt(j)
		return got != ending(nil, protocol.ReasonNoDial)
	})
	if got == "" {
		a.ledger.Left(j.number)
	} else {
		a.ledger.Got(j.number, got, time.Now())
	}
}

// quits returns a channel that is closed when the job's asker should go, or nil.
func (j *job) quits() <-chan struct{} {
	if j.fate == withdrawn || j.fate == killed {
		return j.seen
	}
	return nil
}

func (a *agent) askByKeeper(j *job) {
	q, ended := j.question, make(chan struct{})
	q.ID = a.hello.ID
	a.waiting.Store(q.RequestID, ended)
	a.keeper.Send(q)
	select {
	case <-ended:
	case <-a.ctx.Done():
	case <-j.quits():
		a.waiting.Delete(q.RequestID)
		a.keeper.Send(protocol.QuestionClose{ID: q.ID, RequestID: q.RequestID})
		a.ledger.Left(j.number)
	}
}

func (a *agent) hear(m protocol.Message) {
	var requestID, got string
	switch m := m.(type) {
	case protocol.Answer:
		requestID, got = m.RequestID, ending(m.Answers, "")
	case protocol.QuestionClose:
		requestID, got = m.RequestID, ending(nil, m.Reason)
	default:
		a.t.Errorf("nobody caused %+v", m)
	}
	number, _ := strconv.Atoi(requestID) // The ledger knows no job 0.
	a.ledger.Got(number, got, time.Now())
	if ended, ok := a.waiting.LoadAndDelete(requestID); ok {
		close(ended.(chan struct{}))
	}
}

// untilQuit returns a context that ends when the job's asker should go.
func (a *agent) untilQuit(j *job) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(a.ctx)
	go func() {
		select {
		case <-j.quits():
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// askByHook returns nothing if the asker left.
func (a *agent) askByHook(j *job) string {
	ctx, cancel := a.untilQuit(j)
	defer cancel()
	outcome := client.Outcome{Reason: protocol.ReasonNoDial}
	conn, _, err := a.rig.Client.Open(ctx, a.hello)
	if err == nil {
		defer conn.Close()
		outcome, err = conn.Ask(ctx, j.question)
	}
	if err != nil && ctx.Err() != nil {
		return ""
	}
	return ending(outcome.Answers, outcome.Reason)
}

// askByProcess runs `agent-dial ask`, which has a session of its own. It returns nothing if that was killed.
func (a *agent) askByProcess(j *job) string {
	ctx, cancel := a.untilQuit(j)
	defer cancel()
	ask := a.rig.Command(append([]string{"ask", "--json", j.question.Questions[0].Q}, j.choices...)...)
	var printed struct {
		Answer string
		Reason protocol.Reason
	}
	out, err := ask.StdoutPipe()
	if err == nil {
		err = ask.Start()
	}
	if err != nil {
		return err.Error()
	}
	defer context.AfterFunc(ctx, func() { _ = ask.Process.Kill() })() // It may have exited.
	err = json.NewDecoder(out).Decode(&printed)
	_ = ask.Wait() // What it printed says more than its exit code.
	if err != nil && ctx.Err() != nil {
		return ""
	}
	if printed.Answer != "" {
		return printed.Answer
	}
	return ending(nil, printed.Reason)
}
