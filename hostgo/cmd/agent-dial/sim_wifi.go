//go:build cgo

package main

import (
	"context"
	"net/netip"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/sys/home"
)

// openRadio returns nil if there is no address.
func openRadio(folder home.Dir, address string) (*sim.Radio, error) {
	if address == "" {
		return nil, nil
	}
	at, err := netip.ParseAddrPort(address)
	if err != nil || !at.Addr().Is4() || at.Addr().IsUnspecified() {
		return nil, usageErrorf("--wifi takes one IPv4 address of this computer and a port, such as 127.0.0.1:47838")
	}
	if err := folder.Create(); err != nil {
		return nil, err
	}
	return sim.Listen(at, machine.FolderFlash(folder.Path("flash")))
}

// serveRadio pairs the dial and serves the exchange until stop is called. Only beyond loopback does it use mDNS.
func serveRadio(dial *sim.Dial, radio *sim.Radio, folder home.Dir) (stop func(), err error) {
	if err := dial.Pair(folder, radio.Radio); err != nil {
		return nil, err
	}
	stopAdvertising := func() error { return nil }
	if at := netip.MustParseAddrPort(radio.Addr().String()); !at.Addr().IsLoopback() {
		if stopAdvertising, err = wifi.Advertise(link.HostName(machine.VirtualMAC), at); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan struct{})
	go func() {
		defer close(served)
		dial.ServeExchange(ctx, radio)
	}()
	return func() {
		_ = stopAdvertising() // The process is ending.
		cancel()
		<-served
	}, nil
}
