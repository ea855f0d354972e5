// Package shell makes the Go build depend on the shell's C sources, as package firmware does for the dial's.
package shell

import "embed"

// Portable holds the component. Each folder of sources is compiled as one unit.
//
//go:embed */*
var Portable embed.FS
