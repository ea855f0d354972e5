package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"sync"
	"time"
)

// ticketLife is how long a browser has to start.
const ticketLife = time.Minute

// key is a secret that opens the page until its context ends.
type key struct {
	secret string
	valid  context.Context
	revoke context.CancelFunc
}

func newKey(parent context.Context) key {
	valid, revoke := context.WithCancel(parent)
	return key{rand.Text(), valid, revoke}
}

func (k key) opens(secret string) bool { return same(k.secret, secret) && k.valid.Err() == nil }

// ticket is a secret for a browser's command line, which other users of this computer can read. It buys a key once.
// If it is shown again, one of the two bearers stole it, so the key is revoked.
type ticket struct {
	secret  string
	expires time.Time
	buys    key

	mu   sync.Mutex
	used bool
}

func newTicket(parent context.Context) *ticket {
	return &ticket{secret: rand.Text(), expires: time.Now().Add(ticketLife), buys: newKey(parent)}
}

// redeem reports whether the bearer of a secret may be given the key.
func (t *ticket) redeem(secret string) bool {
	if !same(t.secret, secret) {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.used || time.Now().After(t.expires) {
		t.buys.revoke()
	}
	t.used = true
	return t.buys.valid.Err() == nil
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
