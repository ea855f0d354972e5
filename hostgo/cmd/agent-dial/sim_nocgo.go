//go:build !cgo

package main

import (
	"errors"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sim/frontend"
)

func runSim(*cobra.Command, simFlags) error {
	return errors.New("the virtual dial runs the firmware's C, and this binary was built without cgo; " +
		"install a C compiler (gcc or clang) and build it again with CGO_ENABLED=1, or use `agent-dial open`")
}

// deskDial leaves the desk page without a dial.
func deskDial(*cobra.Command, client.Client) (show func() (frontend.Dial, func()), closeDial func()) {
	return nil, func() {}
}
