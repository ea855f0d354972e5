package dialview

import (
	"maps"
	"slices"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// Options are the person's choices, and what their computer can do.
type Options struct {
	Replies       []string
	NoTranscriber bool
}

// overview is what the dials are told besides their tiles. It is kept up to date, so that no event costs a look at
// every session.
type overview struct {
	Options
	hidden  link.Overview               // only its counts
	samples int                         // sessions that can be spoken to with no transcriber
	quotas  map[string][]protocol.Quota // by harness, as last reported
	rev     uint32                      // of the last that was sent
}

// SetOptions may be called at any time.
func (v *View) SetOptions(options Options) {
	v.overview.Options = options
	v.publishOverview()
}

// recount moves a session to the count that it now belongs in, which is none if it is shown or has ended.
func (v *View) recount(s *tile) {
	counts := &v.overview.hidden
	if s.countedIn != nil {
		*s.countedIn--
	}
	switch need := s.Need(); {
	case s.hidden == 0:
		s.countedIn = nil
		return
	case need <= hub.NeedsTerminal:
		s.countedIn = &counts.HiddenWaiting
	case s.Working:
		s.countedIn = &counts.HiddenWorking
	case need == hub.NeedsRepair:
		s.countedIn = &counts.HiddenFailed
	case need == hub.NeedsReply:
		s.countedIn = &counts.HiddenQuestions
	case need == hub.NeedsReading:
		s.countedIn = &counts.HiddenFinished
	default:
		s.countedIn = nil
		return
	}
	*s.countedIn++
}

// noteDetails takes a session's quotas only when they change, since an idle session repeats stale ones.
func (v *View) noteDetails(s *tile) {
	if !slices.Equal(s.quotas, s.Usage.Quotas) {
		s.quotas = s.Usage.Quotas
		v.overview.quotas[s.agent.Harness] = s.quotas
	}
	if s.Sample != "" && !s.hasSample {
		s.hasSample = true
		v.overview.samples++
	}
}

func (v *View) currentOverview() link.Overview {
	o, current := &v.overview, v.overview.hidden
	var quotas []protocol.Quota
	for _, harness := range slices.Sorted(maps.Keys(o.quotas)) {
		for _, quota := range o.quotas[harness] {
			if len(o.quotas) > 1 {
				quota.Name = harness + " " + quota.Name
			}
			quotas = append(quotas, quota)
		}
	}
	current.Hidden, current.NoVoice = len(v.roster.hidden), o.NoTranscriber && o.samples == 0
	return current.WithQuotas(quotas, v.hub.Now()).WithReplies(o.Replies).Sealed(v.hub.Now())
}

func (v *View) publishOverview() {
	if current := v.currentOverview(); current.Rev != v.overview.rev {
		v.overview.rev = current.Rev
		v.broadcast(current)
	}
}
