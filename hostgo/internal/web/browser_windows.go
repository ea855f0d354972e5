package web

import "syscall"

// ownGroup asks for nothing, because the shell starts the browser apart from this console.
func ownGroup() *syscall.SysProcAttr { return nil }
