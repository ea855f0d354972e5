//go:build !cgo

package usb

import "errors"

// List fails, because macOS tells a port's vendor only through C.
func List() ([]Port, error) {
	return nil, errors.New("this build has no cgo, so it cannot find a board; name its port in AGENT_DIAL_PORT")
}
