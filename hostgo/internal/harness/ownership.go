package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/sys/home"
)

// lookTimeout is how long a bridge waits out a hook's look at a lock.
const lookTimeout = 100 * time.Millisecond

// ownership has a lock for each session id that a bridge reports under. A lock goes with its process, and needs no hub.
type ownership struct {
	home  home.Dir
	locks map[string]*flock.Flock
}

// take separates a session whose id another bridge has. Where no lock can be made, the two only share a tile.
func (o ownership) take(s *Session) {
	path := ownerLock(o.home, *s)
	if o.locks[path] != nil || o.home == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookTimeout)
	defer cancel()
	lock := flock.New(path)
	if mine, err := lock.TryLockContext(ctx, lookTimeout/10); mine {
		o.locks[path] = lock
	} else if errors.Is(err, context.DeadlineExceeded) {
		s.Separate(os.Getppid())
	}
}

// Owned reports whether a bridge has made the session its own.
func (r *Reporter) Owned() bool { return Locked(ownerLock(r.Hub.Home, r.Session)) }

func ownerLock(dir home.Dir, s Session) string {
	return dir.Path("owned", Fingerprint([]byte(s.Hello.ID)))
}

// Locked reports whether a process holds the lock of a file. The look itself holds it for a moment.
func Locked(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

func (o ownership) release() {
	for path, lock := range o.locks {
		_ = os.Remove(path) // An empty file that stays does no harm.
		_ = lock.Close()
	}
}
