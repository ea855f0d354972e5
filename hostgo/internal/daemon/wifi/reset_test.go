//go:build cgo && unix

package wifi_test

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sys/home"
)

// watchedListener tells when the server has finished with each connection.
type watchedListener struct {
	net.Listener
	closed chan struct{}
}

type watchedConn struct {
	*tls.Conn
	closed chan<- struct{}
}

func (l watchedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	secured, _ := conn.(*tls.Conn)
	return watchedConn{secured, l.closed}, err
}

func (c watchedConn) Close() error {
	c.closed <- struct{}{}
	return c.Conn.Close()
}

func TestOnlyAClientThatHangsUpUnreadGetsItsCommandsAgain(t *testing.T) {
	flash, folder := machine.MemoryFlash{}, home.Dir(t.TempDir())
	radio, err := sim.Listen(netip.MustParseAddrPort("127.0.0.1:0"), flash)
	require.NoError(t, err)
	dial := sim.New(sim.Options{Port: machine.Options{Flash: flash, Radio: &radio.Radio}})
	t.Cleanup(dial.Close)
	require.NoError(t, dial.Pair(folder, radio.Radio))
	paired, err := folder.Device()
	require.NoError(t, err)
	listener := watchedListener{radio, make(chan struct{}, 16)}
	go dial.ServeExchange(t.Context(), listener)

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(paired.Cert))
	const body = `{"client":"c","messages":[{"t":"hello","id":"cli:a"},
		{"t":"question","id":"cli:a","requestId":"1","questions":[{"key":"k"}]},{"t":"turn.done","id":"cli:a"}]}`
	for _, reads := range []bool{true, false} {
		conn, err := tls.Dial("tcp", radio.Addr().String(), &tls.Config{RootCAs: roots})
		require.NoError(t, err)
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: dial\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
			wifi.Path, paired.Token, len(body), body)
		require.NoError(t, err)
		want := `{"ok":true,"commands":[]}`
		if reads {
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
		} else {
			_, err = conn.NetConn().Read(make([]byte, 1)) // The reply has come.
			require.NoError(t, err)
			want = `{"ok":true,"commands":[{"t":"question.close","id":"cli:a","requestId":"1","reason":"closed"}]}`
		}
		require.NoError(t, conn.NetConn().Close())
		<-listener.closed
		_, reply := post(t, paired, `{"client":"c"}`)
		<-listener.closed
		assert.JSONEq(t, want, reply)
	}
}
