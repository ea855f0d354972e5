//go:build cgo

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/demo"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/machine/lua"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
	"agentdial/hostgo/internal/web"
)

func runSim(cmd *cobra.Command, flags simFlags) error {
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	radio, err := openRadio(hub.Home, flags.wifi)
	if err != nil {
		return err
	}
	dial, stopDial, err := startDial(cmd, hub.Home, flags, radio)
	if err != nil {
		return err
	}
	defer stopDial()
	if radio != nil {
		stopServing, err := serveRadio(dial, radio, hub.Home)
		if err != nil {
			return err
		}
		defer stopServing()
	}
	if flags.stdio {
		return serveStdio(cmd, dial)
	}

	var link io.ReadWriteCloser
	if radio != nil {
		err = hub.Do(cmd.Context(), protocol.PortsRescan{})
	} else {
		link, err = hub.Attach(cmd.Context())
	}
	if errors.Is(err, client.ErrNoHub) && hub.Spawn == "" {
		cmd.PrintErrln("Waiting for a hub. Start one with `agent-dial hub`.")
	} else if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	if radio == nil {
		running.Go(func() { dial.StayAttached(ctx, link, hub.Attach) })
	}

	if !flags.headless {
		server, err := servePage(cmd, dial, hub, flags)
		if err != nil {
			return err
		}
		defer server.Close()
	}
	if flags.demo {
		running.Go(func() { demo.Play(ctx, hub, demo.Beat) })
	}
	cmd.PrintErrln("The virtual dial is running. Ctrl-C stops it.")
	<-ctx.Done()
	return nil
}

func startDial(cmd *cobra.Command, folder home.Dir, flags simFlags, radio *sim.Radio) (dial *sim.Dial, stop func(), err error) {
	board, err := scene.ParseBoard(flags.board)
	if err != nil {
		return nil, nil, usageErrorf("--board: %w", err)
	}
	options := sim.Options{Port: machine.Options{Board: board, Version: version.Release, Flash: machine.FolderFlash(folder.Path("flash"))}}
	if radio != nil {
		options.Port.Radio = &radio.Radio
	}
	options.LiveMic = flags.mic == "" && !flags.headless && !flags.stdio
	if flags.mic != "" {
		if options.Mic, err = sim.ReadWAV(flags.mic); err != nil {
			return nil, nil, usageErrorf("--mic: %w", err)
		}
	}
	if err := folder.Create(); err != nil {
		return nil, nil, err
	}
	// Two agents in one folder would fire each schedule twice and spoil each other's files.
	lock := flock.New(folder.Path("claw.lock"))
	switch held, err := lock.TryLock(); {
	case err != nil:
		return nil, nil, err
	case held:
		options.Claw = &claw.Options{Version: version.Release, Extension: lua.Extension(), Files: claw.FolderFiles(filepath.Join(folder.Path("flash"), "files"))}
	case !flags.stdio:
		cmd.PrintErrln("Another virtual dial is running claw, so this one goes without.")
	}
	dial = sim.New(options)
	return dial, func() {
		dial.Close()
		_ = lock.Close() // The process is ending.
	}, nil
}

// serveStdio ends with its input, or at Ctrl-C, which does not interrupt a read.
func serveStdio(cmd *cobra.Command, dial *sim.Dial) error {
	served := make(chan error, 1)
	go func() { served <- dial.Serve(cmd.InOrStdin(), cmd.OutOrStdout()) }()
	select {
	case err := <-served:
		return err
	case <-cmd.Context().Done():
		return nil
	}
}

func servePage(cmd *cobra.Command, dial *sim.Dial, hub client.Client, flags simFlags) (*web.Server, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	server, err := web.Start(&web.Page{
		Hub: hub, Command: web.Command(executable, string(hub.Home)), Demo: flags.demo, Board: scene.Board(flags.board),
		Dial: func() (frontend.Dial, func()) { return dial, func() {} },
	}, int(flags.port))
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.URL())
	if !flags.noOpen {
		go func() {
			if err := server.Open(web.LaunchBrowser); err != nil {
				cmd.PrintErrf("No browser opened (%v). Open the address above yourself.\n", err)
			}
		}()
	}
	return server, nil
}
