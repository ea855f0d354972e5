package daemon

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
)

const (
	watchedFileBytes = 64 << 10
	watchedLogBytes  = 4 << 20
)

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
	info, err := os.Stat(watch.File)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if watch.From == nil {
		return info.Size() <= watchedFileBytes && isIdle(watch, readPart(watch.File, 0, info.Size()))
	}
	for line := range bytes.Lines(readPart(watch.File, max(*watch.From, info.Size()-watchedLogBytes, 0), info.Size())) {
		if len(line) <= watchedFileBytes && isIdle(watch, line) {
			return true
		}
	}
	return false
}

// readPart returns what it can of the bytes between two offsets.
func readPart(path string, from, to int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, max(to-from, 0))
	n, _ := file.ReadAt(data, from)
	return data[:n]
}

func isIdle(watch protocol.Watch, object []byte) bool {
	var fields map[string]any
	mentioned := func(idle string) bool { return bytes.Contains(object, []byte(idle)) }
	// Looking for the words first spares decoding a long log twice a second.
	if watch.From != nil && !slices.ContainsFunc(watch.Idle, mentioned) || json.Unmarshal(object, &fields) != nil {
		return false
	}
	value, ok := fields[watch.Field].(string)
	return ok && slices.Contains(watch.Idle, value)
}
