package link

import (
	"fmt"
	"regexp"
	"time"
)

// ZoneRule returns the time zone of a moment as a POSIX rule, such as CET-1CEST,M3.5.0/2,M10.5.0/3. The rule is right
// for the two clock changes that follow the moment. Where they are irregular it may not be right after those.
func ZoneRule(now time.Time) string {
	_, first := now.ZoneBounds()
	_, second := first.ZoneBounds()
	if first.IsZero() || second.IsZero() || second.After(now.AddDate(1, 0, 7)) || offset(second) != offset(now) {
		return season(now)
	}
	// A rule names the season that is ahead second.
	if offset(first) < offset(second) {
		first, second = second, first
	}
	return season(second) + season(first) + change(first) + change(second)
}

func offset(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}

// season returns a moment's zone name and its offset, which POSIX counts west.
func season(t time.Time) string {
	name, east := t.Zone()
	if letters, _ := regexp.MatchString(`^[A-Za-z]{3,7}$`, name); !letters { // The pattern is valid.
		name = t.Format("<-0700>")
	}
	if east > 0 {
		return name + "-" + hours(east)
	}
	return name + hours(-east)
}

func hours(seconds int) string {
	if minutes := seconds / 60 % 60; minutes != 0 {
		return fmt.Sprintf("%d:%02d", seconds/3600, minutes)
	}
	return fmt.Sprint(seconds / 3600)
}

// change describes a clock change by the clock before it. A day among the month's last seven is taken to be "the last".
func change(at time.Time) string {
	local := at.In(time.FixedZone("", offset(at.Add(-time.Second))))
	week := (local.Day() + 6) / 7
	if local.AddDate(0, 0, 7).Month() != local.Month() {
		week = 5
	}
	return fmt.Sprintf(",M%d.%d.%d/%s", local.Month(), week, local.Weekday(), hours(local.Hour()*3600+local.Minute()*60))
}
