// Package claw makes the Go build depend on the resident agent's C sources, as package firmware does for the dial's.
// It is apart so that an edit here does not rebuild the dial.
package claw

import "embed"

// Portable holds the component. Each folder of sources is compiled as one unit.
//
//go:embed */*
var Portable embed.FS
