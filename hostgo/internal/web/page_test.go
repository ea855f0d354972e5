//go:build cgo

package web

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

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
	t.Parallel()
	browser := startChromium(t)
	for name, test := range map[string]func(*tab){
		"first run":                    firstRun,
		"text stays text":              textStaysText,
		"keys work the pushers":        keysWorkThePushers,
		"a held key allows once":       heldKeyAllowsOnce,
		"an interrupted press":         interruptedPress,
		"a page that lags or was away": laggingPage,
		"wheel and touch on a phone":   wheelAndTouch,
		"keys reach every option":      keysReachOptions,
		"a steady wheel":               steadyWheel,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(openTab(browser, t))
		})
	}
	t.Run("a long click, and Enter twice", func(t *testing.T) {
		t.Parallel()
		longClickAndDoubleEnter(openHearingTab(browser, t, "cat", "{wav}"))
	})
}

func firstRun(p *tab) {
	requireQuiet := p.watchConsole()
	p.do(chromedp.Reload())
	p.waitFor(`document.querySelector("#connect").checkVisibility() && document.querySelector("#face svg")`)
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
	p.waitFor("tones.length > 0") // The dial has a socket of its own, which may be behind.
	require.Equal(p.t, []int{limits.BeepHz, limits.BeepHz, limits.BeepHz}, eval[[]int](p, "tones"))
	p.click("Yes")
	require.Equal(p.t, "Yes", ask.FirstLine())
	p.waitFor(`document.title == "Agent Dial"`)

	requireQuiet()

	p.sim.Interrupt()
	require.Zero(p.t, p.sim.Wait())
	p.waitFor(`document.title == "Stopped · Agent Dial" && document.querySelector("#stopped").checkVisibility()`)
	p.waitFor(`!document.querySelector("#face *, #controls *")`)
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
	for line := range 12 {
		fmt.Fprintf(&command, "echo line%d\n", line)
	}
	decision, _ := p.ask(command.String())
	x, y := p.locate("More")
	p.do(chromedp.MouseEvent(cdpinput.DispatchMouseEventTypeMouseWheel, x, y, func(wheel *cdpinput.DispatchMouseEventParams) {
		wheel.DeltaX, wheel.DeltaY = 1, 100 // A zero would be left out, and Chromium needs both.
	}))
	p.waitText("line11")
	p.do(chromedp.TapXY(p.locate("Allow")))
	require.Equal(p.t, protocol.Allow, decision())
}

func keysReachOptions(p *tab) {
	options := []string{"One", "Two", "Three", "Four", "Five", "Six"}
	ask := p.rig.Spawn(append([]string{"ask", "Which?"}, options...)...)
	p.locate("Two")
	p.do(chromedp.KeyEvent("\t" + kb.ArrowDown + "\r"))
	require.Equal(p.t, "Two", ask.FirstLine())
	require.Zero(p.t, ask.Wait())

	p.waitFor("!" + control("Two"))
	ask = p.rig.Spawn(append([]string{"ask", "Which now?"}, options...)...)
	p.locate("One")
	p.do(chromedp.KeyEvent("\t" + strings.Repeat(kb.ArrowDown, eval[int](p, `document.querySelectorAll("#controls button").length`))))
	p.waitFor(control("Six") + "?.matches(':focus')")
	p.locate("Six")
	p.do(chromedp.KeyEvent("\r"))
	require.Equal(p.t, "Six", ask.FirstLine())
}

func steadyWheel(p *tab) {
	var command strings.Builder
	for line := range 16 {
		fmt.Fprintf(&command, "echo line%d\n", line)
	}
	p.ask(command.String())
	p.locate("More")
	// The events carry their own times, so that a busy machine cannot put a rest between them.
	const roll = `{
		let [time, size] = [performance.now(), 100];
		clearInterval(window.rolling);
		window.rolling = setInterval(() => {
			const event = new WheelEvent("wheel", {deltaY: size *= %v});
			Object.defineProperty(event, "timeStamp", {value: time = Math.min(time + 100, performance.now())});
			document.querySelector("#glass").dispatchEvent(event);
		}, 30);
	}`
	p.run(fmt.Sprintf(roll, 0.95))
	p.waitText("2/")
	p.sitOutGuard()
	p.sitOutGuard()
	p.sitOutGuard()
	p.waitText("2/")
	p.run("clearInterval(rolling)")
	p.sitOutGuard()
	p.run(fmt.Sprintf(roll, 1))
	p.waitText("line15")
}

func longClickAndDoubleEnter(p *tab) {
	decision, _ := p.ask("make first")
	x, y := p.locate("Allow")
	p.mouse(chromedp.MousePressed, x, y)
	time.Sleep(800 * time.Millisecond)
	p.mouse(chromedp.MouseReleased, x, y)
	require.Equal(p.t, protocol.Allow, decision())

	p.waitFor("!" + control("Allow"))
	decision, _ = p.ask("make second")
	p.tabTo("Allow")
	// The second Enter comes the moment that the card has gone.
	p.run(`void new MutationObserver((_, observer) => {
		if (!` + control("Allow") + `) {
			observer.disconnect();
			document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
		}
	}).observe(document.querySelector("#controls"), {childList: true})`)
	p.run(spy)
	p.do(chromedp.KeyEvent("\r"))
	require.Equal(p.t, protocol.Allow, decision())
	p.locate("Voice")
	require.True(p.t, eval[bool](p, `document.querySelector("#microphone").hidden && streams.length == 0`))
}
