// Package firmware makes the Go build depend on the portable C sources.
//
// The go command does not notice edits to C files outside a cgo package's own folder, so it would go on testing
// stale firmware. It does notice embedded files, and the cgo binding imports this package for that reason alone.
// Nothing refers to the variable, so the linker leaves the bytes out of the binary.
package firmware

import "embed"

// Portable holds the components that the virtual dial links.
//
//go:embed components/core
var Portable embed.FS
