package soak

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheLedgerNoticesEachWrongAnswer(t *testing.T) {
	now := time.Now()
	for want, story := range map[string]func(*Ledger){
		"":                                  func(l *Ledger) { l.Got(1, "Allow", now); l.Left(2) },
		`job 2 got "Allow", but the person`: func(l *Ledger) { l.Left(1); l.Saw(2); l.Got(2, "Allow", now) },
		`job 1 got "Deny", but the person`:  func(l *Ledger) { l.Got(1, "Deny", now); l.Left(2) },
		`job 1 got "Allow" after it had`:    func(l *Ledger) { l.Got(1, "Allow", now); l.Got(1, "Allow", now); l.Left(2) },
		"job 2 still waits":                 func(l *Ledger) { l.Got(1, "Allow", now) },
		"job 3 was never asked":             func(l *Ledger) { l.Left(1); l.Left(2); l.Saw(3) },
	} {
		l := NewLedger()
		l.Asked(1, now)
		l.Asked(2, now)
		l.Saw(1)
		l.Gave(1, "Allow")
		story(l)
		requireFault(t, want, l.Faults(now.Add(time.Minute), time.Second))
	}
}

func TestTheLedgerNoticesEachWrongTile(t *testing.T) {
	l := NewLedger()
	a, b := Tile{ID: "a", Working: true, Waiting: true}, Tile{ID: "b", Outcome: "failed"}
	l.SetSession(a)
	l.SetSession(b)
	l.SetSession(Tile{ID: "gone"})
	l.EndSession("gone")
	for want, tiles := range map[string][]Tile{
		"":                          {a, b},
		"gone is a ghost":           {a, b, {ID: "gone"}},
		"b is a ghost":              {a, b, b},
		`lacks ["b"]`:               {a},
		"ID:a Working:false":        {{ID: "a"}, b},
		"a is blocked, but":         {b},
		"Waiting:false":             {{ID: "a", Working: true}, b},
		"Outcome:done":              {a, {ID: "b", Outcome: "done"}},
		"Working:false Asking:true": {a, {ID: "b", Asking: true}},
	} {
		requireFault(t, want, l.Audit(tiles, []Tile{a, b}))
		requireFault(t, want, l.Audit([]Tile{a, b}, tiles))
	}
}

func requireFault(t *testing.T, want string, faults []string) {
	t.Helper()
	require.Equal(t, want == "", len(faults) == 0, "%q", faults)
	require.Contains(t, strings.Join(faults, "\n"), want)
}
