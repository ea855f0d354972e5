//go:build cgo

package main

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/scene"
)

// deskDial returns web.Page's Dial. The dial starts with the first page, and is attached only while one shows it, so
// that no request waits on a dial that nobody can see.
func deskDial(cmd *cobra.Command, hub client.Client) (show func() (frontend.Dial, func()), closeDial func()) {
	var (
		mu       sync.Mutex
		dial     *sim.Dial
		pages    int
		attached sync.WaitGroup
		detach   context.CancelFunc
		stop     = func() {}
	)
	leave := func() {
		mu.Lock()
		defer mu.Unlock()
		if pages--; pages == 0 {
			detach()
			attached.Wait()
		}
	}
	show = func() (frontend.Dial, func()) {
		mu.Lock()
		defer mu.Unlock()
		if dial == nil {
			started, stopDial, err := startDial(cmd, hub.Home, simFlags{board: string(scene.Stopwatch)}, nil)
			if err != nil {
				cmd.PrintErrln("The virtual dial did not start:", err)
				return nil, nil
			}
			dial, stop = started, stopDial
		}
		if pages++; pages == 1 {
			var ctx context.Context
			ctx, detach = context.WithCancel(cmd.Context())
			attached.Go(func() { dial.StayAttached(ctx, nil, hub.Attach) })
		}
		return dial, leave
	}
	return show, func() {
		mu.Lock()
		defer mu.Unlock()
		stop()
	}
}
