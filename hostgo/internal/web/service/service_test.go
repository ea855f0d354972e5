//go:build unix

package service

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/testenv"
)

const tunnel = "https://desk.example"

// server runs inside the test, with no hub.
type server struct {
	t   *testing.T
	dir home.Dir
}

func start(t *testing.T) server {
	t.Parallel()
	s := server{t, home.Dir(testenv.ShortDir(t))}
	s.run()
	return s
}

func (s server) run() {
	ended := make(chan error)
	go func() {
		ended <- Run(s.t.Context(), Config{Hub: client.Client{Home: s.dir}, Log: slog.New(slog.DiscardHandler)})
	}()
	s.t.Cleanup(func() { require.NoError(s.t, <-ended) })
	require.NoError(s.t, Await(s.t.Context(), s.dir))
}

func (s server) call(c Command) Result {
	result, err := Call(s.t.Context(), s.dir, c)
	require.NoError(s.t, err)
	return result
}

// entrance is where a browser connects, and the origin that it gives.
type entrance struct{ host, origin, ticket string }

func (s server) link(c Command) entrance {
	result := s.call(c)
	origin, ticket, _ := strings.Cut(result.Link, "/#pair=")
	if c.Act == PairPhone {
		return entrance{"127.0.0.1:" + strconv.Itoa(result.PhonePort), origin, ticket}
	}
	return entrance{strings.TrimPrefix(origin, "http://"), origin, ticket}
}

func (s server) pageLink() entrance { return s.link(Command{Act: PairBrowser}) }
func (s server) phoneLink() entrance {
	return s.link(Command{Act: PairPhone, Phone: home.Phone{URL: tunnel}})
}

func (e entrance) with(ticket string) entrance {
	e.ticket = ticket
	return e
}

// browser does what assets/connection.js does.
type browser struct {
	t         *testing.T
	key       *ecdsa.PrivateKey
	publicKey []byte
	signsFor  string // another origin to sign for
}

func (s server) browser() *browser {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(s.t, err)
	public, err := key.PublicKey.Bytes()
	require.NoError(s.t, err)
	return &browser{t: s.t, key: key, publicKey: public}
}

func (b *browser) dial(e entrance) (*websocket.Conn, int) {
	address := "ws://" + e.host + "/desk?key=" + url.QueryEscape(base64.StdEncoding.EncodeToString(b.publicKey))
	//nolint:bodyclose // The library closes it.
	socket, response, err := websocket.Dial(b.t.Context(), address, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {e.origin}}})
	require.NotNil(b.t, response, err)
	if err == nil {
		b.t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, response.StatusCode
}

// enter returns nil if the browser is turned away, which it must be with no word.
func (b *browser) enter(e entrance) *websocket.Conn {
	socket, status := b.dial(e)
	require.Equal(b.t, http.StatusSwitchingProtocols, status)
	var heard struct{ T, Nonce string }
	require.NoError(b.t, wsjson.Read(b.t.Context(), socket, &heard))
	origin := e.origin
	if b.signsFor != "" {
		origin = b.signsFor
	}
	digest := sha256.Sum256([]byte(origin + "\n" + heard.Nonce))
	r, s, err := ecdsa.Sign(rand.Reader, b.key, digest[:])
	require.NoError(b.t, err)
	signature := append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)
	require.NoError(b.t, wsjson.Write(b.t.Context(), socket, proof{b.publicKey, signature, e.ticket}))
	if err := wsjson.Read(b.t.Context(), socket, &heard); err != nil {
		require.Equal(b.t, statusUnpaired, websocket.CloseStatus(err))
		return nil
	}
	require.Equal(b.t, "welcome", heard.T)
	return socket
}

func requireClosed(t *testing.T, socket *websocket.Conn) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for err := error(nil); err == nil; {
		_, _, err = socket.Read(ctx)
	}
	require.NoError(t, ctx.Err(), "the socket stayed open")
}

