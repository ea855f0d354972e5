package machine

// #include "port.h"
import "C"

import (
	"runtime"
	"time"
	"unsafe"
)

// Radio describes a dial's place on a network, which it is on whatever network it is told to join.
type Radio struct {
	Certificate string // PEM
	IP          string
	Port        uint16
}

// Call is a request to the exchange that waits for its reply. The methods that make and take one need a Device with
// a Radio. Call them after a Tick, and Tick again afterwards.
type Call struct {
	call C.exchange_call_t
	boot C.uint32_t
}

// Refused reports whether the reply will be an error.
func (c *Call) Refused() bool { return c.call.status != C.EXCHANGE_OK }

func spanOf(text string) C.span_t {
	return C.span_t{bytes: (*C.char)(unsafe.Pointer(unsafe.StringData(text))), size: C.size_t(len(text))}
}

// Screen judges a request by its Authorization header and its size, before its body is read.
func (d *Device) Screen(authorization string, size uint) *Call {
	defer runtime.KeepAlive(d)
	return &Call{C.exchange_authorize(d.port.exchange, spanOf(authorization), C.size_t(size)), d.port.boots}
}

// Begin acts on a request, and overwrites its body.
func (d *Device) Begin(authorization string, body []byte) *Call {
	defer runtime.KeepAlive(d)
	text := (*C.char)(unsafe.Pointer(unsafe.SliceData(body)))
	return &Call{C.exchange_begin(d.port.exchange, spanOf(authorization), text, C.size_t(len(body))), d.port.boots}
}

// Timeout returns how much longer a reply may wait, which is zero once it is due.
func (d *Device) Timeout(c *Call) time.Duration {
	defer runtime.KeepAlive(d)
	if c.boot != d.port.boots {
		return 0
	}
	call := &c.call
	return time.Duration(C.exchange_timeout(d.port.exchange, call)) * time.Millisecond
}

// Reply returns a call's HTTP status and body. After a Reboot there is none, and the status is zero.
func (d *Device) Reply(c *Call) (status int, body []byte) {
	defer runtime.KeepAlive(d)
	if c.boot != d.port.boots {
		return 0, nil
	}
	call := &c.call
	body = make([]byte, C.exchange_reply(d.port.exchange, call, C.sink_t{}))
	C.port_reply(d.port, call, (*C.char)(unsafe.Pointer(unsafe.SliceData(body))))
	return int(c.call.status), body
}

// Unread says that a call's connection was reset after its reply.
func (d *Device) Unread(c *Call) {
	defer runtime.KeepAlive(d)
	if c.boot == d.port.boots {
		call := &c.call
		C.exchange_unread(d.port.exchange, call)
	}
}
