// Package luascript makes the Go build depend on the Lua binding's C sources, as package firmware does for the dial's.
package luascript

import "embed"

// Portable holds the component. Each folder of sources is compiled as one unit.
//
//go:embed */*
var Portable embed.FS
