//go:build unix && cgo

package web

import (
	"context"
	"fmt"
	"strings"
	"testing"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// output runs a command that must succeed, and returns its stdout.
func output(t testing.TB, rig *dialtest.Rig, args ...string) string {
	t.Helper()
	command := rig.Spawn(args...)
	require.Zero(t, command.Wait(), command.Stderr.String())
	return strings.TrimSpace(command.Stdout.String())
}

// newDeskRig returns a rig whose page's server is stopped before its hub, which the server would start again.
func newDeskRig(t testing.TB) *dialtest.Rig {
	rig := dialtest.New(t)
	t.Cleanup(func() { require.NoError(t, rig.Command("open", "--stop").Run()) })
	return rig
}

// newDevice returns a blank tab of a browser that shares nothing with any other.
func newDevice(browser context.Context, t testing.TB, rig *dialtest.Rig) *tab {
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	p := newTab(ctx, t, rig)
	p.do(chromedp.EmulateViewport(1280, 800))
	return p
}

func (p *tab) asPhone() *tab {
	p.do(chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile, chromedp.EmulateTouch))
	return p
}

// visit opens a pairing link, and waits until the page has the hub's sessions.
func (p *tab) visit(link string) *tab {
	p.t.Helper()
	p.do(chromedp.Navigate(link))
	p.waitReady()
	return p
}

func (p *tab) waitReady() {
	p.t.Helper()
	p.waitFor(`["calm", "waiting", "failed"].includes(document.body.dataset.mood) && document.fonts.status == "loaded"`)
}

// openDesk returns a paired browser at `agent-dial open`'s page.
func openDesk(browser context.Context, t testing.TB) *tab {
	rig := newDeskRig(t)
	return newDevice(browser, t, rig).visit(output(t, rig, "open", "--no-open"))
}

func (p *tab) waitIn(selector, text string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`document.querySelector(%q)?.checkVisibility() && document.querySelector(%[1]q).innerText.includes(%q)`, selector, text))
}

func (p *tab) text(selector string) string {
	p.t.Helper()
	return eval[string](p, fmt.Sprintf("document.querySelector(%q).innerText", selector))
}

// waitSettled waits until the pane shows a text, and its guard has run out.
func (p *tab) waitSettled(text string) {
	p.t.Helper()
	p.waitIn("#content", text)
	// A font that comes late may move the buttons, which starts the guard again.
	p.run(`document.fonts.ready.then(() => new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve))))`)
	p.waitFor(`!document.querySelector(".guarded") && (!document.querySelector("#actions [aria-disabled]") ||
		document.querySelector("#content").scrollHeight - document.querySelector("#content").scrollTop > document.querySelector("#content").clientHeight + 30)`)
}

// holdTimers keeps the page's timers of seconds from running out until runHeldTimers(), so that a toast or a "Really
// stop?" outlasts a slow machine. waitFor's own timeout still runs.
func (p *tab) holdTimers() {
	p.run(fmt.Sprintf(`{
		const [set, clear, held] = [setTimeout, clearTimeout, new Map()];
		window.setTimeout = (run, ms, ...args) => {
			if (!(ms >= 2500) || ms == %d) return set(run, ms, ...args);
			const id = set(() => {});
			held.set(id, () => held.delete(id) && run(...args));
			return id;
		};
		window.clearTimeout = id => held.delete(id) || clear(id);
		window.runHeldTimers = () => [...held.values()].forEach(run => run());
	}`, dialtest.Patience.Milliseconds()))
}

func deskButton(label string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("#desk button, dialog[open] button")].find(b => b.checkVisibility() && b.firstChild.textContent == %q)`, label)
}

func (p *tab) middleOf(label string) (x, y float64) {
	p.t.Helper()
	p.waitFor(deskButton(label))
	box := eval[struct{ X, Y, Width, Height float64 }](p, deskButton(label)+".getBoundingClientRect().toJSON()")
	return box.X + box.Width/2, box.Y + box.Height/2
}

func (p *tab) press(label string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.middleOf(label)))
}

func (p *tab) typeKeys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// write goes to the text field with its key, and types there.
func (p *tab) write(text string) {
	p.t.Helper()
	p.key(cdpinput.DispatchKeyEventTypeKeyDown, "r", false) // KeyEvent would also type the letter, though the page takes it.
	p.typeKeys(text)
}

// agent is a session that stays connected.
type agent struct {
	*client.Conn
	t  testing.TB
	id string
}

func (p *tab) agent(name string, events ...protocol.Message) agent {
	hello := protocol.Hello{ID: "x:" + name, Name: name, Caps: protocol.Capabilities[:]}
	conn, _, err := p.rig.Client.Open(p.t.Context(), hello, events...)
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = conn.Close() })
	return agent{conn, p.t, hello.ID}
}

func (a agent) say(messages ...protocol.Message) {
	a.t.Helper()
	require.NoError(a.t, a.Send(a.t.Context(), messages...))
}

// asks opens a request, under its title as its id.
func (a agent) asks(q protocol.Question) agent {
	a.t.Helper()
	q.ID, q.RequestID = a.id, q.Title+protocol.Prefix(q.Detail, 20)
	a.say(q)
	return a
}

func runs(command string) protocol.Question {
	return protocol.Question{Kind: protocol.RequestCommand, Title: "Run", Detail: command, TakesText: true}
}

func (a agent) hears() protocol.Message {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), dialtest.Patience)
	defer cancel()
	m, err := a.Receive(ctx)
	require.NoError(a.t, err)
	return m
}

func (a agent) reply() protocol.Reply {
	a.t.Helper()
	m := a.hears()
	require.IsType(a.t, protocol.Answer{}, m)
	return m.(protocol.Answer).Reply
}
