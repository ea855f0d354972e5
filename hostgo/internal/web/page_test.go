//go:build cgo

package web

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// To show that some input did nothing, these tests follow it with Deny. The page's input arrives in order, so the
// decision is Deny only if what came before allowed nothing.
func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	for name, test := range map[string]func(*tab){
		"first run":                    firstRun,
		"text stays text":              textStaysText,
		"keys work the pushers":        keysWorkThePushers,
		"a held key allows once":       heldKeyAllowsOnce,
		"an interrupted press":         interruptedPress,
		"a page that lags or was away": laggingPage,
		"wheel and touch on a phone":   wheelAndTouch,
	} {
		t.Run(name, func(t *testing.T) { test(openTab(browser, t)) })
	}
}

func firstRun(p *tab) {
	requireQuiet := p.watchConsole()
	p.do(chromedp.Reload())
	p.waitFor(`document.querySelector("#connect").checkVisibility()`)
	require.Equal(p.t, "Agent Dial", eval[string](p, "document.title"))
	p.run(`{
		window.tones = [];
		const start = OscillatorNode.prototype.start;
		OscillatorNode.prototype.start = function (at) { tones.push(this.frequency.value); start.call(this, at) };
	}`)
	p.do(chromedp.Click(chromedp.CSS("h1")))
	p.waitFor(`document.querySelector("#sound").hidden`)

	// The advice is run as it is written, in a terminal that knows nothing of this hub.
	shell := exec.Command("sh", "-c", "exec env "+eval[string](p, `document.querySelectorAll("#connect code")[1].textContent`))
	shell.Env = []string{"HOME=" + p.t.TempDir(), "AGENT_DIAL_PORT=none"}
	ask := dialtest.StartProcess(p.t, shell)
	p.waitFor(`document.title.startsWith("(1) Waiting for you: ")`)
	require.Contains(p.t, eval[string](p, `document.querySelector("#icon").href`), "waiting")
	require.Equal(p.t, []int{limits.BeepHz, limits.BeepHz, limits.BeepHz}, eval[[]int](p, "tones"))
	p.click("Yes")
	require.Equal(p.t, "Yes", ask.FirstLine())
	p.waitFor(`document.title == "Agent Dial"`)

	requireQuiet()

	p.sim.Interrupt()
	require.Zero(p.t, p.sim.Wait())
	p.waitFor(`document.title == "Stopped · Agent Dial" && document.querySelector("#stopped").checkVisibility()`)
	require.Zero(p.t, eval[int](p, `document.querySelectorAll("#face *, #controls *").length`))
}

func textStaysText(p *tab) {
	const markup = `</text><a id="in">&amp;"`
	decision, _ := p.ask(markup)
	p.waitText(markup)
	require.False(p.t, eval[bool](p, `Boolean(document.querySelector("#in"))`))
	p.click("Deny")
	require.Equal(p.t, protocol.Deny, decision())
}

func keysWorkThePushers(p *tab) {
	first := p.session("first", protocol.TurnStarted{ID: "cli:first", Text: "Read main.go"})
	p.session("second")
	p.waitText("2 sessions 1 working")
	for _, step := range []struct{ key, text string }{
		{kb.ArrowRight, "Read main.go"},
		{kb.ArrowLeft, "second"},
		{kb.Enter, "send to this harness"},
		{kb.ArrowUp, "1 working"},
	} {
		p.do(chromedp.KeyEvent(step.key))
		p.waitText(step.text)
	}
	p.click("Right pusher: next")
	p.waitText("second")
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.waitText("Read main.go")
	p.do(chromedp.KeyEvent(kb.Escape))
	p.waitText("Cancel task?")
	p.tabTo("Yes")
	p.do(chromedp.KeyEvent(" "))
	stop, err := first.Receive(p.t.Context())
	require.NoError(p.t, err)
	require.IsType(p.t, protocol.TurnStop{}, stop)
}

func heldKeyAllowsOnce(p *tab) {
	first, _ := p.ask("make first")
	p.waitText("make first")
	second, _ := p.ask("make second")
	p.tabTo("Allow")
	p.key(cdpinput.DispatchKeyEventTypeKeyDown, "Enter", false)
	require.Equal(p.t, protocol.Allow, first())

	p.waitText("make second")
	p.locate("Allow")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.tabTo("Allow")
	p.key(cdpinput.DispatchKeyEventTypeKeyDown, "Enter", true)
	p.key(cdpinput.DispatchKeyEventTypeKeyUp, "Enter", false)
	p.click("Deny")
	require.Equal(p.t, protocol.Deny, second())
}

func interruptedPress(p *tab) {
	decision, _ := p.ask("make")
	x, y := p.locate("Allow")

	p.mouse(chromedp.MousePressed, x, y)
	p.run(`dispatchEvent(new Event("blur"))`)
	p.mouse(chromedp.MouseReleased, x, y)

	p.touch(cdpinput.DispatchTouchEventTypeTouchStart, &cdpinput.TouchPoint{X: x, Y: y})
	p.touch(cdpinput.DispatchTouchEventTypeTouchCancel)

	p.key(cdpinput.DispatchKeyEventTypeKeyDown, "ArrowLeft", false)
	p.waitFor(`document.querySelector("#left.down")`)
	p.run(`dispatchEvent(new Event("blur"))`)
	p.waitFor(`!document.querySelector("#left.down")`)

	p.mouse(chromedp.MousePressed, x, y)
	p.do(chromedp.Reload())
	p.mouse(chromedp.MouseReleased, x, y)

	p.click("Deny")
	require.Equal(p.t, protocol.Deny, decision())
}

func laggingPage(p *tab) {
	_, withdraw := p.ask("make harmless")
	x, y := p.locate("Allow")

	// The page stops drawing, while the dial moves on to a card with its Allow in the same place.
	p.run(`window.realFrame = requestAnimationFrame; window.missed = []; requestAnimationFrame = draw => { missed.push(draw) }`)
	withdraw()
	p.waitFor(`document.title == "Agent Dial"`)
	decision, _ := p.ask("make mischief")
	p.waitFor(`document.title.includes("Waiting")`)
	p.sitOutGuard()
	p.sitOutGuard()
	p.waitText("make harmless")
	p.do(chromedp.MouseClickXY(x, y))

	// It catches up, and a click lands in that same instant.
	p.run(`requestAnimationFrame = realFrame; missed.forEach(draw => draw()); ` + control("Allow") + `?.click()`)
	p.waitText("make mischief")

	// So does one as the tab comes back into view.
	p.locate("Allow")
	p.run(`document.dispatchEvent(new Event("visibilitychange"));
		new Promise(resolve => requestAnimationFrame(() => resolve(` + control("Allow") + `.click())))`)

	p.click("Deny")
	require.Equal(p.t, protocol.Deny, decision())
}

func wheelAndTouch(p *tab) {
	p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	require.Equal(p.t, 360, eval[int](p, "document.documentElement.scrollWidth"))

	var command strings.Builder
	for line := range 8 {
		fmt.Fprintf(&command, "echo line%d\n", line)
	}
	decision, _ := p.ask(command.String())
	x, y := p.locate("More")
	p.do(chromedp.MouseEvent(cdpinput.DispatchMouseEventTypeMouseWheel, x, y, func(wheel *cdpinput.DispatchMouseEventParams) {
		wheel.DeltaX, wheel.DeltaY = 1, 100 // A zero would be left out, and Chromium needs both.
	}))
	p.waitText("line7")
	p.do(chromedp.TapXY(p.locate("Allow")))
	require.Equal(p.t, protocol.Allow, decision())
}
