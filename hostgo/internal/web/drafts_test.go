//go:build unix && cgo

package web

import (
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
)

func (p *tab) waitWriting(draft string) {
	p.t.Helper()
	p.waitFor(`document.activeElement.value == "` + draft + `"`)
}

// restartHub returns once the page is attached to a new hub, which has no sessions.
func (p *tab) restartHub() {
	require.NoError(p.t, p.rig.Client.Quit(p.t.Context()))
	p.waitIn("#connect", "Connect a session")
}

func replyDraft(p *tab) {
	p.holdTimers()
	a := p.agent("shop")
	p.waitFor(`document.querySelector(".reply textarea")`)

	// Not even an empty field is taken away by another session's request, nor a draft by the session's own.
	p.write("")
	p.agent("other").asks(runs("make other"))
	p.waitIn("#next", "Next (1)")
	p.typeKeys("はい")
	a.asks(runs("make own"))
	p.waitIn("#content", "A request waits behind your draft")
	p.typeKeys(", and" + kb.Escape)
	p.waitIn("#content", "make own")
	a.say(protocol.QuestionClose{ID: a.id, RequestID: "Runmake own"})
	p.waitIn("#content", "make other")
	p.typeKeys("j")
	p.write("")
	p.waitWriting("はい, and")

	// The sessions come back to a new hub in another order.
	p.restartHub()
	p.agent("other").asks(runs("make other"))
	p.waitIn("#content", "make other")
	a = p.agent("shop")
	p.waitWriting("はい, and")

	// This is the Enter with which Safari confirms a word of Japanese.
	p.run(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", keyCode: 229, bubbles: true}))`)
	p.typeKeys(" test")

	// The socket has died and does not know it.
	p.run(`{ const send = WebSocket.prototype.send; WebSocket.prototype.send = function (data) {
		data.includes?.('"prompt"') ? WebSocket.prototype.send = send : send.call(this, data) } }`)
	p.typeKeys("\r")
	p.run("runHeldTimers()")
	p.waitIn("#toast", "before this was confirmed")
	p.waitFor(`document.querySelector(".reply textarea")`)
	p.write(" it\r")
	require.Equal(p.t, protocol.TurnSend{ID: a.id, Text: "はい, and test it"}, a.hears())
	p.waitFor("sessionStorage.length == 0")
}

func requestDraft(p *tab) {
	p.holdTimers()
	p.agent("shop").asks(runs("make first"))
	p.waitIn("#content", "make first")
	p.write("use")
	p.restartHub()
	a := p.agent("shop").asks(runs("make first"))
	p.waitWriting("use")
	p.waitSettled("make first")
	// The field grows, which moves the buttons, and Enter comes at once.
	before := eval[int](p, "document.activeElement.offsetHeight")
	p.run(`document.execCommand("insertText", false, "\nthe\nscript");
		new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)))`)
	require.Greater(p.t, eval[int](p, "document.activeElement.offsetHeight"), before)
	p.typeKeys("\r")
	require.Equal(p.t, protocol.Reply{Decision: protocol.DecideDeny, Text: "use\nthe\nscript"}, a.reply())

	// Someone who starts on a reason that this request does not take has not pressed Allow.
	a.asks(protocol.Question{Kind: protocol.RequestCommand, Title: "Run", Detail: "make second"})
	p.waitSettled("make second")
	p.write("")
	p.sitOutGuard()
	p.typeKeys("a" + kb.Escape + "d")
	require.Equal(p.t, protocol.DecideDeny, a.reply().Decision)

	a.asks(protocol.Question{Title: "Three", Questions: []protocol.Item{
		{Key: "db", Q: "Which database?", Options: []string{"Postgres", "SQLite"}},
		{Key: "name", Q: "Which name?", Options: []string{"shop"}, FreeText: true},
		{Key: "where", Q: "Where?", Options: []string{"live", "staging"}},
	}})
	p.waitSettled("Which database?")
	p.typeKeys("2")
	p.write("cart\r\r") // The second Enter is on "live", which nobody has picked.
	p.waitIn("#toast", "needs an answer")
	p.do(chromedp.Reload())
	p.waitSettled("Which database?")
	p.typeKeys("2\r")
	require.Equal(p.t, map[string]string{"db": "SQLite", "name": "cart", "where": "staging"}, a.hears().(protocol.Answer).Answers)
}

func phoneLayout(p *tab) {
	p.asPhone()
	table := "1️⃣ Done\n\n" + strings.Repeat("| Responsibility ", 5) + "|\n" + strings.Repeat("| - ", 5) + "|\n"
	a := p.agent("shop", protocol.Summary{ID: "x:shop", Answer: table, Outcome: protocol.OutcomeQuestion})
	p.waitIn("#content", "1️⃣ Done")
	require.Less(p.t, eval[int](p, `document.querySelector("th").offsetHeight`), 50, "a word is broken")

	a.asks(protocol.Question{Kind: protocol.RequestPlan, Title: "Plan", Detail: table})
	p.waitFor(deskButton("Allow"))
	require.True(p.t, eval[bool](p, `(t => t.scrollWidth == t.clientWidth)(document.querySelector("table"))`), "part of a plan is out of sight")
	_, allow := p.middleOf("Allow")
	_, terminal := p.middleOf("At terminal")
	require.Greater(p.t, terminal, allow+40, "At terminal is where Allow is on other requests")

	p.do(chromedp.EmulateViewport(740, 240, chromedp.EmulateMobile, chromedp.EmulateTouch))
	require.GreaterOrEqual(p.t, eval[int](p, `document.querySelector("#content").clientHeight`), 100)

	// A notification's link opens its session, though another is more urgent, and that counts as seeing it.
	p.agent("deploy", protocol.TurnError{ID: "x:deploy", Message: "No route"})
	p.waitFor(`document.title.includes("1 failed")`)
	address := eval[string](p, "location.href")
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+"#session=x%3Adeploy"))
	p.waitIn("#content", "No route")
	p.waitFor(`!document.title.includes("failed")`)
}
