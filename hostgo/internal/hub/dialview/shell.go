package dialview

import (
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
)

// Shell is a client's session with a dial's shell. The hub only passes its messages on.
type Shell struct {
	dial   *Dial
	n      uint32
	client hub.Peer
}

// AttachShell gives a client an OK, and a way to the shell of a dial that is on a cable.
func (v *View) AttachShell(request protocol.ShellAttach, client hub.Peer) (*Shell, error) {
	d, err := v.dialForClaw(request.Dial)
	if err != nil {
		return nil, err
	}
	s := &Shell{dial: d, n: v.newRequestNumber(), client: client}
	d.shells = append(d.shells, s)
	client.Send(protocol.OK{})
	return s, nil
}

// ToShell passes a message to a session that has not ended.
func (v *View) ToShell(s *Shell, in protocol.ShellIn) {
	if d := s.dial; d != nil {
		if in.N = s.n; in.Kind == protocol.ShellClose {
			s.forget()
		}
		v.send(d, in)
	}
}

func (s *Shell) forget() { s.dial.shells, s.dial = without(s.dial.shells, s), nil }

func (v *View) passShellOut(d *Dial, out protocol.ShellOut) {
	if at := slices.IndexFunc(d.shells, func(s *Shell) bool { return s.n == out.N }); at >= 0 {
		if d.shells[at].client.Send(out); out.Last() {
			d.shells[at].forget()
		}
	} else if !out.Last() && d.socket.WiFi == "" {
		v.send(d, protocol.ShellIn{N: out.N, Kind: protocol.ShellClose}) // It was an earlier hub's.
	}
}

// failShells ends the sessions of a dial that has gone or restarted.
func (d *Dial) failShells() {
	for len(d.shells) > 0 {
		d.shells[0].client.Send(protocol.ShellOut{Kind: protocol.ShellFailed, Text: []byte("the dial was unplugged or restarted")})
		d.shells[0].forget()
	}
}
