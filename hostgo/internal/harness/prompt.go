package harness

import "strings"

// ownWords returns a prompt without what a harness or an editor put in front of the person's words.
func ownWords(prompt string) string {
	if _, request, found := strings.Cut(prompt, "\n## My request for Codex:"); found && strings.HasPrefix(strings.TrimSpace(prompt), "# ") {
		prompt = request
	}
	command := ""
	for {
		prompt = strings.TrimSpace(prompt)
		tag := leadingTag(prompt)
		block, rest, closed := strings.Cut(prompt, "</"+tag+">")
		if tag == "" || !closed {
			return strings.TrimSpace(command + prompt)
		}
		if _, inside, _ := strings.Cut(block, ">"); tag == "command-name" || tag == "command-args" {
			command += inside + " " // A slash command is the person's own.
		}
		prompt = rest
	}
}

// leadingTag returns the name of a harness's tag at the start of text. Unlike HTML's, most have several words.
func leadingTag(text string) string {
	end := strings.IndexAny(text, " \n>")
	if !strings.HasPrefix(text, "<") || end < 0 {
		return ""
	}
	if name := text[1:end]; strings.ContainsAny(name, "-_") || name == "skill" || name == "file" || name == "context" {
		return name
	}
	return ""
}
