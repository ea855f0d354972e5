package hub

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"agentdial/hostgo/internal/protocol"
)

// parsedBytes is how much of a command is searched for programs.
const parsedBytes = 16 << 10

// outline returns a request's kind and its programs or paths. No pattern finds every password, so the record holds no
// other part of a request unless the person asks for that.
func outline(q protocol.Question) string {
	kind, subjects := q.Typed().Kind, []string(nil)
	switch {
	case kind == protocol.RequestCommand, kind == protocol.RequestTool && q.Kind == "":
		subjects = programs(q.Detail)
	case kind == protocol.RequestTool && strings.HasPrefix(q.Title, protocol.UseTool):
		subjects = []string{toolName(q.Detail)}
	case kind == protocol.RequestTool:
		subjects = []string{strings.TrimSpace(q.Title + " " + location(q.Detail))}
	case kind == protocol.RequestEdit:
		for _, file := range q.Files {
			subjects = append(subjects, file.Path, file.To)
		}
	}
	subjects = slices.DeleteFunc(subjects, func(subject string) bool { return subject == "" })
	return start(strings.TrimSuffix(string(kind)+": "+strings.Join(subjects, ", "), ": "))
}

// programs lists what a shell command runs, once each. A program whose name the shell would work out is a question mark.
func programs(command string) (names []string) {
	const unclosed = 8 // quotes and brackets that the cut may leave open
	parser := syntax.NewParser(syntax.RecoverErrors(unclosed))
	for statement, err := range parser.StmtsSeq(strings.NewReader(protocol.Prefix(command, parsedBytes))) {
		if err != nil {
			return append(names, "?")
		}
		syntax.Walk(statement, func(node syntax.Node) bool {
			name := ""
			switch node := node.(type) {
			case *syntax.DeclClause:
				name = node.Variant.Value
			case *syntax.CallExpr:
				if len(node.Args) > 0 {
					name = cmp.Or(node.Args[0].Lit(), "?")
				}
			}
			if strings.HasPrefix(name, "-") || strings.ContainsAny(name, ":=@") { // an argument, after a broken line
				name = "?"
			}
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
			return true
		})
	}
	return names
}

// toolName returns a detail's first line if it is only a name. Some agents give a call's arguments in its place.
func toolName(detail string) string {
	name, _, _ := strings.Cut(start(detail), "\n")
	if strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}) {
		return "?"
	}
	return name
}

// location returns the path or the site that a tool's detail starts with, if it does.
func location(detail string) string {
	line, _, _ := strings.Cut(start(detail), "\n")
	address, err := url.Parse(line)
	switch {
	case err != nil || strings.ContainsFunc(line, unicode.IsSpace):
		return ""
	case address.Scheme == "http" || address.Scheme == "https":
		return address.Hostname()
	case strings.HasPrefix(line, "/"):
		return address.Path
	}
	return ""
}

// wholeWording returns all that a request asks, not yet redacted.
func wholeWording(q protocol.Question) string {
	q = q.Typed()
	asked, subjects := []string{q.Title}, []string{start(q.Detail)}
	for _, item := range q.Questions[min(1, len(q.Questions)):] {
		asked = append(asked, item.Q)
	}
	for _, file := range q.Files {
		subjects = append(subjects, file.Path)
	}
	text := strings.Join(asked, " / ")
	if subject := strings.Trim(strings.Join(subjects, "\n"), "\n"); subject != "" {
		text += ": " + subject
	}
	return start(text)
}

// describe returns a reply for the record. Unless that keeps text, an option other than Yes or No goes by its number.
func (r *Request) describe(reply protocol.Reply) string {
	answer, taken := r.answer(reply)
	if !taken || reply.Decision != protocol.DecidePick {
		return cmp.Or(reply.Decision.Label(), string(reply.Decision))
	}
	var described []string
	for i, item := range r.Questions {
		labels := answer.Answers[item.Key]
		if !r.recordsText && labels != "Yes" && labels != "No" {
			var options []string
			for _, pick := range answer.Picks[i] {
				options = append(options, fmt.Sprint("option ", pick+1))
			}
			labels = cmp.Or(strings.Join(options, ", "), "own words")
		}
		described = append(described, labels)
	}
	return start(strings.Join(described, " / "))
}
