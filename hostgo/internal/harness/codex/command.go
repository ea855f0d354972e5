package codex

import (
	"regexp"

	"agentdial/hostgo/internal/harness/toolcall"
)

// commandCall always warns of the sandbox: leaving it is why Codex usually asks, but no request says whether it does.
func commandCall(command, folder string) toolcall.Call {
	return toolcall.Call{Kind: toolcall.Command, Tool: "Bash", Subject: command, Folder: folder, Notes: []string{"May leave the sandbox"}}
}

// script takes off the system's shell and the quotes in which the server wraps a command, as the terminal does. Any
// other program, argument or quoting is left to be seen.
func script(command string) string {
	const piece = `'[^']*'|"(?:[^"\\$` + "`" + `]|\\["\\$` + "`" + `])*"|[\w@%+=:,./-]+`
	match := regexp.MustCompile(`^(?:/usr)?/bin/(?:ba|z)?sh -l?c ((?:` + piece + `)+)$`).FindStringSubmatch(command)
	if match == nil {
		return command
	}
	escape := regexp.MustCompile(`\\(.)`)
	return regexp.MustCompile(piece).ReplaceAllStringFunc(match[1], func(text string) string {
		switch text[0] {
		case '\'':
			return text[1 : len(text)-1]
		case '"':
			return escape.ReplaceAllString(text[1:len(text)-1], "$1")
		}
		return text
	})
}
