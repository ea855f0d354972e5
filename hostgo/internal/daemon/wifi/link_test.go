//go:build cgo

package wifi_test

import (
	"bufio"
	"io"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestNewsDoesNotWaitForAPollAndIsRepeatedAfterALoss(t *testing.T) {
	radio, err := sim.Listen(netip.MustParseAddrPort("127.0.0.1:0"), machine.MemoryFlash{})
	require.NoError(t, err)
	defer radio.Close()
	link := wifi.NewLink(home.Device{IP: radio.IP, Port: int(radio.Port), Cert: radio.Certificate, Token: tokenA})
	ended := make(chan error)
	go func() { ended <- link.Run(nil, nil) }()

	// This dial never replies.
	readTwo := func(between func()) (bodies [2]string) {
		conn, err := radio.Accept()
		require.NoError(t, err)
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(dialtest.Patience)))
		reader := bufio.NewReader(conn)
		for i := range bodies {
			request, err := http.ReadRequest(reader)
			require.NoError(t, err)
			body, err := io.ReadAll(request.Body)
			require.NoError(t, err)
			if bodies[i] = string(body); i == 0 {
				between()
			}
		}
		return bodies
	}
	first := readTwo(func() { link.Send(protocol.Toast{Text: "news"}) })
	require.Contains(t, first[0], `"messages":[]`)
	require.Contains(t, first[1], "news")
	require.Equal(t, first, readTwo(func() {}))
	link.Close()
	require.NoError(t, <-ended)
}
