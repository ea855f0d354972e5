package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

const (
	claimWait   = 5 * time.Second
	claimPoll   = 5 * time.Millisecond
	acceptRetry = 100 * time.Millisecond
)

// ErrRunning means that the folder has a hub, which is not older than this one.
var ErrRunning = errors.New("a hub is already running")

// sockets is a hub's hold on its folder. Whoever has the lock owns the socket files.
type sockets struct {
	lock             *flock.Flock
	adapter, control *listener
}

func claim(ctx context.Context, dir home.Dir, build version.Build) (*sockets, error) {
	if err := dir.CheckLength(); err != nil {
		return nil, err
	}
	if err := dir.Create(); err != nil {
		return nil, err
	}
	s := &sockets{lock: flock.New(dir.Path("hub.lock"))}
	err := takeLock(ctx, dir, build, s.lock)
	if err == nil {
		s.control, err = listen(dir.ControlSocket())
	}
	if err == nil {
		if s.adapter, err = listen(dir.AdapterSocket()); err != nil {
			s.control.stop()
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	return s, nil
}

// takeLock waits for a hub that is starting or leaving, and asks an older one to leave.
func takeLock(ctx context.Context, dir home.Dir, build version.Build, lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(ctx, claimWait)
	defer cancel()
	other := client.Client{Home: dir}
	for ctx.Err() == nil {
		if locked, err := lock.TryLock(); locked || err != nil {
			return err
		}
		if status, err := other.Status(ctx); err == nil {
			if !build.NewerThan(version.Build(status.Hub)) {
				return fmt.Errorf("%w, as process %d", ErrRunning, status.PID)
			}
			_ = other.Quit(ctx) // The lock shows whether it went.
		}
		time.Sleep(claimPoll)
	}
	return fmt.Errorf("a hub holds %s but does not answer; end that process", lock.Path())
}

func (s *sockets) reachable() bool { return s.adapter.inPlace() && s.control.inPlace() }

func (s *sockets) stopListening() {
	s.adapter.stop()
	s.control.stop()
}

type listener struct {
	*net.UnixListener
	path string
	file fs.FileInfo
	once sync.Once
}

func listen(path string) (*listener, error) {
	_ = os.Remove(path) // A killed hub leaves its socket behind.
	socket, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	l := &listener{UnixListener: socket, path: path}
	if err = os.Chmod(path, 0o600); err == nil {
		l.file, err = os.Lstat(path)
	}
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return l, nil
}

func (l *listener) move(path string) error {
	err := os.Rename(l.path, path)
	if err == nil {
		l.path = path
	}
	return err
}

func (l *listener) inPlace() bool {
	file, err := os.Lstat(l.path)
	return err == nil && os.SameFile(file, l.file)
}

// stop leaves alone a socket that another hub has put in this one's place.
func (l *listener) stop() {
	l.once.Do(func() {
		if l.SetUnlinkOnClose(false); l.inPlace() {
			_ = os.Remove(l.path)
		}
		_ = l.Close()
	})
}

// accept serves each connection in a task of its own.
func (d *daemon) accept(l *listener, serve func(net.Conn)) {
	for {
		conn, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptRetry) // It is out of descriptors until a client leaves.
			continue
		}
		d.tasks.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(d.ctx, func() { _ = conn.Close() })()
			serve(conn)
		})
	}
}
