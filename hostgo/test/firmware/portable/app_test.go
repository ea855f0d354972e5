package portable

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/checker"
	"agentdial/hostgo/internal/testkit/checker/checkertest"
)

func TestScenariosUnderSanitizers(t *testing.T) {
	t.Parallel()
	c := checker.New(sanitized(t))
	checkertest.EachScenario(t, func(t *testing.T, scenario checker.Scenario) {
		require.NoError(t, c.Scenario(scenario))
	})
}

func TestRandomFramesUnderSanitizers(t *testing.T) {
	t.Parallel()
	_, err := checker.New(sanitized(t)).Random(2, 10_000)
	require.NoError(t, err)
}

// heard is what these tests read of a message from the dial.
type heard struct {
	T, Decision, Screen string
	Nodes               []struct {
		X, Y, W, H int
		Tap        string
	}
}

// player plays scripts to the whole firmware. Each line is one of these:
//
//	wait MS          time passes
//	raw BYTES        bytes in no frame
//	audio BYTES      microphone samples
//	card KIND CARD   a request from session a, and its card under the right CRC
//	anything else    the payload of a JSON frame
type player struct {
	t        *testing.T
	d        *driver
	requests int
	heard    []heard
}

func newPlayer(t *testing.T, d *driver) *player {
	d.must(t, restart, nil)
	p := &player{t: t, d: d}
	p.play(opening)
	return p
}

const opening = `{"t":"welcome","proto":1,"app":"agent-dial","host":{"name":"desk"}}
{"t":"agent","id":"a","name":"api","harness":"claude","caps":["answer","approve","stop","prompt"]}
{"t":"agent","id":"b","name":"Việt Привет 日本語 and a name that is far too long","harness":"pi","caps":[]}`

func (p *player) play(script string) {
	for line := range strings.SplitSeq(script, "\n") {
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "wait":
			ms, _ := strconv.ParseUint(rest, 10, 32)
			p.d.SetClock(p.d.now + uint32(ms))
			p.write(nil)
		case "raw":
			p.write([]byte(rest))
		case "audio":
			p.d.must(p.t, audio, []byte(rest))
		case "card":
			kind, card, _ := strings.Cut(rest, " ")
			p.sendCard(kind, card)
		default:
			p.send([]byte(line))
		}
	}
}

func (p *player) send(payload []byte) {
	encoded, err := frame.Encode(frame.JSON, payload[:min(len(payload), limits.DeviceJSONBytes)])
	require.NoError(p.t, err)
	p.write(encoded)
}

// write gives the dial bytes, and checks that all it says is whole frames and well-formed JSON.
func (p *player) write(data []byte) {
	_, err := p.d.Write(data)
	require.NoError(p.t, err)
	said, err := io.ReadAll(p.d)
	require.NoError(p.t, err)
	var decoder frame.Decoder
	for _, f := range decoder.Feed(said) {
		if f.Type == frame.JSON {
			var m heard
			require.True(p.t, utf8.Valid(f.Payload), "the dial sent %q", f.Payload)
			require.NoError(p.t, json.Unmarshal(f.Payload, &m), "the dial sent %q", f.Payload)
			p.heard = append(p.heard, m)
		}
	}
	require.False(p.t, decoder.Pending() || decoder.Discarded > 0, "the dial sent %x", said)
}

func (p *player) sendCard(kind, card string) {
	p.requests++
	card = strings.ToValidUTF8(card, "?")
	send := func(fields map[string]any) {
		fields["id"], fields["requestId"] = "a", strconv.Itoa(p.requests)
		payload, err := json.Marshal(fields)
		require.NoError(p.t, err)
		p.send(payload)
	}
	send(map[string]any{"t": "question", "kind": kind, "size": len(card), "crc": crc32.ChecksumIEEE([]byte(card))})
	offset := 0
	for characters := range slices.Chunk([]rune(card), 300) {
		send(map[string]any{"t": "card.part", "offset": offset, "text": string(characters)})
		offset += len(string(characters))
	}
}

// scene asks what the panel shows, which also proves that the dial still answers.
func (p *player) scene() heard {
	from := len(p.heard)
	p.play(`{"t":"diag.scene"}`)
	i := slices.IndexFunc(p.heard[from:], func(m heard) bool { return m.T == "diag.scene" })
	require.GreaterOrEqual(p.t, i, 0, "no reply to diag.scene")
	return p.heard[from+i]
}

func (p *player) decisions() (decisions []string) {
	for _, m := range p.heard {
		if m.T == "answer" {
			decisions = append(decisions, m.Decision)
		}
	}
	return decisions
}

// card returns a script's line for a card with these records, each a tag letter and its text.
func card(kind string, records ...string) string {
	line := "card " + kind + " "
	for _, r := range records {
		line += fmt.Sprintf("%c%d:%s", r[0], len(r)-1, r[1:])
	}
	return line
}

