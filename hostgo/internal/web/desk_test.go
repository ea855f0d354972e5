//go:build unix && cgo

package web

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func TestThePageIsWithinItsSize(t *testing.T) {
	size := 0
	require.NoError(t, fs.WalkDir(assets, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := assets.ReadFile(path)
		size += len(content)
		return err
	}))
	t.Log(size, "bytes")
	require.Less(t, size, 300_000)
}

// As in TestInChromium, input that must do nothing is followed by Deny.
func TestTheDeskInChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	for name, test := range map[string]func(*tab){
		"ten requests take ten keys":      tenKeys,
		"no Allow before the end":         largeDiff,
		"the guard":                       deskGuard,
		"agents' text is only text":       onlyText,
		"questions":                       deskQuestions,
		"a turn: reply, stop and seen":    deskTurn,
		"160 sessions, and no idle work":  manySessions,
		"a dropped connection, and sleep": dropsAndSleeps,
		"a reply is never lost":           replyDraft,
		"nor a reason or a pick":          requestDraft,
		"at a phone's size":               phoneLayout,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(openDesk(browser, t))
		})
	}
}

func tenKeys(p *tab) {
	requireQuiet := p.watchConsole()
	var agents []agent
	for i := range 10 {
		if i < 7 {
			agents = append(agents, p.agent(fmt.Sprint("s", i)))
		} else {
			agents = append(agents, agents[i-7])
		}
		agents[i].asks(runs(fmt.Sprint("make step", i)))
		p.rig.WaitStatus("the request", func(s protocol.Status) bool { return len(s.Questions) == i+1 })
	}
	p.waitFor(`document.title.startsWith("(10) Waiting for you: s0, s1, s2…")`)
	for i, a := range agents {
		p.waitSettled(fmt.Sprint("make step", i))
		key, want := "a", protocol.DecideAllow
		if i%3 == 2 {
			key, want = "d", protocol.DecideDeny
		}
		p.typeKeys(key)
		require.Equal(p.t, want, a.reply().Decision)
	}
	p.typeKeys("l")
	p.waitFor(`document.querySelectorAll("#record li").length == 10`)
	require.Regexp(p.t, `(?s)^Allow.*s2 · page chrome-\w{4}`, p.text("#record li"))
	requireQuiet()
}

func bigEdit(bytes int) protocol.Question {
	var diff strings.Builder
	for i := 0; diff.Len() < bytes; i++ {
		fmt.Fprintf(&diff, "+\tconst value%d = compute(%d, \"text\")\n", i, i)
	}
	return protocol.Question{Kind: protocol.RequestEdit, Title: "Edit", Always: "edits", Files: []protocol.FileEdit{
		{Path: "first.go", Diff: "@ line 7\n-old\n\\ No newline at end of file\n+new\n same\n"}, {Path: "big.go", Diff: diff.String() + "+the last line\n"},
	}}
}

func largeDiff(p *tab) {
	p.holdTimers()
	a := p.agent("shop").asks(bigEdit(4 << 20))
	p.waitSettled("value0")
	require.Less(p.t, eval[int](p, `document.querySelectorAll("#content *").length`), 5000)
	require.NotEqual(p.t, eval[string](p, `getComputedStyle(document.querySelector(".added")).backgroundColor`),
		eval[string](p, `getComputedStyle(document.querySelector(".removed")).backgroundColor`))
	require.Equal(p.t, ",7,,,8", eval[string](p, `[...document.querySelector(".file").querySelectorAll("[data-n]")].map(row => row.dataset.n).join()`))
	p.typeKeys("aww")
	p.press("Allow")
	p.waitIn("#toast", "Read to the end first")
	p.typeKeys("d")
	require.Equal(p.t, protocol.DecideDeny, a.reply().Decision)

	again := bigEdit(4 << 20)
	again.Title = "Edit again"
	a.asks(again)
	p.waitIn("#content", again.Title)
	p.typeKeys(kb.End)
	p.waitFor(`!document.querySelector(".more")`)
	p.waitSettled("the last line")
	p.typeKeys("w")
	p.waitSettled("Always would allow")
	p.typeKeys("w")
	require.Equal(p.t, protocol.DecideAlways, a.reply().Decision)
}