func TestALinkPairsOneBrowserForGood(t *testing.T) {
	s := start(t)
	link, first, second := s.pageLink(), s.browser(), s.browser()
	require.Nil(t, first.enter(link.with("")))
	require.NotNil(t, first.enter(link))
	require.Nil(t, second.enter(link))

	spare := s.pageLink()
	require.NotNil(t, first.enter(spare))
	require.Nil(t, second.enter(spare), "a paired browser uses its link up too")

	unused := s.pageLink()
	require.NoError(t, Stop(t.Context(), s.dir))
	s.run()
	require.NotNil(t, first.enter(link.with("")), "the address and the pairing last")
	require.Nil(t, second.enter(unused))
}

func TestNothingOnDiskLetsAnyoneIn(t *testing.T) {
	s := start(t)
	link, unused := s.pageLink(), s.phoneLink()
	require.NotNil(t, s.browser().enter(link))
	require.NoError(t, filepath.WalkDir(string(s.dir), func(path string, entry fs.DirEntry, err error) error {
		if entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			require.NotContains(t, string(content), unused.ticket)
		}
		return err
	}))
	desk, err := s.dir.Desk()
	require.NoError(t, err)
	copied := s.browser()
	copied.publicKey = desk.Devices[0].PublicKey
	require.Nil(t, copied.enter(link.with("")))
}

func TestAProofForAnotherPortIsRefused(t *testing.T) {
	s := start(t)
	link, b := s.pageLink(), s.browser()
	require.NotNil(t, b.enter(link))
	b.signsFor = "http://127.0.0.1:1"
	require.Nil(t, b.enter(link))
	link.origin = b.signsFor
	_, status := b.dial(link)
	require.Equal(t, http.StatusForbidden, status)
}

func TestALinkFromACommandLineShutsOutWhoeverWasFirst(t *testing.T) {
	s := start(t)
	link, first := s.link(Command{Act: PairBrowser, Exposed: true}), s.browser()
	socket := first.enter(link)
	require.Nil(t, s.browser().enter(link))
	requireClosed(t, socket)
	require.Nil(t, first.enter(link))

	link = s.link(Command{Act: PairBrowser, Exposed: true})
	socket = first.enter(link)
	s.call(Command{Act: CancelLink, Link: "#pair=" + link.ticket})
	requireClosed(t, socket)
}

func TestALinkExpires(t *testing.T) {
	dir := home.Dir(testenv.ShortDir(t))
	synctest.Test(t, func(t *testing.T) {
		s, lock, err := open(t.Context(), Config{Hub: client.Client{Home: dir}})
		require.NoError(t, err)
		defer lock.Close()
		defer s.stop()
		for key, wait := range map[string]time.Duration{"in time": TicketLife - time.Second, "late": TicketLife + time.Second} {
			secret := strings.TrimPrefix(s.newLink("", ticket{}), "#pair=")
			time.Sleep(wait)
			_, paired := door{s, false}.enter(proof{PublicKey: []byte(key), Ticket: secret}, "")
			require.Equal(t, key == "in time", paired)
		}
	})
}

func TestATakenPortMovesThePageAndUnpairsItsBrowsers(t *testing.T) {
	s := start(t)
	link, b := s.pageLink(), s.browser()
	require.NotNil(t, b.enter(link))
	require.NoError(t, Stop(t.Context(), s.dir))
	other, err := net.Listen("tcp", link.host)
	require.NoError(t, err)
	defer other.Close()
	s.run()
	require.Contains(t, s.call(Command{Act: PairBrowser}).Note, "new address")
	moved := s.pageLink()
	require.NotEqual(t, link.host, moved.host)
	require.Nil(t, b.enter(moved.with("")))
}

