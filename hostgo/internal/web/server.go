package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sim/svg"
)

//go:embed assets
var assets embed.FS

// Options configures a Server.
type Options struct {
	Port    int    // 0 for any free one
	Command string // starts this program from a shell, for the page's advice
	Demo    bool   // sample sessions are playing
	Board   scene.Board
}

// Server serves one dial's page.
type Server struct {
	dial    frontend.Dial
	options Options
	http    *http.Server
	port    string
	key     key
	ticket  *ticket
	stop    context.CancelFunc
	// speaker is the hand of the page that was last used. Only that page records.
	speaker atomic.Value
}

// Start listens on loopback and serves until Close.
func Start(dial frontend.Dial, options Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w; choose another --port, or none for any free one", err)
	}
	running, stop := context.WithCancel(context.Background())
	s := &Server{
		dial:    dial,
		options: options,
		port:    strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		key:     newKey(running),
		ticket:  newTicket(running),
		stop:    stop,
	}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second}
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

func (s *Server) address(secret string) string {
	return "http://127.0.0.1:" + s.port + "/" + secret + "/"
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.protect(w.Header())
	if err := s.checkSender(r); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	secret, name, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	for _, key := range []key{s.key, s.ticket.buys} {
		if !key.opens(secret) {
			continue
		}
		switch {
		case !inFolder:
			http.Redirect(w, r, "/"+key.secret+"/", http.StatusSeeOther)
		case name == "socket":
			s.serveSocket(key.valid, w, r)
		default:
			serveFile(w, r, name)
		}
		return
	}
	if s.ticket.redeem(secret) {
		http.Redirect(w, r, "/"+s.ticket.buys.secret+"/", http.StatusSeeOther)
		return
	}
	http.Error(w, "This address does not open the dial. Use the one that `agent-dial sim` printed.", http.StatusForbidden)
}

// checkSender refuses other sites: those that ask across origins, and those that point a name of theirs at loopback.
func (s *Server) checkSender(r *http.Request) error {
	if r.Host != "127.0.0.1:"+s.port && r.Host != "localhost:"+s.port {
		return errors.New("the dial answers only as 127.0.0.1:" + s.port + " or localhost:" + s.port)
	}
	// A browser names the origin of every socket, but not of a page that the person opens.
	origin := r.Header.Get("Origin")
	if origin != "http://"+r.Host && (origin != "" || r.Header.Get("Upgrade") != "") {
		return errors.New("the dial answers only its own page")
	}
	return nil
}

func (s *Server) protect(header http.Header) {
	// Safari does not count a socket as 'self'.
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "+
		"img-src 'self' data:; connect-src ws://127.0.0.1:"+s.port+" ws://localhost:"+s.port+"; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	files := svg.Fonts
	name, isFont := strings.CutPrefix(name, "fonts/")
	if !isFont {
		files, name = assets, "assets/"+cmp.Or(name, "index.html")
	}
	content, err := fs.ReadFile(files, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
