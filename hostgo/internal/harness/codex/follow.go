package codex

import (
	"context"
	"errors"
	"math"
	"runtime/debug"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

var errNotInServer = errors.New("the thread is not in Codex's server")

// A thread is a conversation in the server: a session's own, or one of its subagents'.
type thread struct {
	SessionID, Cwd, Name string
	ParentThreadID       string
	Status               struct{ Type string } // notLoaded, idle, active or systemError
}

// A follower stands between one session in Codex's server and the hub, as a second client beside the terminal.
type follower struct {
	assignment
	harness.Session
	server *server
	tell   func(...protocol.Message)
	locks  locks

	ours       map[string]bool // for each thread that was looked at, whether it belongs to this session
	subscribed map[string]bool
	// stopListening is nil unless the session's own thread is subscribed.
	stopListening func()

	turns    map[string]*turn   // the running one of each thread
	ending   protocol.Message   // how the session's own turn ended, kept until its subagents rest too
	requests map[string]request // by the server's id, in JSON
}

// follow is the whole of a follower's process. It returns when the session or the server ends.
func follow(ctx context.Context, read func(any) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f := &follower{
		ours: map[string]bool{}, subscribed: map[string]bool{}, turns: map[string]*turn{}, requests: map[string]request{},
	}
	if err := read(&f.assignment); err != nil {
		return err
	}
	debug.SetMemoryLimit(math.MaxInt64) // A hook's limit goes by its payload, and this process gets far more to read.
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	if f.server, err = connect(ctx, f.Socket); err != nil {
		return err
	}
	own, err := f.readThread(ctx, "thread/read", object{"threadId": f.Thread})
	if err != nil {
		return err
	}
	// Its terminal stays unknown: hooks have the environment of the server, which any terminal may have started.
	f.Session = harness.NewSession(name, f.Thread, own.Cwd, protocol.Capabilities[:]...)
	f.SetTitle(own.Name)
	f.locks = locksOf(hub.Home, f.Thread)
	release, err := f.locks.following.take(ctx)
	if err != nil {
		return err
	}
	defer release()

	orders := make(chan protocol.Message)
	keeper := hub.Keep(func(m protocol.Message) {
		select {
		case orders <- m:
		case <-ctx.Done():
		}
	})
	f.tell = keeper.Send
	err = f.run(ctx, orders)
	cancel()
	keeper.Close()
	return err
}

func (f *follower) run(ctx context.Context, orders <-chan protocol.Message) (err error) {
	if err := f.resubscribe(ctx, f.Thread); err != nil {
		return err
	}
	defer f.setSubscribed(ctx, f.Thread, false) //nolint:errcheck // Only taking the lock can fail.
	defer f.tell(protocol.Bye{ID: f.Hello.ID})
	for err == nil {
		if backlog := f.server.backlog; len(backlog) > 0 {
			f.server.backlog = backlog[1:]
			err = f.handle(ctx, backlog[0])
			continue
		}
		select {
		case order := <-orders:
			f.obey(ctx, order)
		case m, open := <-f.server.incoming:
			if !open {
				return errServerGone
			}
			err = f.handle(ctx, m)
		}
	}
	return err
}

// readThread fails for a thread that the server knows only from disk, as it does those of a Codex that runs without it.
func (f *follower) readThread(ctx context.Context, method string, params object) (thread, error) {
	var result struct {
		Thread thread
		threadSettings
	}
	err := f.server.call(ctx, method, params, &result)
	if err == nil && result.Thread.Status.Type == "notLoaded" {
		return thread{}, errNotInServer
	}
	if err == nil && method == "thread/resume" && params["threadId"] == f.Thread {
		f.noteSettings(result.threadSettings)
	}
	return result.Thread, err
}

// resubscribe subscribes to one of the session's threads while it works, and only then: the server keeps a thread for as
// long as anyone is subscribed, so a session would never end after its terminal had gone. The server also subscribes
// every client to each new subagent, whoever's it is. Only a fault of the session's own thread is returned.
func (f *follower) resubscribe(ctx context.Context, id string) error {
	wanted, err := f.isOursAndActive(ctx, id)
	if err == nil && wanted && !f.subscribed[id] {
		var state thread
		state, err = f.readThread(ctx, "thread/resume", object{"threadId": id, "excludeTurns": true})
		wanted = state.Status.Type == "active"
	}
	if err != nil && id == f.Thread {
		return err
	}
	if !wanted {
		_ = f.server.call(ctx, "thread/unsubscribe", object{"threadId": id}, nil) // It may not have been subscribed.
		f.dropTurn(id)
	}
	return f.setSubscribed(ctx, id, wanted)
}

// isOursAndActive also holds for a thread that is already idle while the end of its turn is still to be heard.
func (f *follower) isOursAndActive(ctx context.Context, id string) (bool, error) {
	if ours, known := f.ours[id]; known && !ours {
		return false, nil
	}
	state, err := f.readThread(ctx, "thread/read", object{"threadId": id})
	if err != nil {
		return false, err
	}
	f.ours[id] = id == f.Thread || state.SessionID == f.Thread && state.ParentThreadID != ""
	return f.ours[id] && (state.Status.Type == "active" || f.turns[id] != nil), nil
}

func (f *follower) setSubscribed(ctx context.Context, id string, subscribed bool) (err error) {
	if f.subscribed[id] == subscribed {
		return nil
	}
	if id == f.Thread && subscribed {
		f.tell(f.Refresh())
		f.stopListening, err = f.locks.listening.take(ctx)
	} else if id == f.Thread {
		f.stopListening()
	}
	f.subscribed[id] = subscribed && err == nil
	return err
}
