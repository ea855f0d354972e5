//go:build unix

package client

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// dial does without package net, which would link the C library into the hook program and add a fifth to its cost.
// Connecting to a Unix socket never has to wait.
func dial(path string) (unixConn, error) {
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	if err = syscall.SetNonblock(fd, true); err == nil {
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: path})
	}
	if err != nil {
		_ = syscall.Close(fd)
		return nil, fmt.Errorf("dial unix %s: %w", path, err)
	}
	return socketFile{os.NewFile(uintptr(fd), path)}, nil
}

type socketFile struct{ *os.File }

func (s socketFile) CloseWrite() error {
	raw, err := s.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(fd uintptr) { err = syscall.Shutdown(int(fd), syscall.SHUT_WR) })
	return errors.Join(closed, err)
}
