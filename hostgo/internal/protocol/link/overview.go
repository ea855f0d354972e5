package link

import (
	"math"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// Overview is what a hub tells a dial that belongs to no session on it. Each replaces the last, and a dial starts with
// the zero value. Send it through Sealed.
type Overview struct {
	// Hidden counts the sessions for which the dial has no room. The next five count those in each state.
	Hidden          int `json:"hidden,omitempty"`
	HiddenWaiting   int `json:"hiddenWaiting,omitempty"`
	HiddenFailed    int `json:"hiddenFailed,omitempty"`
	HiddenQuestions int `json:"hiddenQuestions,omitempty"`
	HiddenFinished  int `json:"hiddenFinished,omitempty"` // and not yet seen
	HiddenWorking   int `json:"hiddenWorking,omitempty"`

	// NoVoice means that the computer cannot transcribe, which the dial then says in place of recording.
	NoVoice bool `json:"noVoice,omitempty"`
	// Replies holds the person's own one-tap replies, a line each.
	Replies string `json:"replies,omitempty"`

	// Quota names the plan's fullest limit, or is empty if none is known.
	Quota        string `json:"quota,omitempty"`
	QuotaPercent int    `json:"quotaPercent,omitempty"`
	QuotaResets  int64  `json:"quotaResets,omitempty"` // in seconds since 1970, like Time

	Time int64  `json:"time,omitempty"`
	Rev  uint32 `json:"rev,omitempty"`
}

// WithQuotas sets the quota to the fullest of those that have not been reset by now.
func (o Overview) WithQuotas(quotas []protocol.Quota, now time.Time) Overview {
	o.Quota, o.QuotaPercent, o.QuotaResets = "", 0, 0
	for _, quota := range quotas {
		used, timed := *percent(&quota.Percent), !quota.ResetsAt.IsZero()
		if timed && !quota.ResetsAt.After(now) || o.Quota != "" && used <= o.QuotaPercent {
			continue
		}
		o.Quota = protocol.Field{Chars: limits.QuotaBytes, Bytes: limits.QuotaBytes}.Cut(quota.Name)
		if o.QuotaPercent, o.QuotaResets = used, 0; timed && quota.ResetsAt.Unix() <= math.MaxUint32 {
			o.QuotaResets = quota.ResetsAt.Unix()
		}
	}
	return o
}

// WithReplies sets the replies. What a reply says is what is sent, so one that does not fit whole is left out.
func (o Overview) WithReplies(replies []string) Overview {
	var whole []string
	for _, reply := range replies {
		if reply != "" && Reply.Cut(reply) == reply && len(whole) < limits.Replies {
			whole = append(whole, reply)
		}
	}
	o.Replies = strings.Join(whole, "\n")
	return o
}

// Sealed sets Time, and Rev, which changes only when something other than the time does.
func (o Overview) Sealed(now time.Time) Overview {
	o.Time, o.Rev = 0, 0
	o.Rev, o.Time = revision(o), now.Unix()
	return o
}
