//go:build cgo

package schedule

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// desk is a dial in Berlin, with a model that notes when it is called.
type desk struct {
	*clawtest.Rig
	t     *testing.T
	model *modeltest.Model
}

// at runs a test from a moment in UTC.
func at(t *testing.T, moment string, test func(t *testing.T, d *desk)) {
	synctest.Test(t, func(t *testing.T) {
		sleepUntil(t, moment)
		d := &desk{t: t, model: modeltest.New(t)}
		d.Rig = clawtest.Configured(t, claw.Options{HTTP: d.model})
		d.Set("timezone", "Europe/Berlin")
		test(t, d)
	})
}

func sleepUntil(t *testing.T, moment string) {
	until, err := time.Parse("2006-01-02 15:04", moment)
	require.NoError(t, err)
	time.Sleep(time.Until(until))
	synctest.Wait()
}

// offUntil switches the dial off, and on again at a moment.
func (d *desk) offUntil(moment string) {
	d.Close()
	sleepUntil(d.t, moment)
	d.Rig = clawtest.Start(d.t, claw.Options{HTTP: d.model, Files: d.Files.Clone()})
}

// firings returns the time in UTC and the last word of each prompt.
func (d *desk) firings() (all []string) {
	for _, request := range d.model.Requests() {
		words := strings.Fields(request.Last().Text)
		all = append(all, request.At.UTC().Format("02 15:04 ")+words[len(words)-1])
	}
	return all
}

func TestEachKindFiresOnTime(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron every 25m period")
		d.Run("cron daily 7:30 morning")
		d.Run("cron in 10 soon")
		require.Equal(t, "Scheduled 4: once, Mon 2027-01-04 07:40 CET: later\n", d.Run("cron at 07:40 later"))
		sleepUntil(t, "2027-01-04 07:00")
		require.Equal(t, []string{"04 06:10 soon", "04 06:25 period", "04 06:30 morning", "04 06:40 later", "04 06:50 period"}, d.firings())
		require.Equal(t, "1: every 25 min, next Mon 2027-01-04 08:15 CET: period\n"+
			"2: daily at 07:30, next Tue 2027-01-05 07:30 CET: morning\n", d.Run("cron list"))
	})
}

func TestWhatWasMissedFiresOnceAndKeepsItsPhase(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron every 1h period")
		d.Run("cron daily 09:00 morning")
		d.Run("cron in 2d single")
		d.offUntil("2027-01-20 12:40")
		sleepUntil(t, "2027-01-20 13:10")
		d.offUntil("2027-01-20 13:20")
		sleepUntil(t, "2027-01-20 13:30")
		require.Equal(t, []string{"20 12:40 period", "20 12:40 morning", "20 12:40 single", "20 13:00 period"}, d.firings())
	})
}

func TestAFiringLeavesTheSchedulesFileAlone(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		for range 15 {
			d.Run("cron every 1h /stats " + strings.Repeat("x", 240))
		}
		for id := 16; id < 20; id++ { // Each takes the place of one that was deleted.
			d.Run("cron every 1h period")
			stored := d.Files.All()["/claw/schedules.json"]
			d.Files.Cost()
			time.Sleep(time.Hour + time.Minute)
			require.Less(t, d.Files.Cost().Written, 16*400+1000)
			require.Equal(t, stored, d.Files.All()["/claw/schedules.json"])
			d.Reboot()
			require.Len(t, d.firings(), id-15)
			d.Run(fmt.Sprint("cron rm ", id))
		}
	})
}

func TestSchedulesStillFireOnceEachWithTheirFiringsUnreadable(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron every 1h period")
		d.Files.Put("/claw/firings.json", `{"version":2}`)
		d.offUntil("2027-01-04 07:10")
		sleepUntil(t, "2027-01-04 07:20")
		d.offUntil("2027-01-04 07:30")
		sleepUntil(t, "2027-01-04 08:10")
		require.Equal(t, []string{"04 07:10 period", "04 08:00 period"}, d.firings())
		require.JSONEq(t, `{"version":2}`, d.Files.All()["/claw/firings.json"])
	})
}

func TestADailyTimeFiresOnceWhenTheClocksChange(t *testing.T) {
	for day, want := range map[string]string{"2027-03-28": "28 01:30 night", "2027-10-31": "31 00:30 night"} {
		at(t, day+" 00:00", func(t *testing.T, d *desk) {
			d.Run("cron daily 02:30 night")
			sleepUntil(t, day+" 02:00")
			require.Equal(t, []string{want}, d.firings())
		})
	}
}

func TestADailyTimeFollowsTheZone(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron daily 07:30 morning")
		d.Run(`tool set_timezone {"timezone":"Europe/London"}`)
		sleepUntil(t, "2027-01-04 08:00")
		require.Equal(t, []string{"04 07:30 morning"}, d.firings())
	})
}

func TestNothingFiresUntilTheTimeIsKnown(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron in 1 soon")
		d.Close()
		d.Rig = clawtest.Start(t, claw.Options{HTTP: d.model, Files: d.Files.Clone(), NoClock: true})
		require.Contains(t, d.Try("cron in 1 another").Failure, "time is not known")
		sleepUntil(t, "2027-01-04 06:10")
		d.Tell(link.Welcome{Proto: 1, App: link.Product, Time: time.Now().Unix()})
		sleepUntil(t, "2027-01-04 06:15")
		require.Equal(t, []string{"04 06:10 soon"}, d.firings())
	})
}

