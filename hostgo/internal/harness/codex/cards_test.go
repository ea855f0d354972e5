package codex

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/harness/toolcall"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// captured reads a request that the real server sent, with other values for some of its parameters.
func captured(t *testing.T, file string, changes object) request {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", file+".json"))
	require.NoError(t, err)
	var sent struct {
		Method string
		Params object
	}
	require.NoError(t, json.Unmarshal(data, &sent))
	maps.Copy(sent.Params, changes)
	params, err := json.Marshal(sent.Params)
	require.NoError(t, err)
	r, forAPerson := readRequest(message{Method: sent.Method, Params: params}, item{}, "/src")
	require.True(t, forAPerson)
	return r
}

func assertOnlyTerminal(t *testing.T, r request, why any) {
	t.Helper()
	assert.True(t, r.card().AtTerminal, why)
	assert.Nil(t, r.response(protocol.Reply{Decision: protocol.DecideAllow}), why)
}

func TestACommandCardHidesNothing(t *testing.T) {
	const approval = "commandExecution-requestApproval"
	card := captured(t, approval, nil).card()
	assert.Equal(t, []string{"touch build.log", "Create the build log?"}, []string{card.Detail, card.Reason})
	assert.Equal(t, []string{"May leave the sandbox"}, card.Notes)

	card = captured(t, approval, object{"environmentId": "prod", "additionalPermissions": object{"network": true}}).card()
	assert.Contains(t, card.Notes, "additionalPermissions: {\"network\":true}\nenvironmentId: prod")

	once := captured(t, approval, object{"availableDecisions": []string{"accept", "cancel"}})
	assert.Empty(t, once.card().Always)
	assert.Nil(t, once.response(protocol.Reply{Decision: protocol.DecideAlways}))

	for _, change := range []object{{"kind": "writeStdin"}, {"command": nil}, {"availableDecisions": []string{"cancel"}}} {
		assertOnlyTerminal(t, captured(t, approval, change), change)
	}
}

func TestWhatCannotBeShownStaysAtTheTerminal(t *testing.T) {
	secret := []object{{"id": "key", "question": "Key?", "isSecret": true, "options": []object{{"label": "A"}}}}
	assertOnlyTerminal(t, captured(t, "tool-requestUserInput", object{"questions": secret}), "a secret")
	assert.Equal(t, protocol.KindAsk, link.NewCard(captured(t, "tool-requestUserInput", nil).card()).Kind)

	for method, params := range map[string]string{
		"item/fileChange/requestApproval":  `{"itemId": "never heard of"}`,
		"item/permissions/requestApproval": `{}`,
		"mcpServer/elicitation/request":    `{"_meta": {"codex_approval_kind": "mcp_tool_call", "tool_name": "t"}, "requestedSchema": {"properties": {"a": {}}}}`,
	} {
		r, forAPerson := readRequest(message{Method: method, Params: []byte(params)}, item{}, "/src")
		assert.True(t, forAPerson)
		assertOnlyTerminal(t, r, method)
	}
	_, forAPerson := readRequest(message{Method: "item/tool/call"}, item{}, "/src")
	assert.False(t, forAPerson)
}

func TestOnlyTheSystemShellIsTakenOffACommand(t *testing.T) {
	for wrapped, want := range map[string]string{
		`/bin/bash -lc ls`:                          "ls",
		"/usr/bin/zsh -c 'a\nb \\n'":                "a\nb \\n",
		`/bin/sh -c "echo \"it's\" \\ "'$HOME; ls'`: `echo "it's" \ $HOME; ls`,
	} {
		assert.Equal(t, want, script(wrapped))
	}
	for _, other := range []string{`/tmp/bin/bash -lc ls`, `bash -lc ls`, `/bin/bash -lc 'ls "$0"' /etc`, `/bin/bash -lc "$x"`, "/bin/sh -c ls\nrm x"} {
		assert.Equal(t, other, script(other))
	}
}

func TestAPatchIsReadStrictlyOrShownWhole(t *testing.T) {
	folder := t.TempDir()
	taken := filepath.Join(folder, "taken")
	require.NoError(t, os.WriteFile(taken, nil, 0o600))
	patchCard := func(patch, folder string) protocol.Question {
		text, _ := json.Marshal(patch)
		return payload{Tool: patchTool, Input: toolcall.Arguments{"command": text}, Cwd: folder}.call().Request()
	}
	wrap := func(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch\n" }

	card := patchCard(wrap("*** Update File: sub/../a\n*** Move to: taken\n@@ func\n keep\n--old\n+++ new\n\n+x\n*** End of File"), folder)
	assert.Equal(t, []protocol.FileEdit{{Path: filepath.Join(folder, "a"), Action: "Move", To: taken, Diff: " keep\n--old\n+++ new\n\n+x\n"}}, card.Files)
	assert.Equal(t, []string{"Overwrites " + taken}, card.Notes)

	for _, body := range []string{
		"*** Update File: a\n+x\n *** Delete File: b", "*** Add File: a\n+x\n  *** Add File: b\n+y", " *** Delete File: b\n*** Add File: a\n+x",
		"*** Add File: ~/a\n+x", "*** Add File: a \n+x", "*** Environment ID: prod\n*** Add File: a\n+x", "*** Move to: a", "",
	} {
		card := patchCard(wrap(body), folder)
		assert.Equal(t, "apply_patch\ncommand: "+strings.ReplaceAll(wrap(body), "\n", "\n  "), card.Detail)
		assert.Empty(t, card.Files)
	}
}
