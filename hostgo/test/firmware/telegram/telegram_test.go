//go:build cgo

package telegram

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// The ids need more than 32 bits.
const (
	owner    int64 = 4503599627370495
	group    int64 = -1004503599627370
	stranger       = owner - 1<<32
)

// chat is a dial whose bot obeys the owner, alone and in the group.
type chat struct {
	*clawtest.Rig
	*server
	model *modeltest.Model
}

func inChat(t *testing.T, test func(t *testing.T, c chat)) {
	synctest.Test(t, func(t *testing.T) {
		c := chat{model: modeltest.New(t)}
		c.server = &server{t: t, model: c.model, arrived: make(chan struct{}), refusals: map[string][]refusal{}, members: 3}
		c.Rig = clawtest.Configured(t, claw.Options{HTTP: c.server})
		c.Set("telegram.allow", fmt.Sprint(owner, ", ", group))
		c.Set("telegram.token", token)
		test(t, c)
	})
}

func settle() {
	time.Sleep(5 * time.Second)
	synctest.Wait()
}

// writeAs sends a message that quotes a stranger's, whose members have the same keys.
func (c chat) writeAs(sender, to int64, text string) {
	c.deliver(fmt.Sprintf(`"message":{"message_id":5,"from":{"id":%d},"chat":{"id":%d},"text":%s,`+
		`"reply_to_message":{"from":{"id":%d},"chat":{"id":%[4]d},"text":"quoted"}}`, sender, to, quote(text), stranger))
	settle()
}

func (c chat) write(text string) { c.writeAs(owner, owner, text) }

func (c chat) press(sender, in int64, data string) {
	c.deliver(fmt.Sprintf(`"callback_query":{"id":"4382bfdwdsb323b2d9","from":{"id":%d},`+
		`"message":{"from":{"id":7000000001},"chat":{"id":%d},"text":"x"},"data":%q}`, sender, in, data))
	settle()
}

func (c chat) messages() []call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.sent)
}

func (c chat) last() call { return c.messages()[len(c.messages())-1] }

func TestAMessageRunsATurnAndGetsItsAnswer(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.model.Script(modeltest.Say("Привет *you* 🚀"))
		c.writeAs(owner, group, "@dial_bot Xin chào 🚀")
		require.Equal(t, "Xin chào 🚀", c.model.Requests()[0].Last().Text)
		require.Len(t, c.messages(), 1)
		require.Equal(t, "Привет *you* 🚀", c.last().Text)
		require.Equal(t, group, c.last().Chat)
		require.True(t, c.last().Preview.Disabled)
	})
}

func TestOnlyListedPeopleInListedChatsAreHeard(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.writeAs(owner, -5, "hello")
		c.writeAs(stranger, group, "hello")
		c.writeAs(stranger, stranger, "/help")
		c.deliver(`"edited_message":{"text":"hello"}`)
		require.Contains(t, c.Run("stats"), fmt.Sprint("telegram last ignored: ", stranger))
		c.Set("telegram.allow", 1)
		c.write("hello")
		require.Empty(t, c.messages())
		require.Empty(t, c.model.Requests())
		require.Empty(t, c.updates, "each was confirmed")
	})
}

func TestALongAnswerIsSplitWithoutLoss(t *testing.T) {
	for _, answer := range []string{"x" + strings.Repeat("🚀", 3000), strings.Repeat("a line of words\n", 700) + "end"} {
		inChat(t, func(t *testing.T, c chat) {
			c.model.Script(modeltest.Say(answer))
			c.write("go")
			var joined string
			for _, message := range c.messages() {
				require.True(t, joined == "" || answer[0] == 'x' || strings.HasSuffix(joined, "\n"))
				joined += message.Text
			}
			require.Equal(t, answer, strings.TrimSpace(joined))
			require.Len(t, c.messages(), 3)
		})
	}
}

