package portable

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/limits"
)

// tokenKinds follows json_kind_t.
var tokenKinds = []string{"more", "done", "error", "{", "[", "close", "key", "string", "number", "true", "false", "null"}

const partialToken = 0x80

// readWithC returns a document's tokens with their pieces joined, or nil if it is refused.
func readWithC(t *testing.T, d *driver, document, pattern []byte) (tokens []string) {
	var records []record
	for _, piece := range split(document, pattern) {
		records = append(records, d.must(t, feedJSON, piece)...)
	}
	var text []byte
	refused := false
	for _, r := range append(records, d.must(t, finishJSON, nil)...) {
		kind := tokenKinds[r.tag&^partialToken]
		require.True(t, utf8.Valid(r.data), "a piece holds whole characters, unlike %q", r.data)
		require.True(t, !refused || kind == "error", "%s follows an error", kind)
		refused = kind == "error"
		if text = append(text, r.data...); r.tag&partialToken == 0 {
			tokens, text = append(tokens, kind+" "+string(text)), nil
		}
	}
	if refused {
		return nil
	}
	return tokens
}

// readWithGo does the same with encoding/json, and refuses bad UTF-8 and deep nesting as well.
func readWithGo(t *testing.T, document []byte) (tokens []string) {
	if !json.Valid(document) || !utf8.Valid(document) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	var open []json.Delim
	for wantKey := false; len(tokens) == 0 || len(open) > 0; {
		token, err := decoder.Token()
		require.NoError(t, err)
		name := describe(token, wantKey)
		if name == "close " {
			open = open[:len(open)-1]
		} else if delimiter, ok := token.(json.Delim); ok {
			open = append(open, delimiter)
		}
		if len(open) > limits.JSONDepth {
			return nil
		}
		tokens = append(tokens, name)
		wantKey = len(open) > 0 && open[len(open)-1] == '{' && !strings.HasPrefix(name, "key ")
	}
	return append(tokens, "done ")
}

func describe(token json.Token, isKey bool) string {
	switch token {
	case nil:
		return "null "
	case json.Delim('}'), json.Delim(']'):
		return "close "
	}
	switch value := token.(type) {
	case json.Number:
		return "number " + value.String()
	case string:
		if isKey {
			return "key " + value
		}
		return "string " + value
	default:
		return fmt.Sprint(value, " ")
	}
}

func nested(open, inner, end string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
}

var documents = []string{
	`{"t":"agent","id":"pi:1","caps":["stop","prompt"],"p":{"":null,"n":[-0,1.5e+3,2E-7,true,false]}}`,
	" \t\r\n[ {} , [ ] , { \"a\" : [ ] } ] \n", `0`, `-12.50`, `1e999`, `true`, `null`, `""`,
	`"\"\\\/\b\f\n\r\t\u0000\u007F\u00e9\u20AC"`, `"Żółć Việt Привет 🙂 ` + "\x7f\ufffd\U0010ffff" + `"`,
	`"\ud83d\ude42"`, `"\ud83d"`, `"\ud83dx"`, `"\ud83d\n"`, `"\ud83d\u0041"`, `"\ud83d\ud83d\ude42"`, `"\ude42\ud83d"`,
	`"\ud83dé"`, `{"\udbff\udfff":"\ud800🙂"}`,
	nested("[", "", "]", limits.JSONDepth), nested("[", "", "]", limits.JSONDepth+1),
	nested(`{"a":`, "1", "}", limits.JSONDepth), nested(`{"a":`, "1", "}", limits.JSONDepth+1),
	nested(`[{"a":`, "1", "}]", limits.JSONDepth/2),

	``, ` `, `{`, `[1,]`, `[,1]`, `{"a":1,}`, `{"a"}`, `{"a":}`, `{1:2}`, `[}`, `{]`, `[1 2]`, `{} {}`, `1,`, `]`,
	`01`, `-`, `+1`, `1.`, `.5`, `1e`, `1e+`, `1.e1`, `0x1`, `tru`, `truee`, `True`, `nul`, `NaN`,
	`"open`, `"\x"`, `"\u12"`, `"\u12g4"`, `'a'`, "\"\n\"", "\"\x00\"", "1\x00", "\ufeff1", "\v1",
	"\"\x80\"", "\"\xc3\"", "\"\xc0\xaf\"", "\"\xe0\x80\xaf\"", "\"\xed\xa0\x80\"", "\"\xf4\x90\x80\x80\"", "\"\xff\"",
}

func compareJSON(t *testing.T, d *driver, document, pattern []byte) {
	require.Equal(t, readWithGo(t, document), readWithC(t, d, document, pattern), "%q split as %v", document, pattern)
}

func FuzzJSONReader(f *testing.F) {
	for _, document := range documents {
		f.Add([]byte(document), []byte{})
		f.Add([]byte(document), []byte{1})
	}
	d := sanitized(f)
	f.Fuzz(func(t *testing.T, document, pattern []byte) { compareJSON(t, d, document, pattern) })
}

func TestJSONReaderAgreesOnDamagedDocuments(t *testing.T) {
	t.Parallel()
	d, random := sanitized(t), rand.New(rand.NewPCG(1, 1))
	for range 4000 {
		compareJSON(t, d, damage(random, documents), pick(random, splits))
	}
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// damage returns a sample with one short run replaced by a piece of another, or by a random byte.
func damage(random *rand.Rand, samples []string) []byte {
	shortRun := func(text string) (from, to int) {
		from = random.IntN(len(text) + 1)
		return from, min(len(text), from+random.IntN(7))
	}
	victim, donor := pick(random, samples), pick(random, samples)
	from, to := shortRun(donor)
	patch := []byte(donor[from:to])
	if random.IntN(4) == 0 {
		patch = []byte{byte(random.Uint32())}
	}
	from, to = shortRun(victim)
	return slices.Replace([]byte(victim), from, to, patch...)
}
