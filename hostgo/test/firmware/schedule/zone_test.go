//go:build cgo

package schedule

import (
	"os"
	"regexp"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestEveryNamedZoneChangesWhenGoSaysItDoes(t *testing.T) {
	source, err := os.ReadFile(testenv.Path("firmware", "components", "agent", "runtime", "clock", "zone_names.c"))
	require.NoError(t, err)
	names := regexp.MustCompile(`[A-Z][a-z]+(/[A-Za-z_]+)+`).FindAllString(string(source), -1)
	require.Greater(t, len(names), 60)

	for _, name := range names {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		moments := []time.Time{time.Date(2028, 2, 29, 12, 0, 0, 0, zone)}
		for range 4 {
			if _, change := moments[len(moments)-1].ZoneBounds(); !change.IsZero() {
				moments = append(moments, change.Add(-time.Second), change)
			}
		}
		synctest.Test(t, func(t *testing.T) {
			files := clawtest.NewFiles()
			for _, moment := range moments {
				time.Sleep(time.Until(moment))
				rig := clawtest.Start(t, claw.Options{Files: files})
				rig.Set("timezone", name)
				require.Contains(t, rig.Run("tool get_time {}"), time.Now().In(zone).Format("Mon 2006-01-02 15:04 MST"), name)
				rig.Close()
				files = clawtest.NewFiles()
			}
		})
	}
}

func TestAZoneThatCouldBeMisreadIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := clawtest.Start(t, claw.Options{})
		for _, zone := range []string{"UTC+2", "gmt-5", "Mars/Olympus", "EST", "EST5EDT", "CET-1CEST,M13.5.0,M10.5.0", "+02:00"} {
			require.Contains(t, rig.Try("config set timezone "+zone).Failure, "Europe/Berlin", zone)
		}
		rig.Set("timezone", "<+0545>-5:45")
		require.Contains(t, rig.Run("tool get_time {}"), "05:45 +0545")
	})
}
