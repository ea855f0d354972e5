// Package runtime makes the Go build depend on the runtime's C sources, as package firmware does for the dial's.
package runtime

import "embed"

// Portable holds the component. Each folder of sources is compiled as one unit.
//
//go:embed */*
var Portable embed.FS
