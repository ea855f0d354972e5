//go:build cgo

package wifi_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/testenv"
)

func (d *desk) shown() string {
	return strings.ReplaceAll(strings.Join(d.Scene().Texts(), ""), " ", "")
}

// The dial may mask more than the hub does beside a secret, but no less, and nothing where the hub finds none.
func TestTheDialMasksWhatAHubWould(t *testing.T) {
	var vectors []struct{ In, Equals string }
	data, err := os.ReadFile(testenv.Path("vectors", "redaction.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &vectors))
	d := newDesk(t)
	c := d.caller("c")
	c.say(hello("cli:a"))
	d.Play(gesture.Right())
	words := regexp.MustCompile(`\w{2,}`)
	for _, vector := range vectors {
		c.say(protocol.Summary{ID: "cli:a", Text: vector.In, Quiet: true})
		for _, word := range words.FindAllString(vector.In, -1) {
			if vector.Equals == vector.In {
				assert.Contains(t, d.shown(), word, vector.In)
			} else if vector.Equals != "" && !strings.Contains(strings.ReplaceAll(vector.Equals, " ", ""), word) {
				assert.NotContains(t, d.shown(), word, vector.In)
			}
		}
	}
}

func TestEveryLineOfADirectClientIsMaskedButNoCard(t *testing.T) {
	const id, line = "cli:a", "redis-cli -a hunter2"
	for _, m := range []protocol.Message{
		protocol.TurnStarted{ID: id, Text: line}, protocol.TurnError{ID: id, Message: line},
		protocol.Question{ID: id, RequestID: "1", Questions: protocol.Approval(line), Detail: "make"},
	} {
		d := newDesk(t)
		c := d.caller("c")
		c.say(hello(id))
		d.Play(gesture.Right())
		c.say(m)
		if _, asks := m.(protocol.Question); asks {
			d.Advance(limits.Guard)
			assert.Contains(t, d.shown(), "hunter2")
			d.Tap("At terminal")
		}
		assert.Contains(t, d.shown(), "redis-cli-a***", m.Type())
	}
}
