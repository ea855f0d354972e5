//go:build cgo

package sim

import (
	"context"
	"io"

	"agentdial/hostgo/internal/client"
)

// StayAttached serves a link to a hub until the context ends. Whenever the hub goes, as it does when it is killed or
// a newer one replaces it, attach is called until it gives another link. The first link may be nil.
func (d *Dial) StayAttached(ctx context.Context, hub io.ReadWriteCloser, attach func(context.Context) (io.ReadWriteCloser, error)) {
	client.Reattach(ctx, func() bool {
		if hub == nil {
			hub, _ = attach(ctx) // The panel says Not connected if this goes on failing.
		}
		if hub == nil {
			return false
		}
		d.serveHub(ctx, hub)
		hub = nil
		return true
	})
}

func (d *Dial) serveHub(ctx context.Context, hub io.ReadWriteCloser) {
	defer hub.Close()
	stop := context.AfterFunc(ctx, func() { _ = hub.Close() })
	defer stop()
	_ = d.Serve(hub, hub) // However the link ended, the remedy is the same.
}
