package link

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

func TestCut(t *testing.T) {
	field := protocol.Field{Chars: 6, Bytes: 12}
	for text, want := range map[string]string{
		"abcdef":               "abcdef",
		"abcdefg":              "abcde…",
		"abcdef \n":            "abcdef",
		"  a\r\n\tb ":          "a b",
		"a\x1b[1m\u202e\u200b": "a[1m",
		"工具工具":                 "工具工具",
		"工具工具工":                "工具工…",
		"\xffa":                "\ufffda",
	} {
		require.Equal(t, want, field.Cut(text), "%q", text)
	}
}

func TestDigest(t *testing.T) {
	agent := Agent{ID: "cli:a", Name: "app", Harness: "cli", Caps: []string{protocol.CapStop, protocol.CapAnswer}}
	// Python: zlib.crc32(b"cli:a\0app\0cli\0F\x001\0make\0Built\0r1\0")
	require.EqualValues(t, uint32(1997894464), Digest(agent, AgentState{Working: true, Text: "make", Recap: "Built"}, "r1"))
}

func approval(detail string) protocol.Question {
	return protocol.Question{Questions: protocol.Approval("Run"), Detail: detail}
}

func TestCards(t *testing.T) {
	full := approval("ls\x00é")
	full.Notes, full.Folder, full.Diff, full.Always = []string{"Careful"}, "/a", "+x\n\\ y\n", "ls *"
	require.Equal(t, Card{protocol.KindApprove, "T3:RunN7:CarefulB5:ls\x00éF2:/aD7:+x\n \\ yA4:ls *", true, true}, NewCard(full))

	plan := protocol.Question{
		Kind: protocol.RequestPlan, Title: "Plan", Detail: "# A\n- b", Folder: "/a", Reason: "c", TakesText: true, TakesStop: true,
	}
	require.Equal(t, "T4:PlanS1:AL5:• bF2:/aG4:mainR19:Agent says: “c”K3:tps", NewCardOn(plan, "main").Records)

	ask := protocol.Question{Detail: "Why", Questions: []protocol.Item{
		{Q: "One", Options: []string{"a", "b"}, Hints: []string{"", "bee"}}, {Q: "Many", Multi: true, Options: []string{"c"}},
	}}
	require.Equal(t, Card{Kind: protocol.KindAsk, Records: "B3:WhyQ3:OneO1:aO1:bH3:beeM4:ManyO1:c"}, NewCard(ask))
}

func TestWhatCannotBeShownWholeCannotBeAgreedTo(t *testing.T) {
	long := strings.Repeat("x", limits.DetailBytes)
	item := protocol.Item{Q: "Q", Options: []string{"a"}}
	withNote := approval(long)
	withNote.Notes = []string{long}
	for name, c := range map[string]struct {
		q    protocol.Question
		want protocol.Kind
	}{
		"longest detail":  {approval(long), protocol.KindApprove},
		"a byte more":     {approval(long + "x"), protocol.KindOversize},
		"2 MB":            {approval(strings.Repeat(long, 256)).Bounded(), protocol.KindOversize},
		"long warning":    {withNote, protocol.KindOversize},
		"four questions":  {protocol.Question{Questions: []protocol.Item{item, item, item, item}}, protocol.KindAsk},
		"five questions":  {protocol.Question{Questions: []protocol.Item{item, item, item, item, item}}, protocol.KindTerminal},
		"seven options":   {protocol.Question{Questions: []protocol.Item{{Options: make([]string, 7)}}}, protocol.KindTerminal},
		"free text":       {protocol.Question{Questions: []protocol.Item{{Q: "Name?"}}}, protocol.KindTerminal},
		"too long to fit": {protocol.Question{Questions: []protocol.Item{{Q: long, Options: []string{long}}}}, protocol.KindTerminal},
	} {
		card := NewCard(c.q)
		require.Equal(t, c.want, card.Kind, name)
		require.LessOrEqual(t, len(card.Records), limits.CardBytes, name)
	}

	longRule := approval(long)
	longRule.Always = long
	require.Equal(t, NewCard(approval(long)), NewCard(longRule), "a rule that cannot be shown is not offered")
}

