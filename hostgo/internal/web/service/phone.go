package service

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web/notify"
)

// TunnelOrigin returns the origin of a tunnel's address, as a browser would write it.
func TunnelOrigin(address string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery+u.Fragment != "" ||
		strings.Trim(strings.ToLower(u.Host), "abcdefghijklmnopqrstuvwxyz0123456789.-:[]") != "" {
		return "", errors.New("a tunnel's address is https:// and a host, with no path, such as https://desk.example.ts.net")
	}
	return "https://" + strings.TrimSuffix(strings.ToLower(u.Host), ":443"), nil
}

// localAddresses returns this computer's private IPv4 addresses. Those of containers' and VMs' bridges come last.
func localAddresses() (found []string) {
	var bridges []string
	interfaces, _ := net.Interfaces() // With none, the caller says what to do.
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		isBridge := slices.ContainsFunc([]string{"docker", "br-", "virbr", "vmnet", "bridge", "vEthernet", "podman", "utun", "tun"},
			func(prefix string) bool { return strings.HasPrefix(each.Name, prefix) })
		for _, address := range addresses {
			switch ip, _ := netip.ParsePrefix(address.String()); {
			case each.Flags&net.FlagRunning == 0 || !ip.Addr().Is4() || !ip.Addr().IsPrivate():
			case isBridge:
				bridges = append(bridges, ip.Addr().String())
			default:
				found = append(found, ip.Addr().String())
			}
		}
	}
	return append(found, bridges...)
}

func isOwnAddress(address string) bool {
	probe, err := net.Listen("tcp4", address+":0")
	return err == nil && probe.Close() == nil
}

// phoneOrigin is empty if phones are not served.
func phoneOrigin(phone home.Phone) string {
	if phone.Address != "" {
		return "https://" + strings.TrimSuffix(net.JoinHostPort(phone.Address, strconv.Itoa(phone.Port)), ":443")
	}
	return phone.URL
}

// choosePhone fills in what a command has left out from what was chosen before, so that a second phone can join.
// The first of addresses is the default.
func choosePhone(wanted, before home.Phone, addresses []string) (home.Phone, error) {
	wanted.Port = cmp.Or(wanted.Port, before.Port)
	switch {
	case wanted.On():
	case before.URL != "" || before.Address != "" && (isOwnAddress(before.Address) || len(addresses) == 0):
		wanted.URL, wanted.Address = before.URL, before.Address
	case len(addresses) > 0:
		wanted.Address = addresses[0]
	default:
		return wanted, errors.New("this computer has no address on a private network; name one with --address, or use --url with a tunnel")
	}
	if wanted.Address == "" {
		return wanted, nil
	}
	if ip, err := netip.ParseAddr(wanted.Address); err != nil || !ip.Is4() || ip.IsUnspecified() {
		return wanted, errors.New("--address takes one IPv4 address of this computer, such as 192.168.1.20")
	} else if !isOwnAddress(wanted.Address) {
		return wanted, fmt.Errorf("%s is not an address of this computer now; name one with --address", ip)
	}
	if wanted.Address == before.Address && isCurrent(before) {
		wanted.Certificate, wanted.CertificateKey = before.Certificate, before.CertificateKey
		return wanted, nil
	}
	return withNewCertificate(wanted)
}

// servePhones serves as phone says, or not at all if it is off. A phone's key belongs to one origin, so a new origin
// unpairs them all.
func (s *service) servePhones(phone home.Phone) error {
	before := s.desk().Phone
	if s.phone != nil && phone == before {
		return nil
	}
	if phone.Port == before.Port || !phone.On() {
		closeServer(s.phone)
		s.phone = nil
	}
	if phone.On() {
		listener, err := listenForPhones(phone)
		if err != nil {
			return fmt.Errorf("cannot serve phones: %w; choose another --port", err)
		}
		phone.Port = portOf(listener)
		page := s.newPage(true, []string{phoneOrigin(phone)})
		page.Command = "agent-dial" // A phone has no use for this computer's paths.
		if phone.URL != "" {
			page.Proxied = listener.Addr().String()
		}
		s.phone = s.replace(s.phone, listener, newLimiter(page, door{s, true}))
	}
	if phone == before {
		return nil
	}
	return s.savePhone(phone, phoneOrigin(phone) != phoneOrigin(before))
}

func (s *service) savePhone(phone home.Phone, unpair bool) (keyErr error) {
	err := s.change(func(desk *home.Desk) {
		if desk.Phone = phone; unpair {
			desk.Devices = slices.DeleteFunc(desk.Devices, func(d home.PairedDevice) bool { return d.Phone })
			maps.DeleteFunc(s.tickets, func(_ string, t *ticket) bool { return t.phone })
		}
		if phone.URL != "" && desk.PushKey == "" {
			desk.PushKey, desk.PushPublicKey, keyErr = notify.NewPushKeys()
		}
	})
	return errors.Join(err, keyErr)
}

// listenForPhones gives a tunnel plain HTTP on loopback, and the local network only TLS.
func listenForPhones(phone home.Phone) (net.Listener, error) {
	if phone.URL != "" {
		return listen("127.0.0.1", phone.Port)
	}
	certificate, err := keyPair(phone)
	if err != nil {
		return nil, err
	}
	// At login, or away from home, the address is not there to bind to. Connections to any other are dropped.
	listener, err := listen("0.0.0.0", phone.Port)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	return tls.NewListener(&filteredListener{Listener: listener, address: phone.Address, budgets: requestBudgets()}, config), nil
}
