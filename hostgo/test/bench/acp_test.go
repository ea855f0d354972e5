//go:build cgo && unix

package bench

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// echo starts a command that gives back each line, and returns what times one. Behind the proxy, cat is an agent that
// says whatever its editor does, so a line passes the proxy twice.
func echo(b *testing.B, cmd *exec.Cmd) func(line string) time.Duration {
	in, err := cmd.StdinPipe()
	require.NoError(b, err)
	out, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	b.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	lines := bufio.NewReaderSize(out, 1<<16)
	return func(line string) time.Duration {
		line += "\n"
		began := time.Now()
		go io.WriteString(in, line) //nolint:errcheck // The read fails too.
		back, err := lines.ReadString('\n')
		took := time.Since(began)
		require.True(b, err == nil && back == line)
		return took
	}
}

func BenchmarkACP(b *testing.B) {
	rig, _ := dialtest.Start(b)
	proxy := rig.Command("acp", "--", "cat")
	direct, proxied := echo(b, exec.Command("cat")), echo(b, proxy)
	proxied(`{"jsonrpc":"2.0","id":1,"method":"session/new","params":{"cwd":"/src/app"}}`)
	proxied(`{"jsonrpc":"2.0","id":1,"result":{"sessionId":"s"}}`)
	prompt := func(block string) string {
		return `{"jsonrpc":"2.0","id":2,"method":"session/prompt","params":{"sessionId":"s","prompt":[` + block + `]}}`
	}
	update := func(fields string) string {
		return `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{` + fields + `}}}`
	}
	proxied(prompt(`{"type":"text","text":"go"}`))
	code := strings.Repeat(`\tif err := run(\"step\"); err != nil {\n`, 10<<20/41)

	heading("ACP proxy, there and back, ms", "pipe", "added")
	for _, c := range []struct {
		what, line string
		times      int
	}{
		{"a piece of an answer", update(`"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"A few words "}`), 5000},
		{"a tool call", update(`"sessionUpdate":"tool_call","toolCallId":"t","kind":"execute","title":"Test","rawInput":{"command":"go test ./..."}`), 5000},
		{"a 10 MB diff", update(`"sessionUpdate":"tool_call_update","toolCallId":"t","status":"completed",` +
			`"content":[{"type":"diff","path":"/src/app/a.go","newText":"` + code + `"}]`), 9},
		{"a 10 MB picture", prompt(`{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("QUJD", 10<<20/4) + `"}`), 9},
	} {
		var pipe, through []time.Duration
		for range c.times {
			pipe, through = append(pipe, direct(c.line)), append(through, proxied(c.line))
		}
		row(c.what, percentile(pipe, 50), percentile(through, 50)-percentile(pipe, 50))
	}
	rig.WaitStatus("the proxy's turn", func(s protocol.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == "working" })
}
