//go:build cgo

package web

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// tab is Chromium showing the page of a real `agent-dial sim`, which is attached to a real hub.
type tab struct {
	t   testing.TB
	ctx context.Context
	rig *dialtest.Rig
	sim *dialtest.Process
}

func startChromium(t testing.TB, more ...chromedp.ExecAllocatorOption) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.NeedProgram(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.WindowSize(1280, 800))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	require.NoError(t, chromedp.Do(browser))
	return browser
}

// newTab returns a tab whose console, which names any request that failed, is logged if the test fails.
func newTab(ctx context.Context, t testing.TB, rig *dialtest.Rig) *tab {
	var lines testenv.Output
	console := chromedp.Console(ctx)
	go func() {
		for message := range console {
			fmt.Fprintln(&lines, message.Text, message.URL)
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the page's console:\n%s", &lines)
		}
	})
	return &tab{t: t, ctx: ctx, rig: rig}
}

func openTab(browser context.Context, t *testing.T, flags ...string) *tab {
	return openTabOn(browser, t, dialtest.New(t), flags...)
}

// openHearingTab saves a transcriber first, since a dial that is already attached learns of one only after a while.
func openHearingTab(browser context.Context, t *testing.T, transcriber ...string) *tab {
	rig := dialtest.New(t)
	require.NoError(t, rig.Client.Home.SaveVoice(transcriber))
	p := openTabOn(browser, t, rig)
	conn, _, err := rig.Client.Open(t.Context(), protocol.Hello{ID: "pi:a", Caps: []string{protocol.CapPrompt}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	p.waitText("1 session")
	return p
}

func openTabOn(browser context.Context, t *testing.T, rig *dialtest.Rig, flags ...string) *tab {
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(true))
	t.Cleanup(closeTab)
	p := newTab(ctx, t, rig)
	p.sim = rig.Spawn(append([]string{"sim", "--no-open"}, flags...)...)
	p.do(chromedp.Navigate(p.sim.FirstLine()))
	p.waitFor(`document.body.dataset.mood == "calm" && document.querySelector("#face svg")`)
	rig.WaitLink(protocol.LinkLocal)
	return p
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, actions...))
}

func eval[T any](p *tab, script string) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return result
}

func (p *tab) run(script string) {
	p.t.Helper()
	eval[chromedp.Void](p, script)
}

// waitFor goes on through a reload, which ends the script that polls.
func (p *tab) waitFor(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(dialtest.Patience); ; time.Sleep(50 * time.Millisecond) {
		_, err := chromedp.Run(p.ctx, chromedp.Poll[bool]("Boolean("+condition+")",
			chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(dialtest.Patience)))
		if err == nil {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s (%v); the page reads %q", condition, err, eval[string](p, "document.body.innerText"))
		}
	}
}

func (p *tab) waitText(text string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`document.querySelector("#face").textContent.replace(/\s/g, "").includes(%q.replace(/\s/g, ""))`, text))
}

func control(label string) string {
	return fmt.Sprintf(`document.querySelector('[aria-label=%q]')`, label)
}

// sitOutGuard lets the page's own guard run out. It starts when the page draws a card, which is after the firmware's,
// and again if the dial's controls change meanwhile.
func (p *tab) sitOutGuard() {
	p.run(fmt.Sprintf(`new Promise(resolve => {
		let timer;
		const restart = () => { clearTimeout(timer); timer = setTimeout(() => resolve(observer.disconnect()), %d) };
		const observer = new MutationObserver(restart);
		observer.observe(document.querySelector("#controls"), {childList: true});
		restart();
	})`, limits.Guard.Milliseconds()+20))
}

// locate waits until a control can be used, and returns its middle.
func (p *tab) locate(label string) (x, y float64) {
	p.t.Helper()
	p.waitFor(control(label))
	p.sitOutGuard()
	box := eval[struct{ X, Y, Width, Height float64 }](p, control(label)+"?.getBoundingClientRect().toJSON() ?? {}")
	require.Positive(p.t, box.Width, "%q went away, so earlier input must have counted", label)
	return box.X + box.Width/2, box.Y + box.Height/2
}

func (p *tab) click(label string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.locate(label)))
}

func (p *tab) mouse(kind cdpinput.DispatchMouseEventType, x, y float64) {
	p.t.Helper()
	p.do(chromedp.MouseEvent(kind, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (p *tab) touch(kind cdpinput.DispatchTouchEventType, points ...*cdpinput.TouchPoint) {
	p.t.Helper()
	params := cdpinput.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*cdpinput.TouchPoint{}, points...)}
	_, err := chromedp.Call(p.ctx, cdpinput.DispatchTouchEvent, params)
	require.NoError(p.t, err)
}

func (p *tab) key(kind cdpinput.DispatchKeyEventType, key string, repeat bool) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, cdpinput.DispatchKeyEvent, cdpinput.DispatchKeyEventParams{Type: kind, Key: key, AutoRepeat: &repeat})
	require.NoError(p.t, err)
}

// tabTo moves the focus to a control with the Tab key alone.
func (p *tab) tabTo(label string) {
	p.t.Helper()
	p.locate(label)
	for range 20 {
		if p.do(chromedp.KeyEvent("\t")); eval[bool](p, "document.activeElement == "+control(label)) {
			return
		}
	}
	p.t.Fatalf("Tab never reached %q", label)
}

// session announces a session that lasts until the test ends.
func (p *tab) session(name string, events ...protocol.Message) *client.Conn {
	hello := protocol.Hello{ID: "cli:" + name, Name: name, Harness: "cli", Caps: []string{"approve", "stop"}}
	conn, _, err := p.rig.Client.Open(p.t.Context(), hello, events...)
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// ask returns once the hub has a request to run a command. The first result waits for the decision, and the second withdraws the request.
func (p *tab) ask(command string) (decision func() string, withdraw func()) {
	conn := p.session("shop")
	ctx, cancel := context.WithCancel(p.t.Context())
	decided := make(chan string, 1)
	before := len(p.rig.WaitStatus("a hub", func(protocol.Status) bool { return true }).Questions)
	go func() {
		defer conn.Close()
		outcome, _ := conn.Ask(ctx, protocol.Question{Questions: protocol.Approval("Run command"), Detail: command})
		decided <- outcome.Answers[protocol.DecisionKey]
	}()
	p.rig.WaitStatus("the request", func(s protocol.Status) bool { return len(s.Questions) > before })
	return func() string {
		defer time.AfterFunc(dialtest.Patience, cancel).Stop()
		return <-decided
	}, cancel
}

// watchConsole returns a check that the page has complained of nothing since this call.
func (p *tab) watchConsole() (requireQuiet func()) {
	console := chromedp.Console(p.ctx)
	return func() {
		p.run(`console.log("end")`)
		for message, err := range console {
			require.NoError(p.t, err)
			if message.Text == "end" {
				break
			}
			require.Contains(p.t, message.Text, "AudioContext", "the only complaint is that sound needs a gesture")
		}
	}
}
