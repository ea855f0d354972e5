//go:build cgo

package sim

import (
	"context"
	"io"
	"time"
)

// The wait before attaching again doubles while attempts fail.
const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// StayAttached serves a link to a hub until the context ends. Whenever the hub goes, as it does when it is killed or
// a newer one replaces it, attach is called until it gives another link. The first link may be nil.
func (d *Dial) StayAttached(ctx context.Context, hub io.ReadWriteCloser, attach func(context.Context) (io.ReadWriteCloser, error)) {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		if hub != nil {
			d.serveHub(ctx, hub)
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		hub, _ = attach(ctx) // The panel says Not connected if this goes on failing.
	}
}

func (d *Dial) serveHub(ctx context.Context, hub io.ReadWriteCloser) {
	defer hub.Close()
	stop := context.AfterFunc(ctx, func() { _ = hub.Close() })
	defer stop()
	_ = d.Serve(hub, hub) // However the link ended, the remedy is the same.
}
