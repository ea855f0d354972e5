package notify

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
)

// screen notes what a sink is told.
type screen struct {
	*Notifier
	t    *testing.T
	told []string
}

func (s *screen) Show(n Notice)           { s.told = append(s.told, n.Title+": "+n.Body) }
func (s *screen) Withdraw(session string) { s.told = append(s.told, "-"+session) }

// after checks all that was told in the time that follows an update.
func (s *screen) after(sessions []protocol.DeskSession, want ...string) {
	s.t.Helper()
	s.Update(protocol.DeskUpdate{Sessions: sessions})
	time.Sleep(2 * delay)
	s.sending.Lock()
	defer s.sending.Unlock()
	require.Equal(s.t, want, s.told)
	s.told = nil
}

func onScreen(t *testing.T, test func(*screen)) {
	synctest.Test(t, func(t *testing.T) {
		s := &screen{t: t}
		s.Notifier = New(s)
		defer s.Close()
		test(s)
	})
}

func idle(name string, need protocol.DeskNeed) []protocol.DeskSession {
	return []protocol.DeskSession{{ID: name, Name: name, Need: need, Ended: time.Now(), Line: "private"}}
}

func asking(name, request string) []protocol.DeskSession {
	return []protocol.DeskSession{{ID: name, Name: name, Requests: []protocol.DeskRow{{RequestID: request, Line: "rm -rf private"}}}}
}

func TestEachMatterIsAnnouncedOnceAndWithdrawn(t *testing.T) {
	onScreen(t, func(s *screen) {
		s.after(asking("shop", "1"), "shop: Needs your approval")
		s.after(asking("shop", "1"))
		s.after(asking("shop", "2"), "-shop", "shop: Needs your approval")
		s.after([]protocol.DeskSession{{ID: "shop", Name: "shop", Waits: []protocol.DeskRow{{RequestID: "2"}}}}) // It is the same request.
		s.after(idle("shop", protocol.NeedsRepair), "-shop", "shop: Failed")
		s.after(idle("shop", protocol.NeedsReply), "-shop", "shop: Ended on a question")
		s.after(idle("shop", protocol.NeedsReading), "-shop")

		s.Update(protocol.DeskUpdate{Sessions: asking("shop", "answered at once")})
		s.after(idle("shop", ""))
		s.after(asking("shop", "3"), "shop: Needs your approval")
		s.Update(protocol.DeskUpdate{Gone: []string{"shop"}})
		s.after(nil, "-shop")
	})
}

func TestABurstIsOneNotice(t *testing.T) {
	onScreen(t, func(s *screen) {
		for i := range 160 {
			s.Update(protocol.DeskUpdate{Sessions: asking(fmt.Sprint(i), "r")})
		}
		s.after(nil, "Agent Dial: 160 sessions need you")
		s.after(idle("7", ""))
		s.Reset()
		s.after(nil, "-")
	})
}

func TestMutedSessionsAndQuietHoursWait(t *testing.T) {
	onScreen(t, func(s *screen) {
		s.Configure(home.Notifications{Muted: []string{"shop"}})
		s.after(append(asking("shop", "1"), asking("api", "2")...), "api: Needs your approval")
		clock := func(from time.Duration) string { return time.Now().Add(from).Format(ClockFormat) }
		s.Configure(home.Notifications{QuietFrom: clock(-time.Hour), QuietUntil: clock(time.Hour)})
		s.after(idle("api", ""), "-api")
		time.Sleep(58 * time.Minute)
		s.after(nil)
		time.Sleep(2 * time.Minute)
		s.after(nil, "shop: Needs your approval")
	})
}

func TestQuietHoursMayPassMidnight(t *testing.T) {
	night := home.Notifications{QuietFrom: "22:00", QuietUntil: "07:00"}
	for hour, want := range map[int]time.Duration{21: 0, 22: 9 * time.Hour, 0: 7 * time.Hour, 6: time.Hour, 7: 0, 12: 0} {
		require.Equal(t, want, quietLeft(night, time.Date(2030, 5, 1, hour, 0, 0, 0, time.FixedZone("", 9*3600))), hour)
	}
	require.Zero(t, quietLeft(home.Notifications{}, time.Now()))
}
