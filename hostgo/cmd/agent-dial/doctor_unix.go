//go:build unix

package main

import "golang.org/x/sys/unix"

// portAccess does not open the port, which could reset a board or disturb the program that is using it.
func portAccess(name string) error { return unix.Access(name, unix.R_OK|unix.W_OK) }
