package codex

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/sys/home"
)

// FollowEvent is the dial's own hook event. A hook runs it to start a follower.
const FollowEvent = "Follow"

const (
	// handOverTimeout is how long a turn may be held up for a follower, which usually needs milliseconds.
	handOverTimeout = 5 * time.Second
	lockPoll        = 2 * time.Millisecond
)

// An assignment tells a follower which session is its own.
type assignment struct{ Socket, Thread string }

// handOver starts a follower if there is none, and waits until it listens or gives up. The turn must not go on
// before that, because the server tells what a file edit changes only once, ahead of its approval.
func (h hook) handOver(ctx context.Context) {
	locks := locksOf(h.Hub.Home, h.SessionID)
	gone := func() bool { return !locks.following.held() }
	if gone() {
		// The link's own path may be too long for a socket.
		socket, err := filepath.EvalSymlinks(filepath.Join(configFolder(), "app-server-control", "app-server-control.sock"))
		if err != nil {
			return
		}
		follower, err := h.StartCompanion(FollowEvent, assignment{socket, h.SessionID})
		if err != nil {
			return
		}
		exited := make(chan error, 1)
		go func() { exited <- follower.Wait() }()
		gone = func() bool { return len(exited) > 0 }
	}
	ctx, cancel := context.WithTimeout(ctx, handOverTimeout)
	defer cancel()
	for !locks.listening.held() && !gone() && ctx.Err() == nil {
		time.Sleep(lockPoll)
	}
}

// locks tell the hooks about a session's follower. Unlike a note in a file, they go with a follower that is killed.
type locks struct {
	following lock // It runs.
	listening lock // It hears the present turn.
}

func locksOf(dir home.Dir, thread string) locks {
	stem := dir.Path(name, harness.Fingerprint([]byte(thread)))
	return locks{lock(stem + ".following"), lock(stem + ".listening")}
}

// A lock is the path of an empty file.
type lock string

func (l lock) held() bool { return harness.Locked(string(l)) }

// take waits out a hook's look at the lock, and fails if another follower has it.
func (l lock) take(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, handOverTimeout)
	defer cancel()
	file := flock.New(string(l))
	if _, err := file.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() {
		_ = os.Remove(string(l))
		_ = file.Close()
	}, nil
}
