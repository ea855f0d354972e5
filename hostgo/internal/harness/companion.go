package harness

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
)

// StartCompanion runs this program again, detached, as the hook for an event of the dial's own with a small payload.
// It outlives this hook, and sees none of the harness's keys.
func (r *Reporter) StartCompanion(event string, payload any) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(payload)
	if err != nil || len(data) >= pipeBytes {
		return nil, errors.Join(err, errors.New("the session's id or folder is too long"))
	}
	input, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	defer feed.Close()
	if _, err := feed.Write(data); err != nil {
		return nil, err
	}
	cmd := r.Hub.Detached(self, r.Hello.Harness, event)
	cmd.Stdin = input
	for _, name := range []string{"AGENT_DIAL_SOCKET", "AGENT_DIAL_NO_SPAWN", "AGENT_DIAL_DETAIL"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	return cmd, cmd.Start()
}
