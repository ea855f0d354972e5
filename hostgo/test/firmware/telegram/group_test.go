//go:build cgo

package telegram

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/modeltest"
)

// post sends a message, given its members besides the sender and the chat.
func (c chat) post(sender, to int64, members string) {
	c.deliver(fmt.Sprintf(`"message":{"message_id":5,"from":{"id":%d},"chat":{"id":%d},%s}`, sender, to, members))
	settle()
}

var (
	replyToBot = fmt.Sprintf(`"reply_to_message":{"from":{"id":%d,"is_bot":true},"text":"Hi"}`, bot)
	// Every message in a topic that replies to no other replies to the topic's start.
	inTopic = fmt.Sprintf(`"message_thread_id":77,"is_topic_message":true,`+
		`"reply_to_message":{"from":{"id":%d},"forum_topic_created":{"name":"Dial"}}`, bot)
)

func TestInAGroupOnlyWhatIsAddressedToTheBotCounts(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		for _, members := range []string{
			`"text":"lunch?"`, `"text":"lunch?",` + inTopic, `"text":"/stop@other_bot"`, `"text":"@dial_bot2 hello"`,
			`"text":"write to me@dial_bot.example"`, `"photo":[{"width":9}],"caption":"look"`, `"sticker":{"emoji":"x"}`,
			`"new_chat_members":[{"id":9}]`, `"pinned_message":{"text":"@dial_bot hello"}`, `"forum_topic_closed":{},` + replyToBot,
		} {
			c.post(owner, group, members)
			require.Empty(t, c.messages(), members)
		}
		require.Empty(t, c.updates, "each was confirmed")

		for members, want := range map[string]string{
			`"text":"@DIAL_BOT, hello"`:       "hello",
			`"text":"What now, @dial_bot?"`:   "What now, @dial_bot?",
			`"text":"And then",` + replyToBot: "And then",
		} {
			c.post(owner, group, members)
			requests := c.model.Requests()
			assert.Equal(t, want, requests[len(requests)-1].Last().Text)
		}
		c.post(owner, group, `"voice":{"duration":2},`+replyToBot)
		assert.Contains(t, c.last().Text, "only read text")
		c.post(owner, group, `"text":"/help"`)
		assert.Contains(t, c.last().Text, "cron")
		assert.Len(t, c.model.Requests(), 3)
	})
}

func TestSomeoneAloneWithTheBotNeedNotNameIt(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.mu.Lock()
		c.members = 2
		c.mu.Unlock()
		c.post(owner, group, `"new_chat_title":"Mine"`)
		c.post(owner, owner, `"pinned_message":{"text":"hello"}`)
		require.Empty(t, c.messages())
		c.refuse("getChatMemberCount", refusal{})
		c.post(owner, group, `"text":"hello"`)
		require.Len(t, c.messages(), 1, "though the first count failed")
	})
}

func TestAllOfAnAnswerStaysInItsTopic(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		c.Files.Put("/root/a", "x")
		c.model.Script(modeltest.Use("delete_file", `{"path":"a"}`))
		c.post(owner, group, `"text":"@dial_bot delete it",`+inTopic)
		c.press(owner, group, c.last().Markup.Rows[0][0].Data)
		c.post(owner, group, `"text":"/start",`+inTopic)
		c.post(owner, group, `"text":"/cron in 1 stretch",`+inTopic)
		c.Reboot()
		time.Sleep(2 * time.Minute)
		require.Len(t, c.messages(), 5)
		for _, message := range c.messages() {
			assert.Equal(t, 77, message.Topic, message.Text)
		}

		c.post(owner, group, `"text":"/start","message_thread_id":5,`+replyToBot)
		assert.Zero(t, c.last().Topic, "a thread of replies is no topic")
		c.refuse("sendMessage", refusal{400, `{"ok":false,"description":"Bad Request: message thread not found"}`})
		c.post(owner, group, `"text":"/help",`+inTopic)
		assert.Contains(t, c.last().Text, "cron", "a topic that is gone loses no answer")
	})
}

func TestAGroupThatBecomesASupergroupIsFollowed(t *testing.T) {
	const supergroup int64 = -1009000000000001
	for name, learn := range map[string]func(c chat){
		"from the old group": func(c chat) { c.post(stranger, group, fmt.Sprintf(`"migrate_to_chat_id":%d`, supergroup)) },
		"from the new one":   func(c chat) { c.post(stranger, supergroup, fmt.Sprintf(`"migrate_from_chat_id":%d`, group)) },
		"from a refusal":     func(chat) {},
	} {
		inChat(t, func(t *testing.T, c chat) {
			c.writeAs(owner, group, "/cron in 1 stretch")
			c.mu.Lock()
			c.upgraded = map[int64]int64{group: supergroup}
			c.mu.Unlock()
			learn(c)
			time.Sleep(2 * time.Minute)
			c.Reboot()
			c.writeAs(owner, supergroup, "/start")
			require.Len(t, c.messages(), 3, name)
			assert.Equal(t, []int64{supergroup, supergroup}, []int64{c.messages()[1].Chat, c.messages()[2].Chat}, name)

			c.post(owner, -5, `"migrate_to_chat_id":-1005`)
			c.writeAs(owner, -1005, "/start")
			c.Set("telegram.allow", owner)
			c.writeAs(owner, supergroup, "/start")
			assert.Len(t, c.messages(), 3, "only a listed group is followed, and only while it is listed")
		})
	}
}

func TestListeningForAStopDelaysNoTool(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		for i := range 5 {
			c.model.Script(modeltest.Use("read_file", fmt.Sprintf(`{"path":"%d"}`, i)))
		}
		c.write("read them")
		requests := c.model.Requests()
		require.Len(t, requests, 6)
		assert.Zero(t, requests[5].At.Sub(requests[0].At), "on the test's own clock")
	})
}

func TestAStopIsHeardBeforeTheNextTool(t *testing.T) {
	inChat(t, func(t *testing.T, c chat) {
		gate := make(chan struct{})
		write := modeltest.Use("write_file", `{"path":"a","content":"x"}`)
		write.Gate = gate
		c.model.Script(modeltest.Use("get_time", `{}`), write)
		c.write("write it")
		c.write("/stop")
		close(gate)
		settle()
		assert.NotContains(t, c.Files.All(), "/root/a")
	})
}