func TestALongTextOfAnyKindArrivesInOrder(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		long := strings.Repeat("a line of words\n", 400)
		heard := func(text string, replies ...modeltest.Reply) (all string) {
			before := len(c.messages())
			c.model.Script(replies...)
			c.write(text)
			for _, message := range c.messages()[before:] {
				all += message.Text
			}
			return all
		}
		look := modeltest.Use("list_dir", `{"path":"."}`)
		look.Text = long + "Looking."
		require.Equal(t, look.Text+long, heard("go", look, modeltest.Say(long)))
		require.Regexp(t, "^"+long+"The model ran out", heard("go", modeltest.Reply{Text: long, OutOfTokens: true}))
		require.Regexp(t, "^"+long[:4096]+"[^a]", heard("go", modeltest.Reply{Text: long, Cut: true}), "its start, and why it broke off")
		require.Equal(t, c.Run("session show"), heard("/session show"))

		c.Files.Put("/root/a", "x")
		card := heard("go", modeltest.Use("write_file", map[string]any{"path": "a", "content": long}))
		require.Equal(t, 400, strings.Count(card, "a line of words"))
	})
}

func TestWhatCannotBeTakenIsAnswered(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.write(strings.Repeat("ж", 4096))
		require.Contains(t, c.last().Text, "4096 bytes")
		c.deliver(fmt.Sprintf(`"message":{"from":{"id":%d},"chat":{"id":%[1]d},"voice":{"duration":2}}`, owner))
		settle()
		require.Contains(t, c.last().Text, "only read text")
		require.Empty(t, c.model.Requests())

		c.Files.Put("/root/a", "x")
		c.model.Script(modeltest.Use("delete_file", `{"path":"a"}`))
		for range 9 {
			c.write("delete it")
		}
		require.Contains(t, c.last().Text, "queue is full")
	})
}

func TestChatCommandsCallNoModel(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		for _, step := range [][2]string{
			{"/start", "/help"}, {"/help@dial_bot", "cron"}, {"/settings", "telegram: on"}, {"/cron@dial_bot list", "Nothing"},
			{"/config set telegram.allow 1", "only from the computer"}, {"/stop", "Stopped"},
		} {
			c.write(step[0])
			require.Contains(t, c.last().Text, step[1])
		}
		c.Reboot()
		c.write("hello")
		require.Contains(t, c.last().Text, "/resume")
		require.Empty(t, c.model.Requests())
		c.write("/resume")
		c.write("hello")
		require.Equal(t, modeltest.Finished, c.last().Text)
	})
}

func TestOnlyTheAskedChatsLiveButtonAnswers(t *testing.T) {
	const path = "/root/a\u202eb"
	for button, kept := range []bool{false, true} {
		inChat(t, func(t *testing.T, c chat) {
			c.Files.Put(path, "x")
			c.model.Script(modeltest.Use("delete_file", `{"path":"a\u202eb"}`))
			c.write("delete it")
			card := c.last()
			require.Contains(t, card.Text, "/root/a‹U+202e›b")
			require.Equal(t, []string{"Allow", "Deny"}, []string{card.Markup.Rows[0][0].Text, card.Markup.Rows[1][0].Text})
			allow := card.Markup.Rows[0][0].Data

			c.press(stranger, owner, allow)
			c.press(owner, group, allow)
			c.press(owner, owner, "1 1")
			require.Contains(t, c.Files.All(), path)
			c.press(owner, owner, card.Markup.Rows[button][0].Data)
			c.press(owner, owner, allow)
			require.Equal(t, kept, c.Files.All()[path] != "")
			const stale = "That is no longer open"
			require.Equal(t, []string{stale, stale, "Answered", stale}, c.pressed)
			require.Empty(t, c.messages()[0].Markup.Rows, "the buttons are gone")
		})
	}
}

