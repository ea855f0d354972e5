//go:build cgo

package schedule

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

func TestDaysAreReadAsPeopleWriteThem(t *testing.T) {
	at(t, "2027-01-01 12:00", func(t *testing.T, d *desk) { // a Friday
		for timing, want := range map[string]string{
			"weekdays at 8:30": "weekdays at 08:30, next Mon 2027-01-04", "mon-fri 08:30": "weekdays at 08:30, next Mon 2027-01-04",
			"every weekday at 23:30": "weekdays at 23:30, next Fri 2027-01-01", "weekends 0:15": "weekends at 00:15, next Sat 2027-01-02",
			"Thursday, tue 9:00": "tue,thu at 09:00, next Tue 2027-01-05", "sat-mon 9:00": "mon,sat,sun at 09:00, next Sat 2027-01-02",
			"every day at 9:00": "daily at 09:00, next Sat 2027-01-02", "fridays 9:00": "fri at 09:00, next Fri 2027-01-08",
		} {
			assert.Contains(t, d.Run("cron "+timing+" sun is up"), want, timing)
			assert.Regexp(t, want+` \S+ CET: sun is up\n$`, d.Run("cron list"), timing)
		}
		assert.Contains(t, d.Try("cron mon-fry 9:00 x").Failure, "Usage")
		assert.Contains(t, d.Try(`tool cron_set {"type":"daily","hour":9,"days":"mon,someday","action":"x"}`).Failure, "such as mon,wed,fri")
	})
}

func TestWeekdaysSkipTheWeekend(t *testing.T) {
	at(t, "2027-01-07 12:00", func(t *testing.T, d *desk) {
		d.Run(`tool cron_set {"type":"daily","hour":0,"minute":30,"days":"weekdays","action":"work"}`)
		sleepUntil(t, "2027-01-11 12:00")
		assert.Equal(t, []string{"07 23:30 work", "10 23:30 work"}, d.firings(), "Friday and Monday in Berlin")
	})
}

func TestAModelAsksBeforeItSchedulesWhatRepeatsOrRuns(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		const inAMinute = `{"type":"once","delay_minutes":1,"action":"again"}`
		for _, call := range []modeltest.Reply{
			modeltest.Use("cron_set", `{"type":"periodic","interval_minutes":1,"action":"spend"}`),
			modeltest.Use("cron_set", `{"type":"daily","hour":1,"action":"spend"}`),
			modeltest.Use("cron_set", `{"type":"once","delay_minutes":1,"script":true,"action":"cron every 1m spend"}`),
		} {
			d.model.Script(call, modeltest.Say("Done."))
			job := d.Send(protocol.ClawPrompt, "Plan")
			assert.Contains(t, d.Read("Deny"), "spend")
			assert.Equal(t, []string{"Add a schedule"}, job.Wait().Asked)
		}
		require.Equal(t, "Nothing is scheduled.\n", d.Run("cron list"))

		// A reminder needs no card, but it cannot set the next one unasked.
		d.model.Script(modeltest.Use("cron_set", inAMinute), modeltest.Say("Done."), modeltest.Use("cron_set", inAMinute), modeltest.Say("Done."))
		assert.Empty(t, d.Ask("Remind me").Asked)
		time.Sleep(time.Hour)
		assert.Contains(t, d.model.Heard(), "Nobody answered")
		assert.Equal(t, "Nothing is scheduled.\n", d.Run("cron list"))
	})
}

func TestDamagedSchedulesAreNamedAndKept(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		const comma = "{\"version\": 1,\n\"000001\": \"daily 450 1799000000 0 prompt hi\",\n}"
		d.Files.Put("/claw/schedules.json", comma)
		d.Reboot()
		assert.True(t, d.Scene().Shows("A schedule is damaged"), d.Scene())
		for _, command := range []string{"cron list", "cron rm 1", "cron in 1h x", "tool cron_list"} {
			assert.Contains(t, d.Try(command).Failure, "/claw/schedules.json: it is not valid at line 3", command)
		}
		assert.Equal(t, comma, d.Files.All()["/claw/schedules.json"])

		d.Files.Put("/claw/schedules.json", `{"000001": "dayly 450 1799000000 0 prompt hi", "000002": "daily 450 1799000000 0 script stats"}`)
		listed := d.Try("cron list")
		assert.Contains(t, listed.Text, "2: daily at 07:30")
		assert.Contains(t, listed.Failure, `"000001" of /claw/schedules.json is damaged`)
		d.Run("cron rm 1")
		d.Run("cron list")
	})
}

func welcomeFrom(t *testing.T, zone string) link.Welcome {
	location, err := time.LoadLocation(zone)
	require.NoError(t, err)
	return link.Welcome{Proto: limits.Proto, App: link.Product, Time: time.Now().Unix(), Zone: link.ZoneRule(time.Now().In(location))}
}

func TestTheComputersZoneHoldsUnlessOneWasSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sleepUntil(t, "2027-01-04 06:00")
		rig := clawtest.Start(t, claw.Options{})
		rig.Tell(welcomeFrom(t, "Asia/Tokyo"))
		assert.Empty(t, rig.Files.All(), "an agent that was never used writes nothing")
		assert.Contains(t, rig.Run("cron daily 07:30 /stats"), "next Tue 2027-01-05 07:30 JST")
		rig.Reboot()
		assert.Contains(t, rig.Run("cron list"), "07:30 JST", "with the computer off")

		rig.Set("timezone", "UTC")
		rig.Tell(welcomeFrom(t, "America/Chicago"))
		assert.Contains(t, rig.Run("cron list"), "07:30 UTC")
		rig.Run("config unset timezone")
		assert.Contains(t, rig.Run("cron list"), "07:30 CST")
	})
}

func TestTheComputersRuleIsRightForTheComingMonths(t *testing.T) {
	for _, zone := range strings.Fields(`UTC Europe/Berlin Europe/Dublin America/New_York America/St_Johns America/Santiago America/Nuuk
		Asia/Kathmandu Asia/Jerusalem Africa/Cairo Australia/Lord_Howe Pacific/Chatham America/Sao_Paulo`) {
		synctest.Test(t, func(t *testing.T) {
			sleepUntil(t, "2027-01-04 06:00")
			location, err := time.LoadLocation(zone)
			require.NoError(t, err)
			welcome, moments := welcomeFrom(t, zone), []time.Time{time.Now()}
			for at := time.Now().In(location); len(moments) < 5; {
				if _, at = at.ZoneBounds(); at.IsZero() || at.Year() > 2027 {
					break
				}
				moments = append(moments, at.Add(-time.Minute), at)
			}
			for _, moment := range moments {
				time.Sleep(time.Until(moment))
				rig := clawtest.Start(t, claw.Options{})
				welcome.Time = time.Now().Unix()
				rig.Tell(welcome)
				assert.Contains(t, rig.Run("tool get_time"), moment.In(location).Format("2006-01-02 15:04"), fmt.Sprint(zone, " ", welcome.Zone))
				rig.Close()
			}
		})
	}
}

func TestAFiringOpensNoMoreFilesAmongManySchedules(t *testing.T) {
	var opens []int
	for _, others := range []int{1, 15} {
		at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
			for range others {
				d.Run("cron every 9d /stats")
			}
			d.Run("cron every 10m /stats")
			sleepUntil(t, "2027-01-04 06:09")
			d.Files.Cost()
			sleepUntil(t, "2027-01-04 06:11")
			opens = append(opens, d.Files.Cost().Opens)
		})
	}
	assert.Equal(t, opens[0], opens[1])
}
