//go:build cgo

package telegram

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

func (c chat) asks(name, request string) {
	c.Tell(link.Agent{ID: name, Name: name, Harness: "claude"},
		link.Header{ID: name, RequestID: request, Kind: protocol.KindApprove, Text: "secret command", Size: 9})
}

// after lets time pass with the hub alive, and returns all that the bot has sent.
func (c chat) after(span time.Duration) (texts []string) {
	for range span / (5 * time.Second) {
		c.Tell(link.Ping{})
		settle()
	}
	for _, message := range c.messages() {
		texts = append(texts, message.Text)
	}
	return texts
}

func TestNoticesAreOffUntilThePersonChoosesATime(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.asks("api", "r1")
		require.Empty(t, c.after(20*time.Minute))
		c.Set("telegram.notify_minutes", 1)
		require.Len(t, c.after(65*time.Second), 1)
		require.EqualValues(t, owner, c.last().Chat)
	})
}

func TestANoticeNamesOnceEachSessionThatHasNeededThePersonForLong(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.Set("telegram.notify_minutes", 3)
		c.asks("api", "r1")
		c.asks("answered", "r1")
		c.asks("attended", "r1")
		for _, name := range []string{"site", "docs", "seen", "done", "curious"} {
			c.Tell(link.Agent{ID: name, Name: name, Harness: "pi"})
		}
		c.TellJSON(`{"t":"waiting","id":"docs","text":"secret prompt"}`)
		for name, outcome := range map[string]string{"site": "failed", "seen": "failed", "done": "done", "curious": "question"} {
			c.TellJSON(fmt.Sprintf(`{"t":"summary","id":%q,"text":"secret recap","outcome":%q}`, name, outcome))
		}
		require.Empty(t, c.after(2*time.Minute+50*time.Second))
		c.TellJSON(`{"t":"question.close","id":"answered","requestId":"r1"}`)
		c.TellJSON(`{"t":"notif.seen","id":"seen"}`)
		c.asks("attended", "r2")

		const first = "api has waited for you for 3 min.\nsite failed 3 min ago.\ndocs has waited for you for 3 min.\n" +
			"curious has waited for you for 3 min."
		require.Equal(t, []string{first}, c.after(15*time.Second))
		assert.Equal(t, []string{first, "attended has waited for you for 3 min."}, c.after(30*time.Minute))
		assert.Empty(t, c.model.Requests())
	})
}

func TestEverySessionOfAFullDialIsNamed(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.Set("telegram.notify_minutes", 1)
		for i := range 15 {
			c.asks(fmt.Sprint(strings.Repeat("long", 8), i), "r")
		}
		assert.Equal(t, 15, strings.Count(strings.Join(c.after(70*time.Second), "\n"), "has waited"))
	})
}

func TestANoticeWaitsForTheNetworkWhileItsSessionDoes(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.Set("telegram.notify_minutes", 1)
		c.asks("api", "r1")
		c.asks("answered", "r1")
		c.offline.Store(true)
		require.Empty(t, c.after(5*time.Minute))
		c.TellJSON(`{"t":"question.close","id":"answered","requestId":"r1"}`)
		c.offline.Store(false)
		texts := c.after(5 * time.Minute)
		require.Len(t, texts, 1)
		assert.Regexp(t, `^api has waited for you for [56] min\.$`, texts[0])
	})
}
