//go:build unix && cgo

package soak

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type usage struct{ Events, HubTicks, HubKB, DialKB int }

func (d *desk) usage() usage {
	now := usage{Events: int(d.events.Load())}
	now.HubTicks, now.HubKB = d.measure(d.status().PID)
	_, now.DialKB = d.measure(d.dial.PID())
	return now
}

// measure returns a process's processor time and resident memory.
func (d *desk) measure(pid int) (ticks, kilobytes int) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	require.NoError(d.t, err, "the full soak needs Linux")
	afterName := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	field := func(number int) int { // as proc(5) counts
		value, err := strconv.Atoi(afterName[number-3])
		require.NoError(d.t, err)
		return value
	}
	return field(14) + field(15), field(24) * os.Getpagesize() / 1024
}

// flat compares the peak of the last third of the samples with that of the first third.
func flat(samples []usage) error {
	peak := func(samples []usage) (most usage) {
		for _, sample := range samples {
			most.HubKB, most.DialKB = max(most.HubKB, sample.HubKB), max(most.DialKB, sample.DialKB)
		}
		return most
	}
	third := len(samples) / 3
	early, late := peak(samples[:third]), peak(samples[len(samples)-third:])
	if late.HubKB > early.HubKB*115/100 || late.DialKB > early.DialKB*115/100 {
		return fmt.Errorf("memory grew from %+v to %+v", early, late)
	}
	return nil
}

func TestALeakIsNotFlat(t *testing.T) {
	steady := usage{HubKB: 20_000, DialKB: 20_000}
	require.NoError(t, flat([]usage{steady, {HubKB: 30_000}, steady}))
	require.Error(t, flat([]usage{steady, steady, {HubKB: 24_000}}))
	require.Error(t, flat([]usage{steady, steady, {DialKB: 24_000}}))
}
