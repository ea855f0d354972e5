// Package acp stands between an editor and an agent that speak the Agent Client Protocol. Every line goes through
// byte for byte, but for the replies to what the dial itself asked or has already answered.
package acp

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
)

// grace is how long an agent has to end after a signal, and how long its children may then hold its output open.
const grace = 3 * time.Second

// Run runs an agent until it ends, and asks it to when the context does. The error is that of exec.Cmd.Wait, or says
// why the agent did not start.
func Run(ctx context.Context, hub client.Client, command []string, fromEditor io.Reader, toEditor io.Writer) error {
	agent := exec.CommandContext(ctx, command[0], command[1:]...)
	agent.Stderr, agent.WaitDelay = os.Stderr, grace
	agent.Cancel = func() error { return agent.Process.Signal(syscall.SIGTERM) }
	toAgent, err := agent.StdinPipe()
	if err != nil {
		return err
	}
	claims, _ := os.MkdirTemp("", "agent-dial-acp-") // Without it, the agent's own hooks give a session a second tile.
	defer os.RemoveAll(claims)

	p := newProxy(filepath.Base(command[0]), harness.Claims(claims), toAgent, toEditor)
	keeper := hub.Keep(p.fromHub)
	defer keeper.Close()
	p.tell = keeper.Send
	agent.Env, agent.Stdout = append(os.Environ(), p.claims.Variable()), p.editor
	if err := agent.Start(); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(p.agent, fromEditor) // Whichever side has gone, the agent's exit tells.
		p.agent.flush()
		_ = toAgent.Close()
	}()
	defer p.editor.flush()
	return agent.Wait()
}
