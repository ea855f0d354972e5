package dialview

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

func takingReplies(q *protocol.Question) { q.TakesText, q.TakesStop = true, true }

func TestTheHubRefusesAnAllowOfADiffThatItCut(t *testing.T) {
	w, dial := start(t)
	a := w.session("pi:a").ask("write", func(q *protocol.Question) {
		q.Diff, q.Always = strings.Repeat("+one more line\n", 1000), "*"
	})
	dial.decide("pi:a", protocol.DecideAllow)
	dial.decide("pi:a", protocol.DecideAlways)
	require.Empty(t, a.take())
	dial.decide("pi:a", protocol.DecideDeny)
	a.wantDecision("write", protocol.Deny)
}

func TestSpokenWordsReachTheAskerOnlyByWayOfTheDial(t *testing.T) {
	w, dial := start(t)
	a := w.session("pi:a").ask("make", takingReplies)
	header := dial.headers["pi:a"]
	dial.begin(link.VoiceBegin{ID: "pi:a", RequestID: header.RequestID, Confirm: true})
	dial.say(link.VoiceEnd{})
	words := strings.Repeat("not that one ", 30)
	w.hear(words)
	require.Equal(t, []link.VoiceTranscript{{ID: "pi:a", RequestID: header.RequestID, Text: words}}, only[link.VoiceTranscript](dial.take()))
	dial.say(link.VoiceSend{})
	require.Empty(t, a.take(), "they are no prompt")

	denial := choice(header, protocol.DecideDeny)
	denial.Text, denial.Stop = words, true
	dial.say(denial)
	assert.Equal(t, protocol.Reply{Decision: protocol.DecideDeny, Text: words, Stop: true}, only[protocol.Answer](a.take())[0].Reply)
}

func TestWordsThatACardCannotTakeAreKept(t *testing.T) {
	for _, closes := range []bool{false, true} {
		w := newWorld(t)
		dial := w.dial()
		a := w.session("pi:a").ask("make", takingReplies)
		dial.begin(link.VoiceBegin{ID: "pi:a", RequestID: dial.headers["pi:a"].RequestID, Confirm: true})
		dial.say(link.VoiceEnd{})
		words := strings.Repeat("x", limits.WordsBytes+1)
		if closes {
			words = "too late"
			a.say(protocol.QuestionClose{ID: "pi:a", RequestID: "make"})
		}
		w.hear(words)
		assert.Len(t, only[link.VoiceError](dial.take()), 1)
		require.Len(t, w.unsent, 1)
		assert.Equal(t, words, w.unsent[0])
	}
}

func TestTheWholeAnswerIsServedInSheetsAndRedacted(t *testing.T) {
	w, dial := start(t)
	long := strings.Repeat("長い答え。", 3000)
	w.session("pi:a").say(protocol.Summary{ID: "pi:a", Answer: "Set **password:** `hunter2`\n\n" + long + "\n\nTHE END"})
	whole := ""
	for get, sheets := (link.TextGet{ID: "pi:a"}), 1; get.Sheet < sheets; {
		dial.say(get)
		part := only[link.TextPart](dial.take())[0]
		require.NotEmpty(t, part.Text)
		require.LessOrEqual(t, part.Size, limits.CardBytes)
		whole, sheets = whole+part.Text, part.Sheets
		if get.Offset += len(part.Text); get.Offset == part.Size {
			get.Sheet, get.Offset = get.Sheet+1, 0
		}
	}
	assert.NotContains(t, whole, "hunter2")
	assert.Equal(t, 3000, strings.Count(whole, "答"))
	assert.True(t, strings.HasSuffix(whole, "THE END"))

	dial.say(link.TextGet{ID: "pi:gone"})
	assert.Equal(t, []protocol.Message{link.TextPart{ID: "pi:gone"}}, dial.take())
}

func TestAKeyIsMaskedInAWholeAnswerHoweverItIsSet(t *testing.T) {
	body := strings.Repeat(strings.Repeat("SECRET", 11)+"\n", 3)
	for _, markdown := range []string{
		"Here:\n\n-----BEGIN PRIVATE KEY-----\n" + body + "-----END PRIVATE KEY-----\n\nKeep it.",
		"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n" + body + "-----END RSA PRIVATE KEY-----\n\nKeep it.",
		"```sh\nexport API_TOKEN=SECRET123\n```\nKeep it.",
		"- **Password:** SECRET123\n- [Keep it.](https://user:SECRET123@example.com/)",
	} {
		shown := strings.Join(link.NewSheets(redactedBlocks(markdown)), "")
		assert.NotContains(t, shown, "SECRET")
		assert.Contains(t, shown, "Keep it.")
	}
}

func TestOlderFirmwareGetsCardsThatItCanRead(t *testing.T) {
	w, current := start(t)
	a := w.session("pi:a").ask("make", takingReplies, func(q *protocol.Question) { q.Reason = "To build" })
	older, hello := w.plug(Socket{Trusted: true}), greeting()
	hello.Firmware, hello.Linked = "0.1.0", true
	older.take()
	older.say(hello)
	require.NotEmpty(t, only[protocol.QuestionClose](older.take()), "it would keep the header that came before its greeting")
	w.pass(snapshotGap)
	records := func(d *fakeDial) string {
		d.take()
		d.say(link.CardGet{ID: "pi:a", RequestID: d.headers["pi:a"].RequestID})
		text := only[link.CardPart](d.take())[0].Text
		require.Equal(t, link.Card{Records: text}.CRC(), d.headers["pi:a"].CRC)
		return text
	}
	assert.Equal(t, records(older)+"R26:Agent says: “To build”K2:ts", records(current))
	older.decide("pi:a", protocol.DecideAllow)
	a.wantDecision("make", protocol.Allow)

	a.ask("edit", func(q *protocol.Question) { q.Diff = "+one line\n" })
	assert.Contains(t, records(older), "Update this dial")
	older.decide("pi:a", protocol.DecideAllow)
	require.Empty(t, a.take())
	current.decide("pi:a", protocol.DecideAllow)
	a.wantDecision("edit", protocol.Allow)
}