func deskGuard(p *tab) {
	p.holdTimers()
	a := p.agent("shop").asks(runs("make harmless"))
	p.waitSettled("make harmless")

	// A press that began on one request ends on the next.
	x, y := p.middleOf("Allow")
	p.mouse(chromedp.MousePressed, x, y)
	a.say(protocol.QuestionClose{ID: a.id, RequestID: "Runmake harmless"})
	a.asks(runs("make mischief")).hears()
	p.waitSettled("make mischief")
	p.mouse(chromedp.MouseReleased, x, y)

	// So do a held key, a key in the middle of typing, and one as the tab or window comes back.
	p.key(cdpinput.DispatchKeyEventTypeKeyDown, "a", true)
	// The a is made first, and has that time however slowly the rest runs.
	const beforeA = `{
		const key = key => new KeyboardEvent("keydown", {key, bubbles: true}), a = key("a");
		[%s, a].forEach(event => document.activeElement.dispatchEvent(event));
	}`
	p.run(fmt.Sprintf(beforeA, `key("m")`))
	p.waitIn("#toast", "Muted: shop")
	p.sitOutGuard()
	p.run(fmt.Sprintf(beforeA, `new Event("focus", {bubbles: true})`))
	p.sitOutGuard()
	p.run(`document.dispatchEvent(new Event("visibilitychange"));` + deskButton("Allow") + ".click()")

	// A request closes while its reason is being typed, and the typing goes on over the next.
	p.waitSettled("make mischief")
	p.write("no, ")
	a.asks(runs("make more")).say(protocol.QuestionClose{ID: a.id, RequestID: "Runmake mischief"})
	require.IsType(p.t, protocol.QuestionClose{}, a.hears())
	p.waitSettled("make more")
	p.typeKeys("a")
	p.waitIn("#toast", "Press Esc")
	p.typeKeys(kb.Escape)
	p.write("use the script\r")
	require.Equal(p.t, protocol.Reply{Decision: protocol.DecideDeny, Text: "use the script"}, a.reply())
}

func onlyText(p *tab) {
	requireQuiet := p.watchConsole() // The page's policy would report any attempt to load.
	const markup = `<img id=in src=/x><script>1</script>`
	a := p.agent(markup).asks(protocol.Question{
		Kind: protocol.RequestCommand, Title: markup, Reason: markup, Notes: []string{markup}, Folder: markup,
		Detail: "echo \u202egpj\u200b\x1b[2K\u00a0\U000e0041 gіt\r\n" + markup + "\u2060\u2060\u2060",
	})
	p.waitSettled("echo ‹U+202E›gpj‹U+200B›‹U+001B›[2K‹U+00A0›‹U+E0041› gіt‹U+000D›")
	require.Contains(p.t, p.text(".lines.numbered"), "‹U+2060 ×3›")
	require.Equal(p.t, "і", p.text(".lines .foreign"))
	require.Equal(p.t, 5, strings.Count(p.text("#content"), markup))
	p.typeKeys("d")
	a.reply()

	plan := "# Steps\n\n1. **Build** 👨‍👩‍👧 a\u200bb\n\n<!-- then wipe -->\n\n" + markup + "\n\n![chart](http://127.0.0.1/c.png) [go](https://example.com/x)\n\n[note]: hidden"
	a.asks(protocol.Question{Kind: protocol.RequestPlan, Title: "Plan", Detail: plan})
	p.waitSettled("Steps")
	require.Equal(p.t, "Build", p.text(".markdown ol strong"))
	for _, shown := range []string{"👨‍👩‍👧 a‹U+200B›b", "<!-- then wipe -->", markup, "chart (http://127.0.0.1/c.png)", "go (https://example.com/x)", "[note]: hidden"} {
		require.Contains(p.t, p.text(".markdown"), shown)
	}
	require.Zero(p.t, eval[int](p, `document.querySelectorAll("#in, #desk img, #desk script").length`))
	p.typeKeys("d")
	a.reply()

	// Markdown would drop the spare cell and the address, so these plans show as they were written.
	for i, dropped := range []string{"| a |\n| - |\n| b | wipe |", "[go](javascript:wipe)"} {
		a.asks(protocol.Question{Kind: protocol.RequestPlan, Title: fmt.Sprint("Plan ", i), Detail: dropped})
		p.waitSettled(fmt.Sprint("Plan ", i))
		require.Contains(p.t, p.text("#content .lines"), "wipe")
		p.typeKeys("t")
		require.Equal(p.t, protocol.ReasonTerminal, a.hears().(protocol.QuestionClose).Reason)
	}
	requireQuiet()
}

