package harness

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/sys/home"
)

// ownership has a lock for each session id that a bridge reports under. A lock goes with its process, and needs no hub.
type ownership struct {
	home  home.Dir
	locks map[string]*flock.Flock
}

// take separates a session whose id another bridge has. Where no lock can be made, the two only share a tile.
func (o ownership) take(s *Session) {
	path := o.home.Path("owned", Fingerprint([]byte(s.Hello.ID)))
	if o.locks[path] != nil || o.home == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	lock := flock.New(path)
	if mine, err := lock.TryLock(); mine {
		o.locks[path] = lock
	} else if err == nil {
		s.Separate(os.Getppid())
	}
}

func (o ownership) release() {
	for path, lock := range o.locks {
		_ = os.Remove(path) // An empty file that stays does no harm.
		_ = lock.Close()
	}
}
