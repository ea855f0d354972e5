package board

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/daemon"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/protocol"
)

// ErrNoBoard means that there is no port to use.
var ErrNoBoard = errors.New("no board is attached; plug one in with a cable that carries data, or name its port in AGENT_DIAL_PORT")

// Find returns the attached board. It never guesses between boards.
func (h *Host) Find() (usb.Port, error) {
	if h.Port == daemon.NoPort {
		return usb.Port{}, ErrNoBoard
	}
	if h.Port != "" {
		return usb.Port{Name: h.Port}, nil
	}
	ports, err := h.List()
	switch {
	case err != nil:
		return usb.Port{}, err
	case len(ports) == 0:
		return usb.Port{}, ErrNoBoard
	case len(ports) == 1:
		return ports[0], nil
	}
	var names []string
	for _, port := range ports {
		names = append(names, port.Name)
	}
	return usb.Port{}, fmt.Errorf("several boards are attached (%s); name one in AGENT_DIAL_PORT", strings.Join(names, ", "))
}

// FindAgain returns a board's current port, whose name may change when the board restarts.
func (h *Host) FindAgain(board usb.Port) string {
	if board.Serial != "" {
		ports, _ := h.List() // The old name is then the best guess.
		for _, port := range ports {
			if port.Serial == board.Serial {
				return port.Name
			}
		}
	}
	return board.Name
}

// WithoutHub keeps every hub, running or yet to start, off the serial ports while it does some work. The pause is short
// and is renewed, so the dial comes back by itself even if this process is killed.
func (h *Host) WithoutHub(ctx context.Context, work func() error) error {
	usersOwn := h.Home.PausedUntil()
	pause := func(until time.Time) error {
		if usersOwn.After(until) {
			until = usersOwn
		}
		if err := h.Home.Pause(until); err != nil {
			return fmt.Errorf("pausing the hub: %w", err)
		}
		// The hub answers when its ports are closed.
		err := client.Client{Home: h.Home, Timeout: h.Timeout}.Do(context.WithoutCancel(ctx), protocol.PortsRescan{})
		if err != nil && !errors.Is(err, client.ErrNoHub) {
			return fmt.Errorf("the hub did not confirm that it has left the port; `agent-dial doctor` may say why: %w", err)
		}
		return nil
	}
	if err := pause(time.Now().Add(h.Lease)); err != nil {
		return err
	}
	working, done := context.WithCancel(context.Background())
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for Sleep(working, h.Lease/6) == nil {
			if err := pause(time.Now().Add(h.Lease)); err != nil {
				h.Say("Warning: %v", err)
			}
		}
	})
	err := work()
	done()
	renewing.Wait()
	return errors.Join(err, pause(time.Now()))
}

// WithBoard has the board to itself while it does some work. It opens the port once first, since its own errors say
// more than esptool's.
func (h *Host) WithBoard(ctx context.Context, board usb.Port, work func() error) error {
	return h.WithoutHub(ctx, func() error {
		stream, err := usb.Open(board.Name)
		if err != nil {
			return fmt.Errorf("%s: %w", board.Name, err)
		}
		if err := stream.Close(); err != nil {
			return err
		}
		return work()
	})
}
