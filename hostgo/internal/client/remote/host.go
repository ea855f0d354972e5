package remote

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// settings is what ssh makes of a command line and its configuration files.
type settings map[string]string

func resolve(ctx context.Context, args Args) (settings, error) {
	ask := exec.CommandContext(ctx, "ssh", args.line([]string{"-G", "-T"}, args.session)...)
	ask.Stderr = os.Stderr
	out, err := ask.Output()
	found := settings{}
	for line := range strings.Lines(string(out)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		found[name] = value
	}
	return found, err
}

// keepAlive returns the seconds between ssh's checks of the connection. Without any, a dead tunnel would never be
// noticed and replaced.
func (s settings) keepAlive() string {
	if seconds := s["serveraliveinterval"]; seconds != "" && seconds != "0" {
		return seconds
	}
	return "15"
}

// tunnel names an account on a host, as seen from one computer. It takes nothing from the host, which could then
// pose as another.
func (s settings) tunnel(computer, destination string) protocol.Tunnel {
	route := []string{computer, s["user"], s["hostname"], s["port"], s["proxyjump"], s["proxycommand"]}
	sum := sha256.Sum256([]byte(strings.Join(route, "\x00")))
	return protocol.Tunnel{Key: fmt.Sprintf("%x", sum[:home.TunnelKeyChars/2]), Host: label(destination)}
}

// label returns the host's name as the person typed it, without its user, port or domain.
func label(destination string) string {
	host, isURI := strings.CutPrefix(destination, "ssh://")
	host = host[strings.LastIndex(host, "@")+1:]
	if colon := strings.LastIndex(host, ":"); isURI && colon > strings.LastIndex(host, "]") {
		host = host[:colon]
	}
	if _, err := netip.ParseAddr(host); err != nil {
		host, _, _ = strings.Cut(host, ".")
	}
	host = strings.Map(func(r rune) rune {
		if home.PlainName("a" + string(r)) {
			return r
		}
		return '-'
	}, host)
	if host = protocol.Prefix(strings.Trim(host, "._-"), home.HostChars); host == "" {
		return "ssh"
	}
	return host
}
