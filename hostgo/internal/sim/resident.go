//go:build cgo

package sim

import "agentdial/hostgo/internal/sim/machine/claw"

// startAgent gives the firmware its resident agent, which runs until the Dial closes. The caller holds the lock.
func (d *Dial) startAgent(options claw.Options) {
	agent := claw.New(options)
	agent.Attach(d.device)
	agent.Start()
	d.agent = agent
	d.hosting.Go(func() {
		for {
			select {
			case <-agent.Changed():
				d.wake()
			case <-agent.Done():
				d.restart(options)
				return
			}
		}
	})
}

// restart follows the end of the agent's task, and starts the whole device again unless the Dial has closed. The
// firmware forgets the old agent before that is freed.
func (d *Dial) restart(options claw.Options) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.device.Reboot(d.now())
	d.agent.Free()
	d.agent = nil
	if !d.closed {
		d.startAgent(options)
		d.tick()
	}
}
