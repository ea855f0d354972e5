//go:build unix && cgo

package web

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/harnesstest/claudetest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestRealClaudeCodeFromThePageAlone(t *testing.T) {
	c := harnesstest.NewAgent(t)
	program, env := claudetest.Setup(t, c.Home, c.Project, c.Model.URL)
	c.Env = append(c.Env, env...)
	c.Install("claude")
	c.Dial.Unplug()
	t.Cleanup(func() { require.NoError(t, c.Command("open", "--stop").Run()) })
	p := newDevice(startChromium(t), t, c.Rig).asPhone().visit(output(t, c.Rig, "open", "--no-open"))
	claude := exec.Command(program)
	claude.Env, claude.Dir = c.Env, c.Project
	c.Terminal = harnesstest.OpenTerminal(t, claude)
	c.Await("❯")

	write := modeltest.Use("Write", map[string]any{"file_path": c.File("notes.txt"), "content": "first line\nsecond line\n"})
	c.Prompt("two-tools", write, modeltest.Use("Bash", map[string]any{"command": "touch denied"}))
	p.waitSettled("+second line")
	p.press("Allow")
	p.waitSettled("touch denied")
	p.write("not that file\r")
	p.waitIn(".markdown strong", "two-tools")
	require.Equal(t, "first line\nsecond line\n", harnesstest.ReadFile(t, c.File("notes.txt")))
	require.NoFileExists(t, c.File("denied"))
	require.Contains(t, c.Model.Heard(), "not that file")

	c.Script("from-the-page")
	p.waitFor(`document.querySelector(".reply textarea")`)
	p.write("from-the-page\r")
	p.waitIn(".markdown strong", "from-the-page")
}
