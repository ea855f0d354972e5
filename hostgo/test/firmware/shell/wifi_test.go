//go:build cgo

package shell_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
)

type station struct {
	ssid, password string
	away           bool
}

func (s *station) Join(ssid, password string) bool {
	*s = station{ssid: ssid, password: password}
	return true
}

func (s *station) StayAway(away bool) bool {
	s.away = away && s.ssid != ""
	return s.ssid != ""
}

func TestDisconnectingKeepsTheStoredNetwork(t *testing.T) {
	var radio station
	withDial(t, claw.Options{Station: &radio}, func(t *testing.T, rig *clawtest.Rig) {
		requireRefused(t, rig, "wifi connect", "no network is stored")
		require.Contains(t, rig.Shell("wifi connect Home 'correct horse'; wifi disconnect"), "Offline until")
		require.Equal(t, station{"Home", "correct horse", true}, radio)
		require.Contains(t, rig.Shell("wifi connect"), "Joining")
		require.NotEmpty(t, rig.Send(protocol.ClawScript, "shell wifi disconnect").Wait().Failure, "the model cannot cut the dial off")
		requireRefused(t, rig, "wifi disconnect Home", "usage")
		require.Equal(t, station{"Home", "correct horse", false}, radio)
		rig.Shell("wifi forget")
		require.Zero(t, radio)
	})
}