func TestALongDiffIsCutAndCannotBeAllowed(t *testing.T) {
	for _, diff := range []string{strings.Repeat("+é line\n", 300_000), "+" + strings.Repeat("工", 700_000)} {
		for _, detail := range []int{10, 11, 12, limits.DetailBytes - 200} {
			q := approval(strings.Repeat("p", detail))
			q.Diff, q.Always = diff, "*"
			card := NewCard(q.Bounded())
			require.Equal(t, NewCard(q), card)
			require.Equal(t, protocol.KindApprove, card.Kind)
			require.False(t, card.Allows || card.Always)
			require.Contains(t, card.Records, "Read it at the terminal")
			require.True(t, utf8.ValidString(card.Records))
			require.LessOrEqual(t, len(card.Records), limits.CardBytes)
		}
	}
}

func TestAnApprovalThatNamesNothingCannotBeAllowed(t *testing.T) {
	for allows, questions := range map[bool][]protocol.Question{
		false: {
			{Kind: protocol.RequestCommand, Title: "Run"}, {Kind: protocol.RequestEdit, Title: "Edit", Files: []protocol.FileEdit{{}}},
			{Kind: protocol.RequestPlan, Title: "Plan", Detail: "---"}, approval(" \n"), {Kind: protocol.RequestTool},
		},
		true: {{Questions: protocol.Approval("Deploy to production?")}},
	} {
		for _, q := range questions {
			require.Equal(t, allows, NewCard(q).Allows, "%+v", q)
		}
	}
}

func TestADiffLosesOnlyFarContextAndSharedIndentation(t *testing.T) {
	for diff, want := range map[string]string{
		"@ line 10\n a\n b\n \t\tc\n-\t\td\n+\t\t\te\n \t\tf\n g\n h\n i\n+j\n": "@ line 12\n c\n-d\n+\te\n f\n@ line 17\n i\n+j",
		"@@ -3,2 +3,2 @@ func f\n-a\n+b":                                        "@ line 3 func f\n-a\n+b",
		"-a\n b\n c\n d\n-e":                                                    "-a\n b\n@\n d\n-e",
		"+    new\n+    file":                                                   "+    new\n+    file",
		"-    a\n-    \n+\n":                                                    "- a\n- \n+",
		"+a\n b\n c\nno sign\n@ odd\n":                                          "+a\n b\n@\n no sign\n@ odd",
		" only\n context\n here":                                                " only\n context\n here",
	} {
		require.Equal(t, want, tightDiff(diff))
	}
}

func TestPartsFitAMessageWhateverTheText(t *testing.T) {
	get := CardGet{ID: strings.Repeat(`"`, limits.IDBytes), RequestID: strings.Repeat(`\`, limits.IDBytes)}
	for _, unit := range []string{"a", "\x01", "\"", "\n", "\r", "\x7f", "<", "\u2028", "😀", "é\x00"} {
		card := NewCard(approval(strings.Repeat(unit, limits.DetailBytes/len(unit))))
		whole := ""
		for len(whole) < len(card.Records) {
			get.Offset = len(whole)
			part, ok := card.Part(get)
			require.True(t, ok && part.Text != "" && utf8.ValidString(part.Text), "%q", unit)
			require.LessOrEqual(t, len(protocol.Encode(part)), limits.DeviceJSONBytes, "%q", unit)
			whole += part.Text
		}
		require.Equal(t, card.Records, whole)
	}
	for _, offset := range []int{-1, 1, 2} {
		_, ok := Card{Records: "é"}.Part(CardGet{Offset: offset})
		require.False(t, ok, offset)
	}
}
