package wifi

import (
	"context"
	"io"
	"log"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/hashicorp/mdns"

	"agentdial/hostgo/internal/sys/home"
)

const (
	service    = "_agent-dial._tcp"
	lookUpWait = time.Second
	// mostEntries bounds the dials, true or not, that one question can turn up.
	mostEntries = 32
)

func silent() *log.Logger { return log.New(io.Discard, "", 0) }

// lookUp returns the record at each address that claims its host name. Anyone can claim it; the pin decides.
func lookUp(ctx context.Context, device home.Device) []home.Device {
	entries := make(chan *mdns.ServiceEntry, mostEntries)
	// With no network there are no entries, which is answer enough.
	_ = mdns.QueryContext(ctx, &mdns.QueryParam{
		Service: service, Timeout: lookUpWait, Entries: entries, DisableIPv6: true, Logger: silent(),
	})
	close(entries)
	var claims []home.Device
	for entry := range entries {
		if strings.EqualFold(entry.Host, device.Host+".") && entry.AddrV4 != nil {
			device.IP, device.Port = entry.AddrV4.String(), entry.Port
			claims = append(claims, device)
		}
	}
	return claims
}

// Advertise answers mDNS for a virtual dial, as a board does for itself, until stop is called.
func Advertise(host string, at netip.AddrPort) (stop func() error, err error) {
	zone, err := mdns.NewMDNSService(strings.TrimSuffix(host, ".local"), service, "", host+".", int(at.Port()),
		[]net.IP{at.Addr().AsSlice()}, []string{"proto=1"})
	if err != nil {
		return nil, err
	}
	server, err := mdns.NewServer(&mdns.Config{Zone: zone, Logger: silent()})
	if err != nil {
		return nil, err
	}
	return server.Shutdown, nil
}
