//go:build unix && cgo

package web

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
)

// watchFor makes the page note when a text first stands in an element. The result waits for that, and returns when.
func (p *tab) watchFor(selector, text string) func() time.Time {
	p.run(fmt.Sprintf(`void (window.seen = new Promise(resolve => new MutationObserver((changes, observer) => {
		if (changes.some(c => c.target.textContent.includes(%q))) { observer.disconnect(); resolve(Date.now()) }
	}).observe(document.querySelector(%q), {subtree: true, childList: true})))`, text, selector))
	return func() time.Time { return time.UnixMilli(eval[int64](p, "seen")) }
}

// BenchmarkDesk times an adapter's message until it is in the page's DOM, with 160 sessions, of which each message
// moves one to another part of the list.
func BenchmarkDesk(b *testing.B) {
	p := openDesk(startChromium(b), b)
	a := crowd(p)
	go func() {
		for err := error(nil); err == nil; {
			_, err = a.Receive(b.Context())
		}
	}()
	var took []time.Duration
	for i := range 400 {
		id, text := fmt.Sprint("x:s", i*7%160), fmt.Sprintf("step %d.", i)
		var news protocol.Message = protocol.TurnStarted{ID: id, Text: text, Fresh: true}
		if i/160%2 == 1 {
			news = protocol.Summary{ID: id, Text: text}
		}
		shown, began := p.watchFor("#sessions", text), time.Now().Truncate(time.Millisecond)
		a.say(news)
		took = append(took, shown().Sub(began))
	}
	slices.Sort(took)
	b.ReportMetric(float64(took[len(took)/2].Milliseconds()), "ms-median")
	slow := took[len(took)*99/100]
	b.ReportMetric(float64(slow.Milliseconds()), "ms-p99")
	assert.LessOrEqual(b, slow, 50*time.Millisecond, "the 99th percentile is over budget")

	edit, shown := bigEdit(4<<20), p.watchFor("#content", "value0")
	began := time.Now()
	a.asks(edit)
	b.ReportMetric(float64(shown().Sub(began).Milliseconds()), "ms-4MB-diff")
	shown, began = p.watchFor("#content", "the last line"), time.Now()
	p.typeKeys(kb.End)
	b.ReportMetric(float64(shown().Sub(began).Milliseconds()), "ms-to-its-end")
	b.ReportMetric(0, "ns/op")
}
