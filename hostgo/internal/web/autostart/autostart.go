// Package autostart has the system start the desk page's server when the person logs in: as a systemd user unit, a
// launchd agent, or an entry in Windows's Run key. None of them needs an administrator.
//
// Each system has Enable, Disable, Enabled and StartNow.
package autostart

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"agentdial/hostgo/internal/sys/home"
)

// Server is what to start.
type Server struct {
	Program string
	Home    home.Dir
}

// environment is given to the server, which passes it to a hub that it starts. At login there is none of the shell's.
func (s Server) environment() [][2]string {
	entries := [][2]string{{"AGENT_DIAL_HOME", string(s.Home)}}
	for _, name := range []string{"PATH", "AGENT_DIAL_PORT", "AGENT_DIAL_STT"} {
		if value := os.Getenv(name); value != "" {
			entries = append(entries, [2]string{name, value})
		}
	}
	return entries
}

// run says why a service manager refused.
func run(program string, args ...string) error {
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w %s", program, strings.Join(args, " "), err, bytes.TrimSpace(out))
	}
	return nil
}
