package service

import (
	"encoding/base64"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// mostClients bounds the memory that strangers' addresses take.
const mostClients = 4096

// budgets gives each client address a rate.
type budgets struct {
	rate  rate.Limit
	burst int

	mu      sync.Mutex
	clients map[string]*rate.Limiter
}

// requestBudgets allows for loading the page several times over.
func requestBudgets() *budgets { return &budgets{rate: 10, burst: 200} }

// attemptBudgets is for the sockets of clients that are not known to be paired.
func attemptBudgets() *budgets { return &budgets{rate: rate.Every(6 * time.Second), burst: 10} }

func (b *budgets) allow(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.clients[host] == nil {
		if b.clients == nil || len(b.clients) >= mostClients {
			b.clients = map[string]*rate.Limiter{}
		}
		b.clients[host] = rate.NewLimiter(b.rate, b.burst)
	}
	return b.clients[host].Allow()
}

// limiter slows strangers down. Behind a tunnel all clients have one address, so a socket that names a paired key is
// not counted, and a flood cannot cut a phone off. It must still prove that it holds that key.
type limiter struct {
	next               http.Handler
	door               door
	requests, attempts *budgets
}

func newLimiter(next http.Handler, d door) limiter {
	return limiter{next, d, requestBudgets(), attemptBudgets()}
}

func (l limiter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isSocket := r.Header.Get("Upgrade") != ""
	if isSocket && (l.namesPairedKey(r) || l.attempts.allow(r.RemoteAddr)) || !isSocket && l.requests.allow(r.RemoteAddr) {
		l.next.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Retry-After", "10")
	http.Error(w, "Too many requests. Wait a moment.", http.StatusTooManyRequests)
}

func (l limiter) namesPairedKey(r *http.Request) bool {
	key, _ := base64.StdEncoding.DecodeString(r.URL.Query().Get("key")) // What does not decode is not found.
	l.door.mu.Lock()
	defer l.door.mu.Unlock()
	_, paired := l.door.find(key)
	return paired
}

// filteredListener drops connections to any address but one, and floods, before they cost a handshake.
type filteredListener struct {
	net.Listener
	address string
	budgets *budgets
}

func (l *filteredListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if conn.LocalAddr().(*net.TCPAddr).IP.String() == l.address && l.budgets.allow(conn.RemoteAddr().String()) {
			return conn, nil
		}
		_ = conn.Close()
	}
}
