// Package claw links the resident agent into Go, as one more port beside the boards. It needs cgo.
//
// An Agent runs on Go's clock, so a test moves time with testing/synctest. Each folder of the C component is compiled
// as one unit, unit_NAME.c, and calls into the components that package device links.
package claw
