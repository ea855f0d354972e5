package daemon

import (
	"sync"
	"time"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

// longestRetry leaves a dial that comes back time to be found while its requests still wait for it.
const longestRetry = limits.DialReturn / 2

// radio keeps a Wi-Fi link to the paired dial whenever that is not on the cable.
type radio struct {
	daemon *daemon

	mu      sync.Mutex
	link    *wifi.Link  // nil while there is none
	device  home.Device // as the last link knew it
	problem string
	retry   time.Duration
	resume  time.Time
}

// scan starts or ends the link, as device.json and the cable now demand. After failures it waits longer each time,
// unless it is eager.
func (r *radio) scan(eager bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	device, err := r.daemon.Home.Device()
	wanted := err == nil && wifi.Usable(device) && r.daemon.ctx.Err() == nil
	r.daemon.do(func(*hub.Hub) { wanted = wanted && !r.daemon.dials.OnCable(device.ID) })
	if changed := device != r.device; eager || changed || !wanted {
		r.retry, r.resume = 0, time.Time{}
		if r.link != nil && (changed || !wanted) {
			r.link.Close() // Its end brings another scan.
		}
	}
	switch {
	case !wanted:
		r.problem = ""
	case r.link == nil && !time.Now().Before(r.resume):
		r.start(device)
	}
}

func (r *radio) start(device home.Device) {
	link := wifi.NewLink(device)
	r.link, r.device = link, device
	peer := r.daemon.attachLink(link, endWiFi, dialview.Socket{WiFi: device.ID, Trusted: true, Listen: limits.PortSilence})
	r.daemon.tasks.Go(func() {
		var err error
		peer.carry = func() { err = link.Run(peer, r.moved) }
		heard := peer.run()
		r.ended(heard, err)
		r.scan(false)
	})
}

// moved saves a new address, under the hub's lock because the hub writes the same file.
func (r *radio) moved(found home.Device) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.daemon.do(func(*hub.Hub) {
		if stored, err := r.daemon.Home.Device(); err == nil && stored == r.device && r.daemon.Home.SaveDevice(found) == nil {
			r.device = found
		}
	})
}

func (r *radio) ended(heard bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.link = nil; heard {
		r.retry, r.problem = 0, ""
	}
	if err == nil {
		return
	}
	r.retry = min(max(2*r.retry, time.Second), longestRetry)
	r.resume = time.Now().Add(r.retry)
	if r.problem == "" {
		r.daemon.Log.Warn("the dial was not reached over Wi-Fi", "why", err)
	}
	r.problem = err.Error()
}

// problems says why the paired dial is not on Wi-Fi, if it should be.
func (r *radio) problems(dials []protocol.DialStatus) []protocol.PortStatus {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, d := range dials {
		if d.Link == protocol.LinkWiFi {
			return nil
		}
	}
	if r.problem == "" {
		return nil
	}
	return []protocol.PortStatus{{Port: "Wi-Fi", Problem: r.problem}}
}
