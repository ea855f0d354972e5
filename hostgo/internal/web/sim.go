package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

// Server serves the page of `agent-dial sim` under a secret path.
type Server struct {
	page   *Page
	http   *http.Server
	key    key
	ticket *ticket
	stop   context.CancelFunc
}

// Start listens on a loopback port, or with 0 on any, and serves until Close. It sets the page's Origins and Admit.
func Start(page *Page, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w; choose another --port, or none for any free one", err)
	}
	running, stop := context.WithCancel(context.Background())
	s := &Server{page: page, key: newKey(running), ticket: newTicket(running), stop: stop}
	page.Origins, page.Admit = LoopbackOrigins(listener.Addr().(*net.TCPAddr).Port), s.admit
	s.http = NewHTTPServer(http.HandlerFunc(s.serve))
	go s.http.Serve(listener) //nolint:errcheck // It returns only once Close has been called.
	return s, nil
}

// Close stops serving and disconnects every page.
func (s *Server) Close() error {
	s.stop()
	return s.http.Close()
}

// URL returns the page's address. Whoever knows it can approve commands until Close.
func (s *Server) URL() string { return s.address(s.key.secret) }

// Open has a browser show the page. The address that launch gets works once, because it will be on a command line.
func (s *Server) Open(launch func(url string) error) error {
	err := launch(s.address(s.ticket.secret))
	if err != nil {
		s.ticket.buys.revoke()
	}
	return err
}

func (s *Server) address(secret string) string { return s.page.Origins[0] + "/" + secret + "/" }

// keyFor returns the key that starts a request's path.
func (s *Server) keyFor(r *http.Request) (key, bool) {
	secret, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	for _, key := range []key{s.key, s.ticket.buys} {
		if key.opens(secret) {
			return key, true
		}
	}
	return key{}, false
}

func (s *Server) admit(_ context.Context, r *http.Request, _ *websocket.Conn) (Visitor, bool) {
	key, opens := s.keyFor(r)
	return Visitor{"page sim", key.valid}, opens
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if !s.page.accepts(w, r) {
		return
	}
	secret, name, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch key, opens := s.keyFor(r); {
	case opens && inFolder:
		s.page.serve(w, r, name)
	case opens:
		http.Redirect(w, r, "/"+key.secret+"/", http.StatusSeeOther)
	case s.ticket.redeem(secret):
		http.Redirect(w, r, "/"+s.ticket.buys.secret+"/", http.StatusSeeOther)
	default:
		http.Error(w, "This address does not open the dial. Use the one that `agent-dial sim` printed.", http.StatusForbidden)
	}
}
