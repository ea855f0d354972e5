//go:build cgo

package web

import (
	"fmt"
	"testing"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
)

func TestCompactBoardsInChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	t.Run("cardputer", func(t *testing.T) { cardputer(openTab(browser, t, "--board", "cardputer")) })
	t.Run("sticks3", func(t *testing.T) { sticks3(openTab(browser, t, "--board", "sticks3")) })
}

func (p *tab) waitHighlight(label string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`document.querySelector("#highlight").textContent == %q`, label))
}

// waitArmed waits for the hint that a card gives once it takes keys.
func (p *tab) waitArmed() {
	p.t.Helper()
	p.waitText("hoose")
	p.sitOutGuard()
}

func cardputer(p *tab) {
	requireQuiet := p.watchConsole()
	conn, _, err := p.rig.Client.Open(p.t.Context(), protocol.Hello{ID: "pi:docs", Name: "docs", Caps: []string{protocol.CapPrompt}})
	require.NoError(p.t, err)
	defer conn.Close()
	p.waitText("1 session")
	p.do(chromedp.KeyEvent(kb.ArrowDown + "Fix <b>it</b>!\r"))
	prompt, err := conn.Receive(p.t.Context())
	require.NoError(p.t, err)
	require.Equal(p.t, protocol.TurnSend{ID: "pi:docs", Text: "Fix <b>it</b>!"}, prompt)

	p.do(chromedp.Click(chromedp.CSS(`[data-cap="Fn"]`)), chromedp.Click(chromedp.CSS(`[data-cap="Tab"]`)))
	p.waitText("~ $")
	p.do(chromedp.KeyEvent("echo 'Hi' | wc -c"))
	p.waitText("wc -c")

	decision, _ := p.ask("rm -rf build")
	p.waitText("Typing paused")
	p.sitOutGuard()
	p.do(chromedp.KeyEvent(kb.ArrowRight + "\r" + kb.F2))
	p.waitArmed()
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.waitHighlight("Allow")
	p.key(cdpinput.DispatchKeyEventTypeKeyDown, "Enter", true)
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.waitHighlight("Deny")
	p.do(chromedp.KeyEvent("\r"))
	require.Equal(p.t, "Deny", decision())

	p.waitText("wc -c")
	p.sitOutGuard()
	p.do(chromedp.KeyEvent("\r"))
	p.waitText("wc -c 3")
	requireQuiet()
}

func sticks3(p *tab) {
	p.do(chromedp.EmulateViewport(360, 740))
	for _, button := range []string{"#left", "#right"} {
		require.GreaterOrEqual(p.t, eval[int](p, `Math.min(document.querySelector("`+button+`").offsetWidth, document.querySelector("`+button+`").offsetHeight)`), 44)
	}
	decision, _ := p.ask("make deploy")
	p.waitArmed()
	p.do(chromedp.Click(chromedp.CSS(`[data-tap="Deny"]`)), chromedp.Click(chromedp.CSS("#right")))
	p.waitHighlight("Allow")
	p.do(chromedp.KeyEvent("\r"))
	require.Equal(p.t, "Allow", decision(), "the glass has no touch")
}
