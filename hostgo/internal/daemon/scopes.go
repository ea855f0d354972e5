package daemon

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"os"
	"slices"
	"sync"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// scopeConnections bounds the descriptors and the memory that one share or host can take.
const scopeConnections = 256

// scopes holds the adapter sockets of shares and SSH hosts.
type scopes struct {
	daemon  *daemon
	mu      sync.Mutex
	shares  map[string]*scopedSocket // by name
	tunnels map[string]*scopedSocket // by key
}

type scopedSocket struct {
	*listener
	scope   *hub.Scope
	hangUp  context.CancelFunc
	holders int // the control connections that keep a tunnel's socket open
}

func newScopes(d *daemon) *scopes {
	return &scopes{daemon: d, shares: map[string]*scopedSocket{}, tunnels: map[string]*scopedSocket{}}
}

// open makes its socket in the hub's folder and then moves it. A container can write to its share, so a path in
// there could be a link to some other file by the time that its mode is set.
func (s *scopes) open(path, key, host string) (*scopedSocket, error) {
	d := s.daemon
	if err := d.ctx.Err(); err != nil {
		return nil, err
	}
	l, err := listen(d.Home.Path("new.sock"))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.Chmod(l.path, 0o666), l.move(path)); err != nil {
		l.stop()
		return nil, err
	}
	ctx, hangUp := context.WithCancel(d.ctx)
	socket := &scopedSocket{listener: l, hangUp: hangUp}
	d.do(func(h *hub.Hub) { socket.scope = h.Scope(key, host) })
	room := make(chan struct{}, scopeConnections)
	d.tasks.Go(func() {
		d.accept(l, func(conn net.Conn) {
			select {
			case room <- struct{}{}:
				defer func() { <-room }()
				defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
				d.serveScoped(socket.scope, conn)
			default:
			}
		})
	})
	return socket, nil
}

func (s *scopes) close(socket *scopedSocket) {
	socket.stop()
	socket.hangUp()
	s.daemon.do(func(h *hub.Hub) { h.Unreachable(socket.scope) })
}

// scan gives each share's folder a socket, anew if that was deleted, and closes those whose folder has gone.
func (s *scopes) scan() (problems map[string]error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	names, err := s.daemon.Home.Shares()
	if err != nil {
		return map[string]error{"": err}
	}
	for name, socket := range s.shares {
		if !slices.Contains(names, name) || !socket.inPlace() {
			s.close(socket)
			delete(s.shares, name)
		}
	}
	problems = map[string]error{}
	for _, name := range names {
		if s.shares[name] != nil {
			continue
		}
		if socket, err := s.open(s.daemon.Home.ShareSocket(name), "share "+name, name); err != nil {
			problems[name] = err
		} else {
			s.shares[name] = socket
		}
	}
	return problems
}

// scanFor is scan, and returns what is wrong with one share.
func (s *scopes) scanFor(name string) error {
	problems := s.scan()
	return errors.Join(problems[""], problems[name])
}

// inUse reports whether an adapter elsewhere could call. None of them can start a hub.
func (s *scopes) inUse() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.shares)+len(s.tunnels) > 0
}

func (s *scopes) stopListening() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, socket := range slices.AppendSeq(slices.Collect(maps.Values(s.shares)), maps.Values(s.tunnels)) {
		socket.stop()
	}
}

// serveTunnel keeps a host's socket open for as long as a control connection lasts.
func (s *scopes) serveTunnel(conn net.Conn, request protocol.Tunnel, reply func(protocol.Message)) {
	err := s.hold(request)
	if reply(result(err)); err != nil {
		return
	}
	_, _ = io.Copy(io.Discard, conn)

	s.mu.Lock()
	defer s.mu.Unlock()
	socket := s.tunnels[request.Key]
	if socket.holders--; socket.holders == 0 {
		s.close(socket)
		delete(s.tunnels, request.Key)
	}
}

func (s *scopes) hold(request protocol.Tunnel) error {
	if len(request.Key) != home.TunnelKeyChars || !home.PlainName(request.Key) || !home.PlainName(request.Host) {
		return errors.New("a tunnel needs a key of 8 letters or digits, and a host of 20 at most")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tunnels[request.Key] == nil {
		socket, err := s.open(s.daemon.Home.TunnelSocket(request.Key), "ssh "+request.Key, request.Host)
		if err != nil {
			return err
		}
		s.tunnels[request.Key] = socket
	}
	s.tunnels[request.Key].holders++
	return nil
}
