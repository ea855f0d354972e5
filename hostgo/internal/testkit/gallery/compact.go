package gallery

import (
	"slices"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// Of returns every screen that a board's dial has.
func Of(board scene.Board) []Sample {
	switch board {
	case scene.Cardputer:
		return append(compactSamples(keys(gesture.KeyDown), keys(gesture.KeyRight)), typing...)
	case scene.StickS3:
		b := all(play(gesture.B()), settle)
		return compactSamples(b, b)
	default:
		return Samples
	}
}

// OfShell returns the screens that a board has only with the shell.
func OfShell(board scene.Board) []Sample {
	if board != scene.Cardputer {
		return nil
	}
	terminal := all(desk, keys(gesture.KeySwitch, gesture.Ctrl|'c'), enter("clear"))
	return []Sample{
		{"terminal", "plasma", []Step{terminal, enter("help"), enter("echo Hello from $HOME")}},
		{"terminal-termbench", "frames", []Step{terminal, enter("termbench 20"), settle}},
		{"testgfx", "", []Step{terminal, enter("testgfx 5")}},
		{"plasma", "", []Step{terminal, enter("plasma 5")}},
	}
}

func keys(pressed ...gesture.Key) Step { return all(play(gesture.Press(pressed...)), settle) }

func enter(line string) Step { return all(play(gesture.Type(line)), keys(gesture.KeyEnter)) }

var (
	opened = all(desk, tap("Open"))
	draft  = all(opened, play(gesture.Type("Add a test for an empty basket, then open a pull request.")))
	typing = []Sample{
		{"draft", "pull request", []Step{draft}},
		{"approval-typed", "staging", []Step{desk, replies, tap("Deny and type why"), play(gesture.Type("Use the staging server"))}},
		{"draft-interrupted", "Typing paused", []Step{draft, command}},
	}
)

// compactSamples takes the moves in which the boards differ: down a page or a list, and along the buttons.
func compactSamples(down, along Step) []Sample {
	onTile := func(id string) Step { return all(opened, focus(id)) }
	voice := all(opened, tap("Voice"))
	return slices.Concat(Samples[:2], []Sample{
		{"overview", "1 waiting for you", []Step{busy}},
		{"tile-working", "checkout.ts", []Step{opened}},
		{"tile-idle", "Idle", []Step{onTile(api)}},
		{"tile-recap", "14 broken links", []Step{onTile(docs)}},
		{"tile-waiting", "Waiting for you", []Step{desk, command, leave}},
		{"tile-terminal", "Waiting at the terminal (2)", []Step{busy, tap("Open"), focus(api)}},
		{"tile-failed", "status 2", []Step{busy, tap("Open"), focus(deploy)}},
		{"tile-question", "keep it for a week?", []Step{busy, tap("Open"), focus(search)}},
		{"tile-replies", "Continue", []Step{busy, tap("Open"), focus(search), tap("Others")}},
		{"tile-answered", "Allowed", []Step{answered}},
		{"tile-languages", "Đã sửa lỗi", []Step{languages, tap("Open")}},
		{"approval", "npm run migrate", []Step{desk, command}},
		{"approval-highlight", "npm run migrate", []Step{desk, command, along}},
		{"approval-always", "Always allow this?", []Step{desk, command, tap("Always")}},
		{"approval-first-page", "outside the sandbox", []Step{desk, script}},
		{"approval-last-page", "rm -rf build", []Step{desk, script, down, down}},
		{"approval-hidden-text", "‹U+202E›", []Step{desk, hiddenText}},
		{"approval-replies", "Deny and stop", []Step{desk, replies}},
		{"edit", "+7 -1", []Step{desk, edit}},
		{"edit-diff", "return 0", []Step{desk, edit, down}},
		{"plan", "loses the event", []Step{desk, plan}},
		{"answer", "broken links", []Step{onTile(docs), wholeAnswer}},
		{"question-long", "Options", []Step{desk, longQuestion}},
		{"question-languages", "データベース", []Step{desk, japanese}},
		{"approval-too-long", "Too long", []Step{desk, tooLong}},
		{"question", "DynamoDB", []Step{desk, questions(database), down}},
		{"question-hints", "Shared between servers", []Step{desk, questions(cache, database)}},
		{"question-multiple", "End to end", []Step{desk, questions(checks), tap("Unit tests"), down, down}},
		{"question-at-terminal", "Answer this one at the terminal", []Step{desk, freeText}},
		{"inbox", "keep it for a week?", []Step{busy, tap("Inbox 4")}},
		{"inbox-empty", "Nothing new", []Step{welcome, tap("Inbox")}},
		{"confirm", "Cancel task?", []Step{opened, tap("Stop")}},
		{"voice-recording", "Speaking to", []Step{voice}},
		{"voice-transcript", "empty basket", []Step{voice, tap("Send"), transcript}},
		{"toast", "Rate limit", []Step{opened, rateLimit}},
		{"settings", "Language", []Step{settings}},
		{"brightness", "100", []Step{settings, tap("Brightness")}},
		{"selftest", "Do you see red", []Step{settings, tap("Self-test")}},
	})
}