func TestAScriptCallsNoModel(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run(`cron in 1 /tool write_file {"path":"ran","content":"yes"}`)
		sleepUntil(t, "2027-01-04 06:02")
		require.Equal(t, "yes", d.Files.All()["/root/ran"])
		require.Empty(t, d.model.Requests())
	})
}

func TestTheModelAsksToDeleteASchedule(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.model.Script(modeltest.Use("cron_set", `{"type":"daily","hour":9,"action":"stand up"}`), modeltest.Say("Set."))
		asking := d.Send(protocol.ClawPrompt, "Remind me")
		d.Tap("Allow")
		asking.Wait()
		require.Contains(t, d.model.Requests()[0].Last().Sent, "Mon 2027-01-04 07:00 CET")
		for _, answer := range []string{"Deny", "Allow"} {
			require.Contains(t, d.Run("cron"), "stand up")
			d.model.Script(modeltest.Use("cron_delete", `{"id":1}`), modeltest.Say("Done."))
			job := d.Send(protocol.ClawPrompt, "Forget it")
			require.True(t, d.WaitControl(answer).Shows("stand up"))
			d.Tap(answer)
			job.Wait()
		}
		require.Equal(t, "Nothing is scheduled.\n", d.Run("cron"))
		require.Contains(t, d.Run("cron in 5 next"), "Scheduled 2:", "an id is not used again")
	})
}

func TestBadSchedulesAreRefusedWithWhatWouldWork(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		for line, want := range map[string]string{
			"cron every 0 x":                        "Usage",
			"cron every 400d x":                     "Usage",
			"cron daily 24:00 x":                    "Usage",
			"cron daily 7.30 x":                     "Usage",
			"cron sometimes 5 x":                    "Usage",
			"cron in 5":                             "action is empty",
			"cron rm 9":                             "no schedule 9",
			"cron in 5 " + strings.Repeat("x", 257): "256 bytes",
			`tool cron_set {"type":"periodic","action":"x"}`: "interval_minutes",
			`tool cron_set {"type":"once","action":"x"}`:     "delay_minutes",
		} {
			require.Contains(t, d.Try(line).Failure, want, line)
		}
		for n := range 16 {
			d.Run(fmt.Sprint("cron every 1d job", n))
		}
		require.Contains(t, d.Try("cron every 1d more").Failure, "Delete one")
	})
}

func TestTheStoredFormatOfVersionOneOpens(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Files.Put("/claw/schedules.json", `{"version":1,"000007":"daily 540 1799042400 0 script stats","000008":"weekly 1 2 3"}`)
		require.Equal(t, "7: daily at 09:00, next Mon 2027-01-04 09:00 CET: /stats\n", d.Try("cron list").Text)
	})
}

func TestAFiringThatCannotBeStoredDoesNotRunAgainAndAgain(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron every 1 period")
		used, _ := d.Files.Usage()
		d.Files.Resize(used)
		sleepUntil(t, "2027-01-04 06:10")
		require.Empty(t, d.firings())
		require.Contains(t, d.Run("stats"), "could not be stored")
	})
}

func TestAPowerCutAtAnyWriteOfAFiringRepeatsNothing(t *testing.T) {
	for changes, cut := 0, true; cut; changes++ {
		at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
			d.Run("cron daily 07:01 morning")
			sleepUntil(t, "2027-01-04 06:00")
			time.Sleep(50 * time.Second)
			d.Files.CutAfter(changes, clawtest.Tear)
			sleepUntil(t, "2027-01-04 06:02")
			cut = d.Files.Off()
			d.Reboot()
			sleepUntil(t, "2027-01-04 06:04")
			require.LessOrEqual(t, len(d.firings()), 1, changes)
			require.Contains(t, d.Run("cron list"), "next Tue 2027-01-05 07:01", changes)
		})
	}
}

// lateNetwork is a model that cannot be reached before a moment.
type lateNetwork struct {
	*modeltest.Model
	from time.Time
}

func (n lateNetwork) Online() bool { return !time.Now().Before(n.from) }

func TestAMissedPromptWaitsForTheNetworkAndACommandDoesNot(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron in 10m stretch")
		d.Run("cron in 20m /new")
		d.Close()
		sleepUntil(t, "2027-01-04 07:00")
		network := lateNetwork{d.model, time.Now().Add(5 * time.Minute)}
		d.Rig = clawtest.Start(t, claw.Options{HTTP: network, Files: d.Files.Clone()})
		sleepUntil(t, "2027-01-04 07:04")
		require.Equal(t, "1: once, Mon 2027-01-04 07:10 CET: stretch\n", d.Run("cron list"))
		sleepUntil(t, "2027-01-04 07:30")
		require.Equal(t, []string{"04 07:05 stretch"}, d.firings())
	})
}

func TestAScheduleCannotChangeTheCatalogueUnasked(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run(`models set {"version":1,"models":[{"backend":"ollama","id":"mine"}]}`)
		d.Run("cron in 1m /models reset")
		d.Run(`cron in 1m /models set {"version":1,"models":[{"backend":"ollama","id":"other"}]}`)
		sleepUntil(t, "2027-01-04 06:10")
		require.Equal(t, "Nothing is scheduled.\n", d.Run("cron list"))
		require.Contains(t, d.Run("models"), "mine")
	})
}

func TestAReminderShowsWithNoModelSetUp(t *testing.T) {
	at(t, "2027-01-04 06:00", func(t *testing.T, d *desk) {
		d.Run("cron in 10 Stretch")
		d.Run("config unset anthropic.key")
		sleepUntil(t, "2027-01-04 06:11")
		require.True(t, d.Scene().Shows("Reminder: Stretch"), "%v", d.Scene())
	})
}
