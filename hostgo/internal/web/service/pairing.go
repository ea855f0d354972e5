package service

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/big"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web"
)

// A browser proves itself by signing a challenge, with a key that it made and cannot export. No cookie is used, since
// a browser sends those to every port of a host.

const (
	// TicketLife is how long a pairing link works.
	TicketLife = 5 * time.Minute
	// Past mostDevices of a kind, the one that was paired first is forgotten.
	mostDevices = 32
	// statusUnpaired closes the socket of a browser that is not let in, whatever the reason.
	statusUnpaired websocket.StatusCode = 4401
)

// ticket is the secret of a pairing link. It is never written down.
type ticket struct {
	phone   bool
	expires time.Time
	// exposed marks a link that was on a browser's command line, which other users can read. If two browsers show
	// it, one of them stole it, so neither stays paired.
	exposed bool
	usedBy  []byte
	paired  string // the name of the device that it paired
}

type visit struct {
	valid context.Context
	end   context.CancelFunc
}

// proof is a browser's answer to the challenge.
type proof struct {
	PublicKey []byte `json:"publicKey"`
	Signature []byte `json:"signature"` // r and s, as WebCrypto gives them
	Ticket    string `json:"ticket"`
}

func (p proof) signs(message string) bool {
	const half = 32
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), p.PublicKey)
	if err != nil || len(p.Signature) != 2*half {
		return false
	}
	digest := sha256.Sum256([]byte(message))
	return ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(p.Signature[:half]), new(big.Int).SetBytes(p.Signature[half:]))
}

// door is the way in for browsers on this computer, or for phones. Neither's keys or tickets work at the other.
type door struct {
	*service
	phone bool
}

func (d door) admit(ctx context.Context, r *http.Request, socket *websocket.Conn) (web.Visitor, bool) {
	var p proof
	nonce := rand.Text()
	if wsjson.Write(ctx, socket, map[string]string{"t": "challenge", "nonce": nonce}) != nil || wsjson.Read(ctx, socket, &p) != nil {
		return web.Visitor{}, false
	}
	// The origin is signed too, so that a program on another port cannot pass our challenge to a page of its own.
	if p.signs(r.Header.Get("Origin") + "\n" + nonce) {
		if visitor, paired := d.enter(p, r.UserAgent()); paired {
			return visitor, true
		}
	}
	_ = socket.Close(statusUnpaired, "") // The caller closes it in any case.
	return web.Visitor{}, false
}

func (d door) enter(p proof, userAgent string) (web.Visitor, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if t := d.tickets[p.Ticket]; t != nil && t.phone == d.phone {
		if err := d.redeem(t, p.PublicKey, userAgent); err != nil {
			d.Log.Warn("a pairing will not outlast this server", "error", err)
		}
	}
	device, paired := d.find(p.PublicKey)
	if !paired {
		return web.Visitor{}, false
	}
	if _, known := d.visits[device.Name]; !known {
		valid, end := context.WithCancel(d.ctx)
		d.visits[device.Name] = visit{valid, end}
	}
	return web.Visitor{Name: visitorName(device), Valid: d.visits[device.Name].valid}, true
}

// find needs the lock.
func (d door) find(publicKey []byte) (home.PairedDevice, bool) {
	for _, device := range d.stored.Devices {
		if device.Phone == d.phone && bytes.Equal(device.PublicKey, publicKey) {
			return device, true
		}
	}
	return home.PairedDevice{}, false
}

// redeem uses a ticket up, even for a browser that is already paired.
func (d door) redeem(t *ticket, publicKey []byte, userAgent string) error {
	if t.usedBy != nil && t.exposed && !bytes.Equal(t.usedBy, publicKey) {
		return d.changeLocked(func(desk *home.Desk) { desk.Devices = slices.DeleteFunc(desk.Devices, named(t.paired)) })
	}
	if t.usedBy != nil || t.expired() {
		return nil
	}
	t.usedBy = publicKey
	if _, paired := d.find(publicKey); paired {
		return nil
	}
	t.paired = d.newName(userAgent)
	return d.changeLocked(func(desk *home.Desk) {
		otherKind := func(device home.PairedDevice) bool { return device.Phone != d.phone }
		if kind := slices.DeleteFunc(slices.Clone(desk.Devices), otherKind); len(kind) >= mostDevices {
			desk.Devices = slices.DeleteFunc(desk.Devices, named(kind[0].Name))
		}
		desk.Devices = append(desk.Devices, home.PairedDevice{Name: t.paired, Phone: d.phone, PublicKey: publicKey, Paired: time.Now()})
	})
}

// expired goes by the wall clock, which runs on while the computer sleeps.
func (t *ticket) expired() bool { return time.Now().Round(0).After(t.expires) }

// newName returns a name such as iphone-k7qa. The record keeps it, so it is not numbered: numbers would come again.
func (s *service) newName(userAgent string) string {
	kinds := []string{"iPhone", "iPad", "Android", "Firefox", "Edg", "Chrome", "Safari"}
	kind := "browser"
	if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.Contains(userAgent, kind) }); i >= 0 {
		kind = strings.Replace(kinds[i], "Edg", "Edge", 1)
	}
	for {
		if name := strings.ToLower(kind + "-" + rand.Text()[:4]); !slices.ContainsFunc(s.stored.Devices, named(name)) {
			return name
		}
	}
}

func visitorName(device home.PairedDevice) string {
	if device.Phone {
		return "phone " + device.Name
	}
	return "page " + device.Name
}

func named(name string) func(home.PairedDevice) bool {
	return func(device home.PairedDevice) bool { return device.Name == name }
}

// newLink returns a pairing link. The secret is in the fragment, which a browser sends to no server or tunnel. Only
// the newest link for a phone works.
func (s *service) newLink(address string, t ticket) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.tickets, func(_ string, old *ticket) bool { return old.expired() || old.phone && t.phone })
	secret := rand.Text()
	t.expires = time.Now().Add(TicketLife)
	s.tickets[secret] = &t
	return address + "#pair=" + secret
}

// cancelLink undoes a link that no browser of ours has opened.
func (s *service) cancelLink(link string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, secret, _ := strings.Cut(link, "#pair=")
	t := s.tickets[secret]
	if delete(s.tickets, secret); t == nil || t.paired == "" {
		return nil
	}
	return s.changeLocked(func(desk *home.Desk) { desk.Devices = slices.DeleteFunc(desk.Devices, named(t.paired)) })
}

func (s *service) revoke(name string) error {
	if !slices.ContainsFunc(s.desk().Devices, named(name)) {
		return fmt.Errorf("no device is called %q; `agent-dial phone list` has their names", name)
	}
	return s.change(func(desk *home.Desk) { desk.Devices = slices.DeleteFunc(desk.Devices, named(name)) })
}
