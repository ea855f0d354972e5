// Package shell tests the device's shell, through the client that `agent-dial shell` uses.
package shell