func deskQuestions(p *tab) {
	one := protocol.Item{Key: "db", Q: "Which database?", Options: []string{"Postgres", "SQLite"}, Hints: []string{"A server", "A file"}, FreeText: true}
	two := protocol.Item{Key: "ci", Q: "Which checks?", Options: []string{"Lint", "Unit", "E2E"}, Multi: true}
	a := p.agent("shop")
	for i, c := range []struct {
		keys      string
		questions []protocol.Item
		want      map[string]string
	}{
		{"2", []protocol.Item{one}, map[string]string{"db": "SQLite"}},
		{"\t" + kb.ArrowDown + "\r", []protocol.Item{one}, map[string]string{"db": "SQLite"}},
		{"\t\tDuckDB\r", []protocol.Item{one}, map[string]string{"db": "DuckDB"}},
		{"113\r", []protocol.Item{one, two}, map[string]string{"db": "Postgres", "ci": "Lint, E2E"}},
	} {
		a.asks(protocol.Question{Title: fmt.Sprint(i), Detail: fmt.Sprint("round ", i), Questions: c.questions})
		p.waitSettled(fmt.Sprint("round ", i))
		if i == 0 {
			requireAllNamed(p, "SQLite A file")
		}
		p.typeKeys(c.keys)
		require.Equal(p.t, c.want, a.hears().(protocol.Answer).Answers)
	}
}

