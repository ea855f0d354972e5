package dialview

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/netip"
	"slices"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// radio is what is known of the radio of a board on USB.
type radio struct {
	network protocol.WiFiState // Its State is empty if the board has no radio.
	asked   uint32             // the N of a WiFi that the board has yet to confirm
}

// owner returns the mark by which the paired board knows this computer on both links, or nothing. It cannot be
// guessed, since whoever shows it takes this computer's sessions over, and it does not give the token away.
func (v *View) owner() string {
	record, err := v.env.Store.Device()
	if err != nil || record.Token == "" || record.Cert == "" {
		return ""
	}
	sum := sha256.Sum256([]byte("owner " + record.Token))
	return hex.EncodeToString(sum[:limits.OwnerBytes/2])
}

// OnCable reports whether the board with this MAC address has greeted over USB, and so needs no Wi-Fi link.
func (v *View) OnCable(mac string) bool {
	return slices.ContainsFunc(v.dials, func(d *Dial) bool { return d.socket.Port != "" && d.greeting.MAC == mac })
}

// preferCable ends the Wi-Fi link of a board that is on USB. With both, each would keep taking the sessions back.
func (v *View) preferCable() {
	for _, d := range v.dials {
		if d.socket.WiFi != "" && v.OnCable(d.socket.WiFi) {
			d.link.Close()
		}
	}
}

// noteNetwork keeps the paired board's address up to date. Its certificate is pinned once for each pairing, and only
// over the cable.
func (v *View) noteNetwork(d *Dial, m protocol.WiFiState) {
	if d.socket.Port == "" {
		return
	}
	if d.network = m; m.N == d.asked {
		d.asked = 0
	}
	v.reviewPairing(d)
	old, err := v.env.Store.Device()
	if err != nil || !d.paired {
		return
	}
	record := old
	record.Cert = cmp.Or(old.Cert, m.Cert)
	if ip, err := netip.ParseAddr(m.IP); err == nil {
		record.IP, record.Port = ip.String(), m.Port
	}
	if record != old && v.env.Store.SaveDevice(record) == nil && old.Cert == "" {
		d.owesWelcome, d.owesSnapshot = true, true // The last welcome had no owner.
	}
}

// JoinNetwork passes a network to the board on USB. The board's Status shows how joining goes.
func (v *View) JoinNetwork(m protocol.WiFi) error {
	boards, _, err := v.boards()
	if err = cmp.Or(m.Check(), err); err != nil {
		return err
	}
	if len(boards) > 1 {
		return errors.New("several dials are attached over USB; unplug all but the one to set up")
	}
	board := boards[0]
	if board.network.State == "" {
		return errors.New(protocol.NoRadio)
	}
	m.N = board.network.N + 1
	board.asked = m.N
	v.send(board, m)
	return nil
}

func (r radio) networkStatus() protocol.NetworkStatus {
	if r.asked != 0 {
		return protocol.NetworkStatus{State: protocol.NetworkSent}
	}
	cut := link.Name.Cut
	state := protocol.NetworkState(cut(string(r.network.State)))
	return protocol.NetworkStatus{State: state, SSID: cut(r.network.SSID), IP: cut(r.network.IP)}
}
