package daemon

import (
	"encoding/json"
	"os"
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
)

const watchedFileBytes = 64 << 10

// probe looks at harnesses for the state machine, outside the lock.
func (d *daemon) probe(batches <-chan []hub.Probe) {
	for batch := range batches {
		for _, probe := range batch {
			if finding := look(probe); finding != hub.NothingNew {
				d.do(func(h *hub.Hub) { h.Report(probe, finding) })
			}
		}
	}
}

func look(probe hub.Probe) hub.Finding {
	switch {
	case probe.Process.PID != 0 && !probe.Process.Running():
		return hub.ProcessEnded
	case probe.Watch != nil && saysIdle(*probe.Watch):
		return hub.HarnessIdle
	}
	return hub.NothingNew
}

// saysIdle takes a file that is missing, half written, huge or no plain file as saying nothing.
func saysIdle(watch protocol.Watch) bool {
	if info, err := os.Stat(watch.File); err != nil || !info.Mode().IsRegular() || info.Size() > watchedFileBytes {
		return false
	}
	data, err := os.ReadFile(watch.File)
	var fields map[string]any
	if err != nil || json.Unmarshal(data, &fields) != nil {
		return false
	}
	value, ok := fields[watch.Field].(string)
	return ok && slices.Contains(watch.Idle, value)
}
