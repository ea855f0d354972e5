//go:build unix

package web

import "syscall"

// ownGroup keeps the Ctrl-C that stops the dial from also stopping the browser.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
