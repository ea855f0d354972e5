//go:build cgo

package wifi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/machine"
	"agentdial/hostgo/internal/testkit/devicetest"
)

var (
	tokenA = strings.Repeat("a", limits.TokenBytes)
	tokenB = strings.Repeat("b", limits.TokenBytes)

	welcome = link.Welcome{Proto: limits.Proto, App: link.Product}
)

// desk is the firmware with its exchange, paired with two computers, on a clock that only the test moves.
type desk struct {
	*devicetest.Dial
	t *testing.T
}

func newDesk(t *testing.T) desk {
	d := desk{devicetest.New(t, machine.Options{Radio: &machine.Radio{Certificate: "PEM", IP: "127.0.0.1", Port: 1}}), t}
	d.Send(link.Pair{Client: "a", Token: tokenA}, link.Pair{Client: "b", Token: tokenB})
	return d
}

func (d desk) begin(token, body string) *machine.Call {
	call := d.Begin("Bearer "+token, []byte(body))
	d.Advance(0)
	return call
}

func (d desk) post(token, body string) (int, string) {
	status, reply := d.Reply(d.begin(token, body))
	require.True(d.t, json.Valid(reply), "%s", reply)
	return status, string(reply)
}

func (d desk) allow() {
	d.t.Helper()
	d.Advance(limits.Guard)
	d.Tap("Allow")
}

// caller is one client. It numbers its requests if seq starts above zero, and is a hub if link does.
type caller struct {
	desk
	token, name string
	seq, link   int
}

func (d desk) caller(name string) *caller { return &caller{desk: d, token: tokenA, name: name} }

func (d desk) hub(token string) *caller {
	return &caller{desk: d, token: token, name: "hub", seq: 1, link: 1}
}

func (c *caller) body(wait time.Duration, messages ...protocol.Message) string {
	list := strings.ReplaceAll(strings.TrimSpace(string(protocol.Lines(messages...))), "\n", ",")
	body := fmt.Sprintf(`{"client":%q,"seq":%d,"link":%d,"wait":%d,"messages":[%s]}`, c.name, c.seq, c.link, wait.Milliseconds(), list)
	if c.seq > 0 {
		c.seq++
	}
	return body
}

func (c *caller) finish(call *machine.Call) []protocol.Message {
	c.t.Helper()
	status, body := c.Reply(call)
	require.Equal(c.t, http.StatusOK, status, "%s", body)
	var reply struct{ Commands []json.RawMessage }
	require.NoError(c.t, json.Unmarshal(body, &reply))
	vocabulary := protocol.ToAdapter
	if c.link > 0 {
		vocabulary = link.FromDial
	}
	var commands []protocol.Message
	for _, command := range reply.Commands {
		m, err := vocabulary.Decode(command)
		require.NoError(c.t, err)
		commands = append(commands, m)
	}
	return commands
}

func (c *caller) repeat(body string) []protocol.Message {
	c.t.Helper()
	return c.finish(c.begin(c.token, body))
}

func (c *caller) say(messages ...protocol.Message) []protocol.Message {
	c.t.Helper()
	return c.repeat(c.body(0, messages...))
}

func list(messages ...protocol.Message) []protocol.Message { return messages }

func hello(id string) protocol.Hello {
	return protocol.Hello{ID: id, Caps: []string{"answer", "approve", "stop", "prompt"}}
}

// These three are about the session cli:a.

func approval(requestID, command string) protocol.Question {
	return protocol.Question{ID: "cli:a", RequestID: requestID, Questions: protocol.Approval("Run command"), Detail: command}
}

func allowed(requestID string) protocol.Answer {
	return protocol.Answer{ID: "cli:a", RequestID: requestID, Answers: map[string]string{"decision": "Allow"}}
}

func closed(requestID string, reason protocol.Reason) protocol.QuestionClose {
	return protocol.QuestionClose{ID: "cli:a", RequestID: requestID, Reason: reason}
}

func only[M protocol.Message](messages []protocol.Message) (found []M) {
	for _, m := range messages {
		if m, ok := m.(M); ok {
			found = append(found, m)
		}
	}
	return found
}