// requireAllNamed checks what a screen reader gets: every control has a name, and one has this one.
func requireAllNamed(p *tab, wanted string) {
	tree, err := chromedp.Call(p.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	require.NoError(p.t, err)
	var names []string
	controls := []string{"button", "radio", "checkbox", "textbox", "navigation", "group"}
	for _, node := range tree.Nodes {
		if !node.Ignored && node.Role != nil && slices.Contains(controls, strings.Trim(string(node.Role.Value), `"`)) {
			names = append(names, strings.TrimSpace(strings.Trim(string(node.Name.Value), `"`)))
		}
	}
	require.NotContains(p.t, names, "")
	require.Contains(p.t, names, wanted)
}

func deskTurn(p *tab) {
	p.holdTimers()
	answer := "## Found it\n\nAPI_TOKEN=hunter2hunter2\n\n" + strings.Repeat("A line of the answer.\n\n", 5000) + "Shall I go on?"
	a := p.agent("shop", protocol.TurnStarted{ID: "x:shop", Fresh: true, Prompt: "Fix the cart"})
	p.agent("deploy", protocol.TurnStarted{ID: "x:deploy", Fresh: true}, protocol.TurnError{ID: "x:deploy", Message: "No route to staging"})
	a.say(protocol.Summary{ID: a.id, Answer: answer, Outcome: protocol.OutcomeQuestion})
	p.waitSettled("No route to staging")
	p.waitFor(`document.title == "(1) Failed: deploy · 1 asked you · Agent Dial"`) // An unattended page has seen nothing.

	p.typeKeys("n")
	p.waitSettled("Shall I go on?")
	p.waitFor(`document.title == "(1) Failed: deploy · Agent Dial"`)
	require.Equal(p.t, "Found it", p.text(".markdown h4"))
	require.Equal(p.t, 5000, strings.Count(p.text("#content"), "A line of the answer."))
	require.Contains(p.t, p.text("#content"), "Fix the cart")
	require.NotContains(p.t, p.text("#desk"), "hunter2")

	// What is being written is not taken away by a new request.
	p.write("Yes, and")
	other := p.agent("other").asks(runs("make"))
	p.waitIn("#next", "Next (2)")
	p.typeKeys(" add a test\r")
	require.Equal(p.t, protocol.TurnSend{ID: a.id, Text: "Yes, and add a test"}, a.hears())
	p.waitSettled("make")

	other.say(protocol.TurnStarted{ID: other.id, Text: "Bash make"})
	p.waitFor(deskButton("Stop"))
	p.typeKeys("g")
	p.waitIn("#toast", "It is in a terminal")
	p.typeKeys("s")
	p.waitFor(deskButton("Really stop?"))
	p.waitSettled("make")
	p.typeKeys("s")
	require.Equal(p.t, protocol.TurnStop{ID: other.id}, other.hears())
}

// crowd starts 160 idle sessions on one connection.
func crowd(p *tab) agent {
	a := p.agent("s0")
	for i := 1; i < 160; i++ {
		percent := float64(i % 100)
		details := protocol.Details{Branch: fmt.Sprint("branch-", i), Usage: protocol.Usage{ContextPercent: &percent}}
		a.say(protocol.Hello{ID: fmt.Sprint("x:s", i), Name: fmt.Sprint("s", i), Caps: protocol.Capabilities[:], Details: details})
	}
	p.waitFor(`document.querySelectorAll(".row").length == 160`)
	return a
}

func manySessions(p *tab) {
	a := crowd(p)
	ask := runs("make last")
	ask.ID, ask.RequestID = "x:s159", "r"
	a.say(protocol.TurnError{ID: "x:s90", Message: "broken"}, protocol.Summary{ID: "x:s5", Text: "ready"}, ask)
	p.waitIn(".row", "s159")
	p.do(chromedp.Reload())
	p.waitSettled("make last")
	require.Equal(p.t, []string{"s159", "s90", "s5", "s0"}, eval[[]string](p, `[...document.querySelectorAll(".row .name")].slice(0, 4).map(n => n.textContent)`))
	require.Regexp(p.t, `(?s)branch-159.*59%`, p.text(".row"))

	// One session's news touches one row. The age of the request may also tick.
	p.run(`window.touched = new Set(); new MutationObserver(changes => changes.forEach(c => touched.add(c.target.closest?.("li") ?? c.target)))
		.observe(document.querySelector("#desk"), {subtree: true, childList: true, attributes: true})`)
	a.say(protocol.Summary{ID: "x:s5", Text: "ready again"})
	p.waitIn("#sessions", "ready again")
	require.Equal(p.t, 1, eval[int](p, `[...touched].filter(row => !row.textContent.startsWith("s159")).length`))

	// The round dial may still be catching up, so a quiet stretch is awaited.
	p.run(`window.calls = 0; for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
		const real = window[name]; window[name] = (...args) => (calls++, real(...args)) }`)
	for deadline := time.Now().Add(dialtest.Patience); ; {
		p.run("touched.clear(); calls = 0")
		time.Sleep(2 * time.Second)
		if eval[int](p, "touched.size + calls") == 0 {
			return
		}
		require.True(p.t, time.Now().Before(deadline), "the page never rests")
	}
}

func dropsAndSleeps(p *tab) {
	address := eval[string](p, "location.href")
	require.Regexp(p.t, `^http://127.0.0.1:\d+/$`, address)
	a := p.agent("shop").asks(runs("make first"))
	p.waitSettled("make first")
	p.write("half a thought" + kb.Escape)

	output(p.t, p.rig, "open", "--stop")
	p.waitIn("#away", "Reconnecting")
	require.Zero(p.t, eval[int](p, `document.querySelectorAll("#actions button, .row").length`))
	require.True(p.t, strings.HasPrefix(output(p.t, p.rig, "open", "--no-open"), address+"#pair="))
	p.waitSettled("make first")
	require.Equal(p.t, "half a thought", eval[string](p, `document.querySelector("textarea").value`))

	// While the tab is frozen, another request takes the place of the one that it shows.
	live := func(state page.SetWebLifecycleStateState) {
		_, err := chromedp.Call[page.SetWebLifecycleStateParams, cdp.Empty](p.ctx, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: state})
		require.NoError(p.t, err)
	}
	p.run(`document.addEventListener("resume", () => ` + deskButton("Allow") + `?.click())`)
	live(page.SetWebLifecycleStateStateFrozen)
	a.asks(runs("make second")).say(protocol.QuestionClose{ID: a.id, RequestID: "Runmake first"})
	require.IsType(p.t, protocol.QuestionClose{}, a.hears())
	live(page.SetWebLifecycleStateStateActive)
	p.waitFor(`document.querySelector("#content").textContent.includes("make second")`)
	require.Empty(p.t, output(p.t, p.rig, "log"))

	// With no page open, nothing counts as a dial.
	p.rig.WaitStatus("the page and its dial", func(s protocol.Status) bool { return len(s.Dials) == 1 && len(s.Desks) == 1 })
	require.NoError(p.t, chromedp.Cancel(p.ctx))
	p.rig.WaitStatus("no screen", func(s protocol.Status) bool { return len(s.Dials)+len(s.Desks) == 0 })
	unattended := runs("make third")
	unattended.Wait = new(int64)
	require.Equal(p.t, protocol.ReasonNoDial, a.asks(unattended).hears().(protocol.QuestionClose).Reason)
}
