package claude

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"agentdial/hostgo/internal/protocol"
)

const statusPoll = 50 * time.Millisecond

// A status is Claude Code's own note of what one of its processes is doing. No hook fires when a person says Yes at
// the terminal, nor for Esc in older releases, but this changes at once.
type status struct {
	PID       int    `json:"pid"`
	SessionID string `json:"sessionId"`
	Status    string `json:"status"`          // busy, waiting, idle or shell
	ChangedAt int64  `json:"statusUpdatedAt"` // Unix milliseconds
}

func statusFolder() string { return filepath.Join(configFolder(), "sessions") }

func statusFile(pid int) string { return filepath.Join(statusFolder(), strconv.Itoa(pid)+".json") }

// readStatus returns the zero status for a file that is absent or half written.
func readStatus(path string) (s status) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &s)
	return s
}

// harnessPID returns the process of a session, or 0. Older releases do not pass it on, so it comes from the newest
// status that names the session; a killed process leaves an older one behind.
func harnessPID(sessionID string) int {
	if pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID")); err == nil {
		return pid
	}
	var newest status
	entries, _ := os.ReadDir(statusFolder())
	for _, entry := range entries {
		s := readStatus(filepath.Join(statusFolder(), entry.Name()))
		if s.SessionID == sessionID && s.ChangedAt >= newest.ChangedAt {
			newest = s
		}
	}
	return newest.PID
}

// idleWatch lets the hub see a turn end that no hook reports.
func idleWatch(pid int) *protocol.Watch {
	return &protocol.Watch{File: statusFile(pid), Field: "status", Idle: []string{"idle", "shell"}}
}

// answeredAtTerminal reports whether the harness stopped waiting after this hook began. An earlier change says nothing:
// it belongs to the request before this one, or to a file that a killed process left. Nor does the status describe a
// subagent's request, whose dialog stays hidden while the hook runs.
func (h *hook) answeredAtTerminal() bool {
	s := readStatus(statusFile(h.Hello.PID))
	return h.AgentID == "" && s.SessionID == h.SessionID && s.ChangedAt > h.Hello.At && s.Status != "waiting"
}

// untilAnsweredAtTerminal returns a context that ends then.
func (h *hook) untilAnsweredAtTerminal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for ticks := time.Tick(statusPoll); !h.answeredAtTerminal() && ctx.Err() == nil; {
			<-ticks
		}
	}()
	return ctx, cancel
}
