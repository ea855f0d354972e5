// Package machine links the portable firmware into Go, as one more port beside the boards. It needs cgo.
//
// A Device has no clock and no goroutine: each call takes the time and returns when the firmware has dealt with it.
//
// Each firmware component is compiled as one unit, component_NAME.c, which includes its sources. To build against an
// altered copy of a source, give `go build -overlay` a replacement for that unit which includes the copy by its
// absolute path.
package machine