func TestTheDialCanAnswerAndStopCanEndWhatAChatAsked(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.Files.Put("/root/a", "x")
		c.Files.Put("/root/b", "x")
		c.model.Script(modeltest.Use("delete_file", `{"path":"a"}`), modeltest.Use("delete_file", `{"path":"b"}`))
		c.write("delete them")
		c.Tap("Allow")
		settle()
		c.write("/stop")
		require.NotContains(t, c.Files.All(), "/root/a")
		require.Contains(t, c.Files.All(), "/root/b")
		require.Len(t, c.model.Requests(), 2)
	})
}

func TestATurnFromElsewhereTakesTheOneConnectionAtOnce(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		settle()
		began := time.Now()
		require.Equal(t, modeltest.Finished, c.Send(protocol.ClawPrompt, "hello").Wait().Text)
		require.Less(t, time.Since(began), time.Second, "on the test's own clock")
		require.Empty(t, c.messages())
	})
}

func TestAScheduleReportsToTheChatThatMadeIt(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.writeAs(owner, group, "/cron in 1 first")
		c.Run("cron in 2 second")
		time.Sleep(3 * time.Minute)
		var chats []int64
		for _, message := range c.messages() {
			chats = append(chats, message.Chat)
		}
		require.Equal(t, []int64{group, group, owner}, chats)
	})
}

func TestAMessageIsSentAgainOnlyIfItCannotHaveArrived(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.refuse("sendMessage", refusal{429, `{"ok":false,"parameters":{"retry_after":7}}`})
		c.write("hello")
		require.Empty(t, c.messages())
		settle()
		require.Len(t, c.messages(), 1)
		c.refuse("sendMessage", refusal{})
		c.write("hello")
		settle()
		require.Len(t, c.messages(), 1)
	})
}

func TestFailedPollsBackOffAndNameTheirCause(t *testing.T) {
	for want, reply := range map[string]refusal{
		"Another program":   {409, `{"ok":false,"description":"Conflict"}`},
		"refuses the token": {401, `{"ok":false}`},
		"not Telegram's":    {200, `<html>Sign in to this network</html>`},
		"says: Too Many":    {429, `{"ok":false,"description":"Too Many Requests","parameters":{"retry_after":30}}`},
		"telegram: on":      {200, `{"ok":true,"result":[]}`},
	} {
		inChat(t, func(t *testing.T, c chat) {
			c.refuse("getUpdates", slices.Repeat([]refusal{reply}, 1000)...)
			time.Sleep(2 * time.Minute)
			stats := c.Run("stats")
			require.Contains(t, stats, want)
			require.NotContains(t, stats, "made-up_TOKEN")
			require.Less(t, len(c.polls), map[bool]int{true: 125, false: 12}[want == "telegram: on"], want)

			c.refuse("getUpdates")
			c.write("hello")
			time.Sleep(5 * time.Minute)
			require.Len(t, c.messages(), 1, want)
			require.NotContains(t, c.Run("stats"), "problem")
		})
	}
}

func TestAPowerCutAtAnyWriteRepeatsNothing(t *testing.T) {
	for changes, cut := 0, true; cut; changes++ {
		inChat(t, func(t *testing.T, c chat) {
			time.Sleep(time.Minute)
			c.model.Script(modeltest.Say("one"), modeltest.Say("two"))
			c.Files.CutAfter(changes, clawtest.Tear)
			c.write("hello")
			cut = c.Files.Off()
			c.Reboot()
			settle()
			c.Reboot()
			settle()
			require.LessOrEqual(t, len(c.model.Requests()), 1, changes)
			require.Empty(t, c.updates, changes)
		})
	}
}

func TestAReminderArrivesThoughTheModelFails(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.Run("cron in 2 Take the bread out")
		c.Set("requests_per_hour", 1)
		c.Ask("Use up the hour's request")
		time.Sleep(2*time.Minute + 30*time.Second)
		require.Regexp(t, `^Reminder: Take the bread out\n\n\(.*requests_per_hour`, c.last().Text)
		c.Play(gesture.Right())
		require.True(t, c.Scene().Shows("Reminder: Take the bread out"), "%v", c.Scene())
	})
}
