package claude

import (
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/harness"
)

// A suggestion is a change of permissions that Claude Code proposes. Only these fields are echoed, so nothing is
// granted that the confirmation did not show.
type suggestion struct {
	Type  string `json:"type"`
	Rules []struct {
		Tool    string `json:"toolName"`
		Content string `json:"ruleContent,omitempty"`
	} `json:"rules"`
	Behavior    string `json:"behavior"`
	Destination string `json:"destination"`
}

// allowRules keeps the suggestions that add a rule to a known place. The others switch the session's mode or open
// whole folders.
func allowRules(suggestions []suggestion) []suggestion {
	var kept []suggestion
	for _, s := range suggestions {
		if s.Type == "addRules" && s.Behavior == "allow" && len(s.Rules) > 0 && s.place() != "" {
			kept = append(kept, s)
		}
	}
	return kept
}

func (s suggestion) place() string {
	switch s.Destination {
	case "session":
		return "Until this session ends"
	case "localSettings":
		return "Saved in .claude/settings.local.json for this project"
	case "projectSettings":
		return "Saved in .claude/settings.json, which this project shares"
	case "userSettings":
		return "Saved for all projects in " + harness.ShortPath(filepath.Join(configFolder(), "settings.json"))
	}
	return ""
}

// describeAlways says what Always would allow, in Claude Code's own notation, and for how long.
func describeAlways(suggestions []suggestion) string {
	var lines []string
	for _, s := range allowRules(suggestions) {
		for _, rule := range s.Rules {
			if rule.Content == "" {
				lines = append(lines, "Every use of "+rule.Tool)
			} else {
				lines = append(lines, rule.Tool+"("+rule.Content+")")
			}
		}
		lines = append(lines, s.place())
	}
	return strings.Join(lines, "\n")
}
