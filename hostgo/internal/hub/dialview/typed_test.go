package dialview

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

func TestATypedPromptReachesOnlyASessionThatTakesIt(t *testing.T) {
	w, dial := start(t)
	listener := w.connect(protocol.Hello{ID: "pi:a", Name: "shop", Caps: []string{protocol.CapPrompt}})
	deaf := w.connect(protocol.Hello{ID: "pi:deaf"})
	dial.take()

	prompt := protocol.TurnSend{ID: "pi:a", Text: "Run the tests"}
	dial.say(prompt)
	require.Equal(t, []protocol.Message{prompt}, listener.take())
	require.Equal(t, []protocol.Message{protocol.Toast{Text: "Sent to shop"}}, dial.take())

	for _, id := range []string{"pi:deaf", "pi:gone"} {
		dial.say(protocol.TurnSend{ID: id, Text: "Hello"})
		require.Equal(t, []protocol.Message{protocol.Toast{Text: toastNoAgent}}, dial.take())
	}
	for _, text := range []string{"", "a\rb", "\x1b[201~", strings.Repeat("a", limits.TypedBytes+1)} {
		dial.say(protocol.TurnSend{ID: "pi:a", Text: text})
	}
	require.Empty(t, append(listener.take(), deaf.take()...))
}