var (
	cards = []string{
		card("approve", "TRun command", "Bmake", "F~/app", "ABash(make:*)"),
		card("approve", "TRun command", "NLeaves the sandbox", "B"+strings.Repeat("rm\t\x00\u202e\r日本 ", 12), "F/"),
		card("approve", "TEdit", "Bmain.c", "D"+strings.Repeat("+added ", 60)),
		card("approve", "T"+strings.Repeat("W", 200), "B"+strings.Repeat("\x01", limits.DetailBytes)),
		card("ask", "BContext", "QWhich?", "OLeft", "HThe first", "ORight", "MAnd?", "Oa", "Ob", "Oc", "Od", "Oe", "Of"),
		card("ask", "QShip it?", "OYes", "ONo"), card("ask", "Q", "O"), card("oversize", "TToo long"), card("terminal", "TA form"),
		"card approve T99999999999999999999:x", "card ask O1:x",
	}
	hubLines = []string{
		`{"t":"turn.started","id":"a","text":"$ ` + strings.Repeat("Wệ", 80) + `"}`,
		`{"t":"summary","id":"b","text":"` + strings.Repeat("All tests pass. ", 30) + `"}`,
		`{"t":"agent.state","p":{"id":"b","working":true,"elapsed":4294967295,"text":"\u0000x","recap":"\ud800"}}`,
		`{"t":"notif.replace","rows":[{"id":"a","age":-1},{"id":"b","age":4294967295}]}`,
		`{"t":"question.close","id":"a"}`, `{"t":"agent.gone","id":"b"}`, `{"t":"focus","id":"b"}`,
		`{"t":"agents.begin"}`, `{"t":"agents.end","total":2}`, `{"t":"turn.error","id":"a","message":""}`,
		`{"t":"voice.transcript","id":"a","text":"` + strings.Repeat("go on ", 60) + `"}`,
		`{"t":"voice.error","message":"Didn't catch that"}`, `{"t":"toast","text":"` + strings.Repeat("m", 300) + `"}`,
		`{"t":"card.part","id":"a","requestId":"1","offset":-1,"text":"T1:x"}`, `{"t":"sync","n":-4294967295}`,
		`{"t":"pair","client":"0123456789abcdef","token":"` + strings.Repeat("f", limits.TokenBytes) + `"}`,
		`{"t":"forget"}`, `{"t":"ping"}`, "audio \x00\x80\xff\x7f", "raw \xa5\x45\x01\x01\xff\x00",
	}
	diagLines = []string{
		`{"t":"diag.touch","x":-4294967295,"y":32767,"down":true}`, `{"t":"diag.button","button":"a","down":true}`,
		`{"t":"diag.act","act":{"type":"open_row","id":"z"}}`, `{"t":"diag.act","act":"enter"}`,
		`{"t":"diag.dump"}`, `{"t":"diag.counters"}`, `{"t":"diag.reset"}`,
	}
)

// survive plays any script. The dial must live through it, and must decide nothing unless input was injected.
func survive(t *testing.T, d *driver, script string) {
	p := newPlayer(t, d)
	p.play(script)
	p.play(fmt.Sprint("wait ", limits.FrameQuiet.Milliseconds()))
	p.scene()
	if !strings.Contains(script, "diag.") && !strings.Contains(script, `\u`) {
		require.Empty(t, p.decisions(), "after %q", script)
	}
}

func FuzzApp(f *testing.F) {
	for _, line := range slices.Concat(cards, hubLines, diagLines) {
		f.Add(cards[0] + "\nwait 500\n" + line)
	}
	d := sanitized(f)
	f.Fuzz(func(t *testing.T, script string) { survive(t, d, script) })
}

func TestAppSurvivesDamagedMessages(t *testing.T) {
	t.Parallel()
	d, random := sanitized(t), rand.New(rand.NewPCG(1, 3))
	samples := slices.Concat(cards, hubLines, documents)
	for i := range 150 {
		if i == 100 {
			samples = append(samples, diagLines...)
		}
		lines := [][]byte{[]byte(pick(random, cards))}
		for range 20 {
			lines = append(lines, damage(random, samples), fmt.Append(nil, "wait ", random.IntN(600)))
		}
		survive(t, d, string(bytes.Join(lines, []byte("\n"))))
	}
}

func stroke(x, y, dx, dy int) string {
	const touch = `{"t":"diag.touch","x":%d,"y":%d,"down":%t}`
	return fmt.Sprintf(touch+"\n"+touch+"\n"+touch, x, y, true, x+dx, y+dy, true, x+dx, y+dy, false)
}

// waysOut are the controls that leave a card at once. Pressing them as often as others would seldom finish one.
var waysOut = []string{"Deny", "At terminal", "Close", "Back"}

// A person who presses whatever is on screen reaches every screen, and every way of answering a card.
func TestRandomTouchesUnderSanitizers(t *testing.T) {
	t.Parallel()
	random, p := rand.New(rand.NewPCG(1, 4)), newPlayer(t, sanitized(t))
	screens := map[string]int{}
	for range 3000 {
		scene := p.scene()
		screens[scene.Screen]++
		var moves []string
		for _, node := range scene.Nodes {
			if node.Tap != "" && (!slices.Contains(waysOut, node.Tap) || random.IntN(4) == 0) {
				moves = append(moves, stroke(node.X+node.W/2, node.Y+node.H/2, 0, 0))
			}
		}
		switch roll := random.IntN(20); {
		case roll < 3 && scene.Screen == "agent":
			moves = slices.Concat(cards, slices.Repeat(cards[:1], 8)) // Only the first offers Always.
		case roll < 5:
			moves = hubLines
		case roll < 7 || len(moves) == 0:
			moves = []string{
				stroke(random.IntN(500), random.IntN(500), random.IntN(400)-200, random.IntN(400)-200),
				stroke(234, 440, 0, -100), `{"t":"diag.act","act":"back"}`,
			}
		}
		p.play(pick(random, moves) + "\nwait 500\n" + opening)
	}
	assert.Len(t, screens, 8)
	decisions := map[string]int{}
	for _, decision := range p.decisions() {
		decisions[decision]++
	}
	t.Log(screens, decisions)
	assert.Len(t, decisions, 5, "allow, always, deny, terminal and pick")
}
