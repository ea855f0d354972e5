//go:build unix

package dialtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
)

func TestTheRigCarriesAnAnswerOverEitherLink(t *testing.T) {
	for link, start := range map[string]func(testing.TB) (*Rig, *Dial){
		protocol.LinkLocal: Start,
		protocol.LinkUSB:   StartWithBoard,
	} {
		t.Run(link, func(t *testing.T) {
			t.Parallel()
			rig, dial := start(t)
			rig.WaitStatus("the dial", func(s protocol.Status) bool { return len(s.Dials) == 1 && s.Dials[0].Link == link })
			ask := rig.Spawn("ask", "Ship it?", "Yes", "No")
			dial.WaitText("Ship it?")
			dial.Reboot()
			dial.Tap("No")
			require.Zero(t, ask.Wait())
			require.Equal(t, "No\n", ask.Stdout.String())

			dial.Unplug()
			rig.WaitStatus("no dial", func(s protocol.Status) bool { return len(s.Dials) == 0 })
		})
	}
}
