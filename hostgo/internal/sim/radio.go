//go:build cgo

package sim

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sys/home"
)

// identityVersion starts the stored identity, which goes on with the certificate and then its key, both in PEM.
const identityVersion = 1

// Radio is a virtual dial's place on a network.
type Radio struct {
	machine.Radio
	net.Listener // of TLS connections
}

// Listen opens a dial's TLS port. Its key and certificate are made at first, and then kept in its flash.
func Listen(at netip.AddrPort, flash machine.Flash) (*Radio, error) {
	certificate, err := loadIdentity(flash)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(at))
	if err != nil {
		return nil, err
	}
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	return &Radio{
		machine.Radio{Certificate: string(public), IP: at.Addr().String(), Port: listener.Addr().(*net.TCPAddr).AddrPort().Port()},
		tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}),
	}, nil
}

func loadIdentity(flash machine.Flash) (tls.Certificate, error) {
	if stored := flash.Load("identity"); len(stored) > 0 && stored[0] == identityVersion {
		if certificate, err := tls.X509KeyPair(stored[1:], stored[1:]); err == nil {
			return certificate, nil
		}
	}
	identity, err := newIdentity()
	if err == nil {
		err = flash.Save("identity", append([]byte{identityVersion}, identity...))
	}
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(identity, identity)
}

func newIdentity() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	host := link.HostName(machine.VirtualMAC)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: host}, DNSNames: []string{host}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
	}
	public, publicErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, privateErr := x509.MarshalECPrivateKey(key)
	return append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public}),
		pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private})...,
	), errors.Join(publicErr, privateErr)
}

// Pair does for a Dial with a radio what the cable does for a board, and records it in a hub's folder. It keeps a
// pairing that is there, and never displaces a board's.
func (d *Dial) Pair(folder home.Dir, radio machine.Radio) error {
	record, err := folder.Device()
	if err != nil {
		return err
	}
	if record.ID != "" && record.ID != machine.VirtualMAC {
		return fmt.Errorf("%s is a board's, and stays so; give the virtual dial another AGENT_DIAL_HOME", folder.Path("device.json"))
	}
	if record.Token == "" || record.Cert != radio.Certificate {
		record = home.Device{
			ID: machine.VirtualMAC, Host: link.HostName(machine.VirtualMAC), Cert: radio.Certificate,
			Client: "virtual", Token: randomToken(),
		}
	}
	record.IP, record.Port = radio.IP, int(radio.Port)
	pair, err := frame.Encode(frame.JSON, protocol.Encode(link.Pair{Client: record.Client, Token: record.Token}))
	if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.device.Receive(pair, d.now())
	d.tick()
	if d.device.Screen("Bearer "+record.Token, 0).Refused() {
		return fmt.Errorf("the virtual dial did not take the pairing; delete %s", folder.Path("flash/pairings"))
	}
	return folder.SaveDevice(record)
}

func randomToken() string {
	token := make([]byte, limits.TokenBytes/2)
	rand.Read(token)
	return hex.EncodeToString(token)
}
