//go:build !cgo

package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func runSim(*cobra.Command, simFlags) error {
	return errors.New("the virtual dial runs the firmware's C, and this binary was built without cgo; " +
		"install a C compiler (gcc or clang) and build it again with CGO_ENABLED=1")
}
