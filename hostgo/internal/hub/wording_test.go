package hub

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
)

func TestTheRecordHasACommandsProgramsAndNoArgument(t *testing.T) {
	for command, want := range map[string]string{
		"redis-cli -a hunter2 ping":                         "redis-cli",
		"PW=hunter2 ./deploy.sh && git push | tee hunter2":  "./deploy.sh, git, tee",
		"export X=hunter2; echo $(cat hunter2) > hunter2":   "export, echo, cat",
		"mysql <<EOF\nhunter2\nEOF\nls":                     "mysql, ls",
		"echo 'one\nhunter2":                                "echo",
		"curl x\n  -phunter2\n  me:hunter2@host":            "curl, ?",
		"$hunter2 run":                                      "?",
		"ls; ) hunter2":                                     "ls, ?",
		"cat <<EOF\n" + strings.Repeat("hunter2\n", 100000): "?",
	} {
		assert.Equal(t, "command: "+want, outline(protocol.Question{Kind: protocol.RequestCommand, Title: "hunter2", Detail: command}))
	}
}

func TestTheRecordHasOnlyTheKindAndPlaceOfOtherRequests(t *testing.T) {
	tool := func(title, detail string) protocol.Question {
		return protocol.Question{Kind: protocol.RequestTool, Title: title, Detail: detail, Reason: "hunter2"}
	}
	for want, q := range map[string]protocol.Question{
		"edit: /a.env":            {Kind: protocol.RequestEdit, Files: []protocol.FileEdit{{Path: "/a.env", Diff: "+hunter2"}}},
		"plan":                    {Kind: protocol.RequestPlan, Detail: "hunter2"},
		"question":                {Questions: []protocol.Item{{Q: "Use hunter2?"}}},
		"tool: psql":              {Questions: protocol.Approval("hunter2"), Detail: "psql hunter2"},
		"tool: Fetch example.com": tool("Fetch", "https://me:hunter2@example.com/hunter2?hunter2"),
		"tool: Read /etc/hosts":   tool("Read", "/etc/hosts\nhunter2"),
		"tool: mcp__db__drop":     tool(protocol.UseTool, "mcp__db__drop\nkey: hunter2"),
		"tool: ?":                 tool(protocol.UseTool, "login hunter2"),
		"tool: mail: send":        tool("mail: send", "body: hunter2"),
	} {
		assert.Equal(t, want, outline(q))
	}
}
