//go:build !cgo

package main

import "errors"

func drawScenes() (files, error) {
	return nil, errors.New("scenes come from the firmware's own C; install a C compiler")
}
