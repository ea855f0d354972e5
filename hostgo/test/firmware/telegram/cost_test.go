//go:build cgo

package telegram

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// Each turn is an hour after the last, so it stores the count of requests too.
func TestATurnFromAChatOrAScheduleOpensAndWritesLittle(t *testing.T) {
	for _, from := range []string{"chat", "schedule"} {
		inChat(t, func(t *testing.T, c chat) {
			c.Files.Furnish()
			c.Set("context_budget", 8000) // so that old exchanges are dropped
			c.Files.Put("/root/a.txt", "21 °C")
			c.write("The very first turn reads each file")
			if from == "schedule" {
				c.Run("cron every 1h How warm is it?")
				for range 15 {
					c.Run("cron every 300d " + strings.Repeat("Later. ", 36))
				}
			}
			var most clawtest.Cost
			answer := strings.Repeat("It is 21 °C. ", 700) + "Bye."
			for turn, began := 1, time.Now(); turn <= 4; turn++ {
				time.Sleep(time.Until(began.Add(time.Duration(turn)*time.Hour - time.Second)))
				synctest.Wait()
				c.model.Script(modeltest.Use("read_file", `{"path":"a.txt"}`), modeltest.Say(answer))
				sent := len(c.messages())
				cost := c.Files.Overhead(func() {
					if from == "chat" {
						c.write("How warm is it?")
					} else {
						settle()
					}
				})
				require.Len(t, c.messages(), sent+3)
				require.Equal(t, answer, c.messages()[sent].Text+c.messages()[sent+1].Text+c.last().Text)
				most.Opens, most.Written = max(most.Opens, cost.Opens), max(most.Written, cost.Written)
			}
			if from == "chat" {
				c.Run("memory rm note-07")
				c.write("Hello")
				time.Sleep(time.Hour)
				c.model.Script(modeltest.Use("memory_save", `{"name":"tea","description":"Green","content":"x"}`))
				cost := c.Files.Overhead(func() { c.write("Remember") })
				t.Logf("saving a memory, %d opens, and %d bytes written and not kept", cost.Opens, cost.Written)
				most.Opens, most.Written = max(most.Opens, cost.Opens), max(most.Written, cost.Written)
			}
			assert.LessOrEqual(t, most.Opens, 20, from)
			assert.LessOrEqual(t, most.Written, 2048, from)
			t.Logf("from a %s, at most %d opens, and %d bytes written and not kept", from, most.Opens, most.Written)
		})
	}
}
