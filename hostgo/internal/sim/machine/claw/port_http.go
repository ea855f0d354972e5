package claw

// #include "port.h"
import "C"

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
	"unsafe"
)

// network keeps no connection between exchanges, so there is one at a time, as on a board.
func network() http.RoundTripper {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DisableCompression: true}
}

// exchange is the HTTP exchange that is open. Its body is gathered first, which a computer has the memory for.
type exchange struct {
	asked    *C.claw_request_t
	request  *http.Request
	body     bytes.Buffer
	cancel   context.CancelFunc
	response *http.Response
	reader   *bufio.Reader
}

func networkStatus(err error) C.claw_status_t {
	var failed *net.OpError
	var untrusted *tls.CertificateVerificationError
	switch {
	case err == nil:
		return C.CLAW_OK
	case errors.As(err, &untrusted):
		return C.CLAW_UNTRUSTED
	case errors.As(err, &failed) && (failed.Op == "dial" || failed.Op == "proxyconnect"):
		return C.CLAW_UNREACHABLE
	}
	return C.CLAW_BROKEN
}

// await runs a step of the exchange, and cuts it short if it is cancelled or the server is silent for too long.
func (a *Agent) await(step func() error) C.claw_status_t {
	e := a.exchange
	done := make(chan error, 1)
	go func() { done <- step() }()
	silence := time.NewTimer(time.Duration(e.asked.timeout_ms) * time.Millisecond)
	defer silence.Stop()
	status := C.claw_status_t(C.CLAW_STOPPED)
	for status == C.CLAW_STOPPED && !C.port_claw_cancelled(e.asked) {
		select {
		case err := <-done:
			return networkStatus(err)
		case <-a.wakes:
		case <-silence.C:
			status = C.CLAW_TIMEOUT
		}
	}
	e.cancel()
	<-done
	return status
}

//export clawHTTPOpen
func clawHTTPOpen(handle C.uintptr_t, asked *C.claw_request_t) C.claw_status_t {
	ctx, cancel := context.WithCancel(context.Background())
	request, err := http.NewRequestWithContext(ctx, C.GoString(asked.method), C.GoString(asked.url), nil)
	agentOf(handle).exchange = &exchange{asked: asked, request: request, cancel: cancel}
	if err != nil {
		return C.CLAW_INVALID
	}
	for _, header := range unsafe.Slice(asked.headers, asked.header_count) {
		request.Header.Add(C.GoString(header.name), C.GoString(header.value))
	}
	return C.CLAW_OK
}

//export clawHTTPWrite
func clawHTTPWrite(handle C.uintptr_t, bytes unsafe.Pointer, size C.size_t) C.claw_status_t {
	agentOf(handle).exchange.body.Write(bytesAt(bytes, size))
	return C.CLAW_OK
}

//export clawHTTPRespond
func clawHTTPRespond(handle C.uintptr_t, out *C.claw_response_t) C.claw_status_t {
	a := agentOf(handle)
	e := a.exchange
	e.request.Body, e.request.ContentLength = http.NoBody, int64(e.body.Len())
	if e.body.Len() > 0 {
		e.request.Body = io.NopCloser(&e.body)
	}
	status := a.await(func() (err error) {
		e.response, err = a.options.HTTP.RoundTrip(e.request) //nolint:bodyclose // clawHTTPClose does.
		return err
	})
	if status == C.CLAW_OK {
		e.reader = bufio.NewReader(e.response.Body)
		out.status = C.int(e.response.StatusCode)
		putText(out.content_type[:], e.response.Header.Get("Content-Type"))
		putText(out.retry_after[:], e.response.Header.Get("Retry-After"))
		putText(out.retry_after_ms[:], e.response.Header.Get("Retry-After-Ms"))
		putText(out.should_retry[:], e.response.Header.Get("X-Should-Retry"))
		if e.asked.location != nil {
			putText(unsafe.Slice(e.asked.location, e.asked.location_bytes), e.response.Header.Get("Location"))
		}
	}
	return status
}

//export clawHTTPRead
func clawHTTPRead(handle C.uintptr_t, bytes unsafe.Pointer, size *C.size_t) C.claw_status_t {
	a := agentOf(handle)
	reader, out := a.exchange.reader, bytesAt(bytes, *size)
	*size = 0
	if reader.Buffered() == 0 {
		status := a.await(func() error {
			if _, err := reader.Peek(1); !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		})
		if status != C.CLAW_OK || reader.Buffered() == 0 {
			return status
		}
	}
	read, err := reader.Read(out)
	*size = C.size_t(read)
	return networkStatus(err)
}

//export clawHTTPClose
func clawHTTPClose(handle C.uintptr_t) {
	a := agentOf(handle)
	if a.exchange.cancel(); a.exchange.response != nil {
		_ = a.exchange.response.Body.Close() // All that was wanted of it has been read.
	}
	a.exchange = nil
}
