// Package service is the desk page's background server: a lasting address on loopback, paired browsers and phones,
// and notifications. Commands reach it through desk.sock, in the hub's folder.
package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web"
)

// A first port is picked from a range that no system gives to outgoing connections, so that it is still free tomorrow.
const (
	lowestPort = 20000
	portRange  = 10000
)

// ErrRunning means that the folder has a server.
var ErrRunning = errors.New("the desk page's server is already running")

// Config says how to run a server.
type Config struct {
	Hub     client.Client
	Command string // as in web.Page
	// Dial is as in web.Page. Only browsers on this computer get it.
	Dial func() (frontend.Dial, func())
	Log  *slog.Logger
}

type service struct {
	Config
	ctx  context.Context
	stop context.CancelFunc

	// commands guards the listeners and their notes. It is taken before mu.
	commands    sync.Mutex
	page, phone *http.Server
	moved       string // why the address has changed, until a command has said so

	mu      sync.Mutex
	stored  home.Desk // Its slices are replaced, never changed.
	changed chan struct{}
	tickets map[string]*ticket // by secret
	visits  map[string]visit   // by device name
}

// Run serves until the context ends or a command stops it.
func Run(ctx context.Context, config Config) error {
	s, lock, err := open(ctx, config)
	if err != nil {
		return err
	}
	defer lock.Close()
	defer s.stop()
	if err := s.servePage(); err != nil {
		return err
	}
	defer s.closeListeners()
	if err := s.servePhones(s.desk().Phone); err != nil {
		s.Log.Warn("phones are not served", "error", err)
	}
	commands, err := listenForCommands(s.Hub.Home)
	if err != nil {
		return err
	}
	defer commands.Close()
	go s.serveCommands(commands)
	s.Log.Info("serving the desk page", "address", s.address())
	s.notify()
	return nil
}

// open takes the folder's lock and reads what is stored, but serves nothing.
func open(ctx context.Context, config Config) (*service, *flock.Flock, error) {
	dir := config.Hub.Home
	if err := errors.Join(dir.CheckLength(), dir.Create()); err != nil {
		return nil, nil, err
	}
	lock := flock.New(dir.Path("desk.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, ErrRunning
	}
	stored, err := dir.Desk()
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	s := &service{Config: config, stored: stored, changed: make(chan struct{}), tickets: map[string]*ticket{}, visits: map[string]visit{}}
	s.ctx, s.stop = context.WithCancel(ctx)
	return s, lock, nil
}

func (s *service) desk() home.Desk {
	desk, _ := s.watch()
	return desk
}

func (s *service) watch() (home.Desk, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored, s.changed
}

func (s *service) change(edit func(*home.Desk)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changeLocked(edit)
}

// changeLocked takes effect even if the disk fails. The sockets of a device that it removes close at once.
func (s *service) changeLocked(edit func(*home.Desk)) error {
	s.stored.Devices = slices.Clone(s.stored.Devices)
	edit(&s.stored)
	for name, visit := range s.visits {
		if !slices.ContainsFunc(s.stored.Devices, named(name)) {
			visit.end()
			delete(s.visits, name)
		}
	}
	close(s.changed)
	s.changed = make(chan struct{})
	return s.Hub.Home.SaveDesk(s.stored)
}

func (s *service) address() string { return web.LoopbackOrigins(s.desk().Port)[0] + "/" }

// servePage keeps its port if it can. If another program has taken that, it may have served its own page to a paired
// browser, so the page moves and those browsers must pair again.
func (s *service) servePage() error {
	if port := s.desk().Port; port != 0 {
		if listener, err := listen("127.0.0.1", port); err == nil {
			return s.servePageOn(listener)
		}
		s.moved = fmt.Sprintf("Another program has port %d, so the page has a new address. Update your bookmark.", port)
		s.Log.Warn(s.moved)
	}
	listener, err := listen("127.0.0.1", 0)
	if err != nil {
		return err
	}
	return s.servePageOn(listener)
}

func (s *service) servePageOn(listener net.Listener) error {
	if port := portOf(listener); port != s.desk().Port {
		if err := s.change(func(desk *home.Desk) {
			desk.Port, desk.Devices = port, slices.DeleteFunc(desk.Devices, func(d home.PairedDevice) bool { return !d.Phone })
		}); err != nil {
			return errors.Join(err, listener.Close())
		}
	}
	page := s.newPage(false, web.LoopbackOrigins(portOf(listener)))
	page.Dial = s.Dial
	s.page = s.replace(s.page, listener, page)
	return nil
}

func (s *service) newPage(phone bool, origins []string) *web.Page {
	return &web.Page{Hub: s.Hub, Origins: origins, Admit: door{s, phone}.admit, Settings: s, Command: s.Command, Phone: phone}
}

func (s *service) replace(old *http.Server, listener net.Listener, handler http.Handler) *http.Server {
	closeServer(old)
	server := web.NewHTTPServer(handler)
	server.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // A stranger must not fill the log.
	go server.Serve(listener)                                                 //nolint:errcheck // It returns once it is closed.
	return server
}

func (s *service) closeListeners() {
	s.commands.Lock()
	defer s.commands.Unlock()
	closeServer(s.page)
	closeServer(s.phone)
}

func closeServer(server *http.Server) {
	if server != nil {
		_ = server.Close() // Nothing is lost with a listener.
	}
}

// listen takes a port, or with 0 picks one.
func listen(host string, port int) (listener net.Listener, err error) {
	if port != 0 {
		return net.Listen("tcp4", net.JoinHostPort(host, strconv.Itoa(port)))
	}
	for range 20 {
		if listener, err = listen(host, lowestPort+rand.IntN(portRange)); err == nil {
			break
		}
	}
	return listener, err
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }
