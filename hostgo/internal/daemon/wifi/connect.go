package wifi

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"net"
	"strconv"
	"time"

	"agentdial/hostgo/internal/sys/home"
)

// A board takes seconds over a handshake when it is busy, but answers TCP's first packet at once.
const (
	reachWait     = 2 * time.Second
	handshakeWait = 8 * time.Second
)

var errStranger = errors.New("what answers at the dial's address does not have the pinned certificate")

// Usable reports whether a record says enough to reach its dial: it is paired, pinned and has been on a network.
func Usable(device home.Device) bool {
	return device.Token != "" && device.Cert != "" && device.IP != ""
}

func address(device home.Device) string {
	return net.JoinHostPort(device.IP, strconv.Itoa(device.Port))
}

// connect returns a connection only if the other end has proved that it holds the pinned certificate's key, so the
// token reaches nobody else.
func connect(ctx context.Context, device home.Device) (net.Conn, error) {
	pinned, _ := pem.Decode([]byte(device.Cert))
	if pinned == nil {
		return nil, errors.New("the certificate in device.json is not PEM; plug the dial in and run 'agent-dial pair'")
	}
	config := &tls.Config{
		InsecureSkipVerify: true, // The pin stands in for authorities, names and dates.
		// A post-quantum key share would only lengthen the first record: a board has none.
		CurvePreferences: []tls.CurveID{tls.CurveP256},
		VerifyConnection: func(state tls.ConnectionState) error {
			if !bytes.Equal(state.PeerCertificates[0].Raw, pinned.Bytes) {
				return errStranger
			}
			return nil
		},
	}
	raw, err := (&net.Dialer{Timeout: reachWait}).DialContext(ctx, "tcp", address(device))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeWait)
	defer cancel()
	conn := tls.Client(raw, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = raw.Close()
		return nil, err
	}
	return conn, nil
}

// find connects to the dial at its last address, or else wherever mDNS says that it is, and returns its record with
// the address that worked.
func find(ctx context.Context, device home.Device) (net.Conn, home.Device, error) {
	conn, err := connect(ctx, device)
	if err == nil || net.ParseIP(device.IP).IsLoopback() { // A virtual dial is on no network.
		return conn, device, err
	}
	for _, moved := range lookUp(ctx, device) {
		if conn, err := connect(ctx, moved); err == nil {
			return conn, moved, nil
		}
	}
	return nil, device, err
}
