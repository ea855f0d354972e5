package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sim/svg"
)

//go:embed assets
var assets embed.FS

const (
	// admitBytes and admitTimeout bound what a stranger can have a socket do.
	admitBytes   = 1024
	admitTimeout = 10 * time.Second
	// A page that does not answer a ping is gone, and must stop counting as a screen. The browser answers without
	// running the page's code.
	pingPeriod = 20 * time.Second
)

// Page serves the page's files and its two sockets.
type Page struct {
	Hub client.Client
	// Origins are the addresses that the page may be opened at.
	Origins []string
	// Proxied is another Host to answer to, for a tunnel that puts its target's there.
	Proxied string
	// Admit says who is at the other end of a new socket, or closes it and returns false.
	Admit func(ctx context.Context, r *http.Request, socket *websocket.Conn) (Visitor, bool)
	// Dial returns the virtual dial, and what to call when the page has left it. It or its dial may be nil.
	Dial func() (dial frontend.Dial, leave func())
	// Settings is nil if the page has none.
	Settings Settings

	Command string // starts this program from a shell, for the page's advice
	Demo    bool   // sample sessions are playing
	Board   scene.Board
	Phone   bool

	// speaker is the frontend.Hand of the page that was last used. Only that page records.
	speaker atomic.Value
}

// Visitor is a browser that has been let in.
type Visitor struct {
	Name  string          // for the record
	Valid context.Context // Its sockets close when this ends.
}

// Settings are what a page can read and change besides the hub.
type Settings interface {
	// Watch returns what to send to a visitor, and a channel that is closed when that is out of date.
	Watch(Visitor) (protocol.Message, <-chan struct{})
	// Change carries out a visitor's request. Its error is for the person.
	Change(v Visitor, request []byte) error
}

// LoopbackOrigins returns the addresses of a port on this computer.
func LoopbackOrigins(port int) []string {
	return []string{"http://127.0.0.1:" + strconv.Itoa(port), "http://localhost:" + strconv.Itoa(port)}
}

// NewHTTPServer returns a server that a stranger cannot tie up with slow or large requests.
func NewHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, MaxHeaderBytes: 32 << 10,
		ReadTimeout: admitTimeout, WriteTimeout: 3 * admitTimeout, IdleTimeout: admitTimeout,
	}
}

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.accepts(w, r) {
		p.serve(w, r, strings.TrimPrefix(r.URL.Path, "/"))
	}
}

// accepts refuses other sites: those that ask across origins, and those that point a name of theirs at our address.
func (p *Page) accepts(w http.ResponseWriter, r *http.Request) bool {
	own := slices.IndexFunc(p.Origins, func(origin string) bool {
		return strings.HasSuffix(origin, "//"+r.Host) || p.Proxied != "" && r.Host == p.Proxied
	})
	protect(w.Header(), p.Origins[max(own, 0)])
	// A browser names the origin of every socket, but not of a page that the person opens.
	switch origin := r.Header.Get("Origin"); {
	case own < 0 || origin != p.Origins[own] && (origin != "" || r.Header.Get("Upgrade") != ""):
		http.Error(w, "Agent Dial answers only its own page, at the address that it printed.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		http.Error(w, "Only GET is served.", http.StatusMethodNotAllowed)
	default:
		return true
	}
	return false
}

// inlineScript names the one script inside index.html, for the page's policy.
var inlineScript = sync.OnceValue(func() string {
	page, _ := assets.ReadFile("assets/index.html") // It is embedded.
	_, script, _ := bytes.Cut(page, []byte("<script>"))
	script, _, _ = bytes.Cut(script, []byte("</script>"))
	sum := sha256.Sum256(bytes.ReplaceAll(script, []byte("\r\n"), []byte("\n"))) // as a browser reads a Windows checkout's
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
})

func protect(header http.Header, origin string) {
	// Safari does not count a socket as 'self'.
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self' "+inlineScript()+"; style-src 'self'; font-src 'self'; "+
		"img-src 'self' data:; manifest-src 'self'; connect-src ws"+strings.TrimPrefix(origin, "http")+"; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-DNS-Prefetch-Control", "off")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

func (p *Page) serve(w http.ResponseWriter, r *http.Request, name string) {
	switch {
	case name == "desk":
		p.serveSocket(w, r, p.serveDesk)
	case name == "socket" && p.Dial != nil:
		p.serveSocket(w, r, p.serveDial)
	default:
		serveFile(w, r, name)
	}
}

func (p *Page) serveSocket(w http.ResponseWriter, r *http.Request, serve func(context.Context, *websocket.Conn, Visitor)) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // accepts checked the origin.
	if err != nil {
		return // Accept has replied.
	}
	defer socket.CloseNow() //nolint:errcheck // The page has gone either way.
	socket.SetReadLimit(admitBytes)
	admitting, cancel := context.WithTimeout(r.Context(), admitTimeout)
	visitor, admitted := p.Admit(admitting, r, socket)
	if cancel(); !admitted {
		return
	}
	open, leave := context.WithCancel(visitor.Valid)
	defer leave()
	go func() {
		defer leave()
		for client.Pause(open, pingPeriod) && ping(open, socket) == nil {
			continue
		}
	}()
	serve(open, socket, visitor)
}

func ping(ctx context.Context, socket *websocket.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, pingPeriod)
	defer cancel()
	return socket.Ping(ctx)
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