func TestPhonesAndBrowsersHaveTheirOwnDoors(t *testing.T) {
	s := start(t)
	desk, err := s.dir.Desk()
	require.NoError(t, err)
	require.False(t, desk.Phone.On())

	page, replaced, phones, b, phone := s.pageLink(), s.phoneLink(), s.phoneLink(), s.browser(), s.browser()
	require.Nil(t, phone.enter(replaced))
	require.Nil(t, phone.enter(phones.with(page.ticket)))
	require.Nil(t, b.enter(page.with(phones.ticket)))
	require.NotNil(t, b.enter(page))
	socket := phone.enter(phones)
	require.Nil(t, b.enter(phones.with("")))
	require.Nil(t, phone.enter(page.with("")))

	desk, err = s.dir.Desk()
	require.NoError(t, err)
	for want, change := range map[string]map[string]any{
		"only itself": {"revoke": desk.Devices[0].Name},
		"https://":    {"push": map[string]string{"endpoint": "http://127.0.0.1:1/"}},
		"two times":   {"quiet": []string{"22:00", "7"}},
	} {
		change["t"] = "settings"
		require.NoError(t, wsjson.Write(t.Context(), socket, change))
		var reply struct {
			T, Refusal string
			Devices    []listedDevice
		}
		for reply.T != "desk.done" {
			require.NoError(t, wsjson.Read(t.Context(), socket, &reply))
			require.LessOrEqual(t, len(reply.Devices), 1)
		}
		require.Contains(t, reply.Refusal, want)
	}

	require.Contains(t, s.call(Command{Act: PairPhone, Phone: home.Phone{URL: "https://other.example"}}).Note, "pair again")
	requireClosed(t, socket)
	require.NotNil(t, b.enter(page))
}

func TestStrangersAreLimitedAndAPairedPhoneIsNot(t *testing.T) {
	s := start(t)
	link, phone, stranger := s.phoneLink(), s.browser(), s.browser()
	paired := phone.enter(link)

	socket, _ := stranger.dial(link)
	require.NoError(t, socket.Write(t.Context(), websocket.MessageText, []byte(`{"ticket": "`+strings.Repeat("a", 2000)+`"}`)))
	requireClosed(t, socket)
	_ = paired.Write(t.Context(), websocket.MessageText, []byte(`{"t": "ping", "x": "`+strings.Repeat("a", 200_000)+`"}`))
	requireClosed(t, paired)

	limited := func(most int, try func() int) {
		for range most {
			if try() == http.StatusTooManyRequests {
				return
			}
		}
		t.Fatalf("%d tries were not limited", most)
	}
	limited(20, func() int { _, status := stranger.dial(link); return status })
	limited(2000, func() int {
		response, err := http.Head("http://" + link.host + "/icon.svg")
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode
	})
	require.NotNil(t, phone.enter(link))
}

func TestRevokingNeedsNoServer(t *testing.T) {
	s := start(t)
	link, phone := s.phoneLink(), s.browser()
	require.NotNil(t, phone.enter(link))
	require.NoError(t, Stop(t.Context(), s.dir))
	desk, err := s.dir.Desk()
	require.NoError(t, err)
	require.ErrorContains(t, Apply(t.Context(), s.dir, Command{Act: Revoke, Name: "nobody"}), "phone list")
	require.NoError(t, Apply(t.Context(), s.dir, Command{Act: Revoke, Name: desk.Devices[0].Name}))
	s.run()
	require.Nil(t, phone.enter(link))
}

// An address that was named, such as a VPN's, need not be one that would be picked. A new one would unpair every phone.
func TestASecondPhoneJoinsAtTheAddressThatWasNamed(t *testing.T) {
	first, err := choosePhone(home.Phone{Address: "127.0.0.1", Port: 8443}, home.Phone{}, nil)
	require.NoError(t, err)
	second, err := choosePhone(home.Phone{}, first, []string{"203.0.113.1"})
	require.NoError(t, err)
	require.Equal(t, first, second)

	moved, err := choosePhone(home.Phone{}, home.Phone{Address: "203.0.113.1"}, []string{"127.0.0.1"})
	require.NoError(t, err)
	require.Equal(t, "127.0.0.1", moved.Address)
}

func TestATunnelsAddress(t *testing.T) {
	for given, want := range map[string]string{
		"https://Desk.Example/": tunnel, "https://desk.example:443": tunnel, "https://desk.example:8443": tunnel + ":8443",
		"http://desk.example": "", "desk.example": "", "https://desk.example/dial": "", "https://a;b": "", "https://u@desk.example": "", "": "",
	} {
		origin, err := TunnelOrigin(given)
		require.Equal(t, want, origin, given)
		require.Equal(t, want == "", err != nil, given)
	}
}
