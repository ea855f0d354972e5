package copilot

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
)

// endingEvent is the dial's own. Only Copilot's log has the answer, or says that an error has ended the turn, and that
// is written some time after the hook. So a companion waits for it.
const (
	endingEvent   = "Ending"
	endingTimeout = 5 * time.Second
	logPoll       = 50 * time.Millisecond
)

func (h hook) reportEnding(ctx context.Context) error {
	for deadline := time.Now().Add(endingTimeout); time.Now().Before(deadline) && client.Pause(ctx, logPoll); {
		if ending := h.loggedEnding(); ending != nil {
			return h.Report(ctx, ending)
		}
	}
	if h.Erred {
		return nil // Copilot is trying again.
	}
	return h.Report(ctx, h.Finished(""))
}

// loggedEnding returns nil until the log has caught up with the hook.
func (h hook) loggedEnding() protocol.Message {
	answer := ""
	for line := range bytes.Lines(harness.ReadTail(h.Log)) {
		var entry struct {
			Type, AgentID string
			Timestamp     time.Time
			Data          struct{ Content, Message string }
		}
		_ = json.Unmarshal(line, &entry) // The first line may be cut, and so may the last.
		switch later := entry.Timestamp.UnixMilli() > h.Timestamp; {
		case entry.AgentID != "":
		case later && !h.Erred:
			return h.Finished(answer)
		case later && entry.Type == "session.error":
			return h.Failed(entry.Data.Message)
		case entry.Type == "user.message":
			answer = ""
		case entry.Type == "assistant.message":
			answer = entry.Data.Content
		}
	}
	return nil
}
