package dialview

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sys/home"
)

// ErrNoBoard means that a request needs a board on USB.
var ErrNoBoard = errors.New("no dial is attached over USB")

// pairing is a board's standing with this computer. Only a board on USB has one: a virtual dial must never displace
// its record.
type pairing struct {
	paired  bool
	tried   bool         // Pairing was offered on this link.
	pending *home.Device // It is stored once the board's greeting shows that it took it.
}

func (d *Dial) knows(client string) bool {
	return client != "" && slices.Contains(strings.Split(d.greeting.Key, ","), client)
}

// reviewPairing pairs an unpaired board, unless that would displace another's record or undo a forget.
func (v *View) reviewPairing(d *Dial) {
	if d.pending != nil && d.knows(d.pending.Client) && v.env.Store.SaveDevice(*d.pending) == nil {
		d.pending = nil
	}
	record, err := v.env.Store.Device()
	same, forgotten := record.ID == d.greeting.MAC, record.Token == ""
	otherKey := record.Cert != "" && d.network.Cert != "" && record.Cert != d.network.Cert
	d.paired = err == nil && same && !forgotten && !otherKey && d.knows(record.Client)
	vacant := record.ID == "" || same != forgotten
	if err == nil && vacant && !d.greeting.Paired && !d.tried {
		v.offerPairing(d, record)
	}
}

func (v *View) offerPairing(d *Dial, old home.Device) {
	d.tried, d.pending = true, &home.Device{
		ID:     d.greeting.MAC,
		Client: cmp.Or(old.Client, v.env.Random(limits.ClientBytes/2)),
		IP:     d.greeting.IP,
		Host:   link.HostName(d.greeting.MAC),
		Port:   limits.ExchangePort,
		Token:  v.env.Random(limits.TokenBytes / 2),
	}
	v.send(d, link.Pair{Client: d.pending.Client, Token: d.pending.Token})
}

// Pair starts pairing the board on USB, unless it is paired. The board's Status shows when that is done.
func (v *View) Pair() error {
	boards, record, err := v.boards()
	if err != nil {
		return err
	}
	if len(boards) > 1 {
		return errors.New("several dials are attached over USB; unplug all but the one to pair")
	}
	if !boards[0].paired {
		v.offerPairing(boards[0], record)
	}
	return nil
}

// Forget revokes this computer on the paired board, and drops the token.
func (v *View) Forget() error {
	boards, record, err := v.boards()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(boards, func(d *Dial) bool { return d.knows(record.Client) })
	if i < 0 {
		return errors.New("the dial on USB is not paired with this computer")
	}
	board := boards[i]
	if record.ID == board.greeting.MAC {
		if err := v.env.Store.SaveDevice(home.Device{ID: record.ID, Client: record.Client}); err != nil {
			return err
		}
	}
	board.tried, board.pending = true, nil
	v.send(board, link.Forget{Client: record.Client})
	return nil
}

func (v *View) boards() ([]*Dial, home.Device, error) {
	boards := slices.DeleteFunc(slices.Clone(v.dials), func(d *Dial) bool { return d.socket.Port == "" || d.greeting.Product == "" })
	if len(boards) == 0 {
		return nil, home.Device{}, ErrNoBoard
	}
	record, err := v.env.Store.Device()
	return boards, record, err
}
