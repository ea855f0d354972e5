package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"agentdial/hostgo/internal/protocol"
)

// threadSettings are a thread's, as the server gives them when it is joined and when they change.
type threadSettings struct {
	Model, ApprovalsReviewer string
	ApprovalPolicy           any // a word, or an object of rules
	CollaborationMode        struct{ Mode string }
}

type quotaWindow struct {
	UsedPercent                  float64
	WindowDurationMins, ResetsAt int64
}

// measure takes a notification with figures or a title of the session's own, and reports whether it was one.
func (f *follower) measure(m message, thread string) bool {
	var p struct {
		ThreadName     string
		ThreadSettings threadSettings
		RateLimits     struct{ Primary, Secondary *quotaWindow }
		TokenUsage     struct {
			Last               struct{ TotalTokens float64 }
			ModelContextWindow float64
		}
	}
	read := func() { _ = json.Unmarshal(m.Params, &p) }
	switch own := thread == f.Thread; {
	case m.Method == "account/rateLimits/updated" && len(f.turns) > 0: // Every client gets it, whoever's turn it was.
		read()
		f.noteQuotas(p.RateLimits.Primary, p.RateLimits.Secondary)
	case m.Method == "thread/tokenUsage/updated" && own:
		read()
		f.SetContext(p.TokenUsage.Last.TotalTokens, p.TokenUsage.ModelContextWindow)
	case m.Method == "thread/settings/updated" && own:
		read()
		f.noteSettings(p.ThreadSettings)
	case m.Method == "thread/name/updated" && own:
		read()
		f.SetTitle(p.ThreadName)
	default:
		return false
	}
	f.tell(f.Hello)
	return true
}

func (f *follower) noteSettings(s threadSettings) {
	mode, _ := s.ApprovalPolicy.(string)
	if s.CollaborationMode.Mode == "plan" {
		mode = "plan"
	} else if s.ApprovalsReviewer != "" && s.ApprovalsReviewer != "user" && mode != "never" {
		mode = "auto_review"
	}
	f.Hello.Usage.Model, f.Hello.Usage.Mode = s.Model, cmp.Or(mode, "custom")
}

func (f *follower) noteQuotas(windows ...*quotaWindow) {
	var quotas []protocol.Quota
	for _, window := range windows {
		if window == nil {
			continue
		}
		quota := protocol.Quota{Name: "plan", Percent: window.UsedPercent}
		if hours := (window.WindowDurationMins + 30) / 60; hours > 24 {
			quota.Name = fmt.Sprint((hours+12)/24, " days")
		} else if hours > 1 {
			quota.Name = fmt.Sprint(hours, " hours")
		}
		if window.ResetsAt > 0 && window.ResetsAt < 1<<36 { // JSON takes no year past 9999.
			quota.ResetsAt = time.Unix(window.ResetsAt, 0).UTC()
		}
		quotas = append(quotas, quota)
	}
	if quotas != nil {
		f.Hello.Usage.Quotas = quotas
	}
}

// countSubagents returns the Hello with the number of subagents at work.
func (f *follower) countSubagents() protocol.Hello {
	count := len(f.turns)
	if f.turns[f.Thread] != nil {
		count--
	}
	f.Hello.Usage.Subagents = &count
	return f.Refresh()
}
