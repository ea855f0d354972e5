//go:build cgo

package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func start(t *testing.T) *Server {
	dial := sim.New(sim.Options{})
	t.Cleanup(dial.Close)
	server, err := Start(&Page{Dial: func() (frontend.Dial, func()) { return dial, func() {} }}, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Close() })
	return server
}

type reply struct {
	status    int
	header    http.Header
	url, body string
}

// get follows redirects. The headers come as names and values.
func get(t *testing.T, url string, headers ...string) reply {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, response.Request.URL.String(), string(body)}
}

func openSocket(t *testing.T, pageURL, origin string) (*websocket.Conn, error) {
	header := http.Header{}
	if origin != "" {
		header.Set("Origin", origin)
	}
	//nolint:bodyclose // The library closes it.
	socket, _, err := websocket.Dial(t.Context(), pageURL+"socket", &websocket.DialOptions{HTTPHeader: header})
	if err == nil {
		t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return socket, err
}

func requireClosed(t *testing.T, socket *websocket.Conn) {
	ctx, cancel := context.WithTimeout(t.Context(), dialtest.Patience)
	defer cancel()
	var err error
	for err == nil {
		_, _, err = socket.Read(ctx)
	}
	require.NoError(t, ctx.Err(), "the socket stayed open")
}

func (s *Server) origin() string { return "http://127.0.0.1:" + port(s) }

func TestOnlyTheSecretPathOpensAnything(t *testing.T) {
	s := start(t)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/[A-Z2-7]{26}/$`, s.URL())
	for _, name := range []string{"", "main.js", "fonts/fonts.css"} {
		require.Equal(t, http.StatusOK, get(t, s.URL()+name).status, name)
		for _, secret := range []string{"", "/", s.key.secret[1:] + "/", start(t).key.secret + "/"} {
			refusal := get(t, s.origin()+"/"+secret+name)
			require.Equal(t, http.StatusForbidden, refusal.status)
			require.NotContains(t, refusal.body, s.key.secret)
		}
	}
	require.Equal(t, s.URL(), get(t, strings.TrimSuffix(s.URL(), "/")).url)
	require.Equal(t, http.StatusNotFound, get(t, s.URL()+"../server.go").status)
	_, err := openSocket(t, s.address("WRONG"), s.origin())
	require.ErrorContains(t, err, "403")
}

func TestOtherSitesAreRefusedEvenWithTheSecret(t *testing.T) {
	s := start(t)
	require.Equal(t, http.StatusOK, get(t, s.URL(), "Host", "localhost:"+port(s)).status)
	for _, host := range []string{"example.com:" + port(s), "localhost.example.com:" + port(s), "127.0.0.1"} {
		require.Equal(t, http.StatusForbidden, get(t, s.URL(), "Host", host, "Origin", "http://"+host).status, host)
	}
	for _, origin := range []string{"", "null", "http://example.com", "http://127.0.0.1:1", "https://127.0.0.1:" + port(s)} {
		_, err := openSocket(t, s.URL(), origin)
		require.ErrorContains(t, err, "403", origin)
	}
	_, err := openSocket(t, s.URL(), s.origin())
	require.NoError(t, err)
}

func TestThePageCannotBeFramedOrLeakItsAddress(t *testing.T) {
	header := get(t, start(t).URL()).header
	policy := header.Get("Content-Security-Policy")
	require.Contains(t, policy, "default-src 'none'")
	require.Contains(t, policy, "frame-ancestors 'none'")
	require.NotContains(t, policy, "unsafe")
	require.Equal(t, "no-referrer", header.Get("Referrer-Policy"))
	require.Equal(t, "no-store", header.Get("Cache-Control"))
}

func TestTheBrowsersAddressWorksOnce(t *testing.T) {
	launch := func(s *Server, result error) (url string) {
		require.Equal(t, result, s.Open(func(given string) error { url = given; return result }))
		require.NotContains(t, url, s.key.secret)
		return url
	}

	t.Run("a second bearer shuts out the first", func(t *testing.T) {
		s := start(t)
		ticket := launch(s, nil)
		first := get(t, ticket)
		require.Equal(t, http.StatusOK, first.status)
		require.NotContains(t, []string{ticket, s.URL()}, first.url)
		socket, err := openSocket(t, first.url, s.origin())
		require.NoError(t, err)

		require.Equal(t, http.StatusForbidden, get(t, ticket).status)
		require.Equal(t, http.StatusForbidden, get(t, first.url).status)
		requireClosed(t, socket)
		require.Equal(t, http.StatusOK, get(t, s.URL()).status)
	})
	t.Run("not if no browser started", func(t *testing.T) {
		require.Equal(t, http.StatusForbidden, get(t, launch(start(t), errors.New("no browser"))).status)
	})
	t.Run("not late", func(t *testing.T) {
		s := start(t)
		s.ticket.mu.Lock()
		s.ticket.expires = time.Now().Add(-time.Second)
		s.ticket.mu.Unlock()
		require.Equal(t, http.StatusForbidden, get(t, launch(s, nil)).status)
	})
}

func TestBadInputEndsItsSocketAndLetsGo(t *testing.T) {
	s := start(t)
	waitLeft := func(down bool) {
		require.Eventually(t, func() bool {
			state, _ := dialOf(s).Watch()
			return state.Left == down
		}, dialtest.Patience, time.Millisecond)
	}
	for _, bad := range []string{"{", `{"act":"move","x":1e9}`, `{"act":"` + strings.Repeat("x", limits.PCMFrameBytes) + `"}`} {
		socket, err := openSocket(t, s.URL(), s.origin())
		require.NoError(t, err)
		state, _ := dialOf(s).Watch()
		require.NoError(t, wsjson.Write(t.Context(), socket, input{Act: "press", Part: gesture.LeftPusher, Look: state.Look}))
		waitLeft(true)
		require.NoError(t, socket.Write(t.Context(), websocket.MessageText, []byte(bad)))
		requireClosed(t, socket)
		waitLeft(false)
	}
}

func TestATakenPortSaysWhatToDo(t *testing.T) {
	s := start(t)
	port, err := strconv.Atoi(port(s))
	require.NoError(t, err)
	_, err = Start(&Page{}, port)
	require.ErrorContains(t, err, "--port")
}

func port(s *Server) string { return strings.TrimPrefix(s.page.Origins[0], "http://127.0.0.1:") }

func dialOf(s *Server) frontend.Dial {
	dial, _ := s.page.Dial()
	return dial
}
