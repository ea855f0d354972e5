package replytest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

type vector struct {
	name, dialect, body string
	verdict, message    string
	records             []record
}

func vectors(t testing.TB) (all []vector) {
	archive, err := txtar.ParseFile(testenv.Path("vectors", "replies.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, archive.Files)
	for pair := range slices.Chunk(archive.Files, 2) {
		v := vector{name: pair[0].Name, body: string(pair[0].Data), records: recordsOf(t, string(pair[1].Data))}
		v.dialect, _, _ = strings.Cut(v.name, ":")
		v.verdict, v.message, _ = strings.Cut(pair[1].Name, ": ")
		all = append(all, v)
	}
	return all
}

// shuffle writes a JSON value with its members in a random order.
func shuffle(value json.RawMessage, random *rand.Rand) string {
	var members map[string]json.RawMessage
	var elements []json.RawMessage
	var texts []string
	if value[0] == '{' && json.Unmarshal(value, &members) == nil {
		for _, key := range slices.Sorted(maps.Keys(members)) {
			quoted, _ := json.Marshal(key)
			texts = append(texts, string(quoted)+":"+shuffle(members[key], random))
		}
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		return "{" + strings.Join(texts, ",") + "}"
	}
	if value[0] == '[' && json.Unmarshal(value, &elements) == nil {
		for _, element := range elements {
			texts = append(texts, shuffle(element, random))
		}
		return "[" + strings.Join(texts, ",") + "]"
	}
	return string(value)
}

var eventJSON = regexp.MustCompile(`(?m)^data: [{][^\r\n]*`)

func shuffled(body string, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	return eventJSON.ReplaceAllStringFunc(body, func(line string) string {
		return "data: " + shuffle([]byte(strings.TrimPrefix(line, "data: ")), random)
	})
}

// spellings returns the ways in which a server may send the same reply.
func spellings(body string) map[string]string {
	all := map[string]string{
		"LF":            body,
		"CRLF":          strings.ReplaceAll(body, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(body, "\n", "\r"),
		"BOM":           "\uFEFF" + body,
		"no space":      strings.ReplaceAll(body, "data: ", "data:"),
		"no last break": strings.TrimSuffix(body, "\n"),
		"closed":        body + "\n",
	}
	for seed := range uint64(8) {
		all[fmt.Sprint("shuffled with seed ", seed)] = shuffled(body, seed)
	}
	return all
}

func TestVectors(t *testing.T) {
	probe := start(t)
	for _, v := range vectors(t) {
		t.Run(v.name, func(t *testing.T) {
			for spelling, body := range spellings(v.body) {
				outcome, records := parseAnyhow(t, probe, v.dialect, body, manyChunks...)
				assert.Equal(t, v.verdict, Verdicts[outcome.Verdict], spelling)
				assert.Equal(t, v.message, outcome.Message, spelling)
				require.Equal(t, v.records, records, spelling)
			}
		})
	}
}

func TestAStreamCutAtAnyByteIsNeverWhole(t *testing.T) {
	probe := start(t)
	for _, v := range vectors(t) {
		if v.verdict != "whole" {
			continue
		}
		for size := range len(strings.TrimSpace(v.body)) {
			outcome, _ := parse(t, probe, Job{Dialect: v.dialect, Body: v.body[:size], Chunk: 512})
			require.Equal(t, "unfinished", Verdicts[outcome.Verdict], "%s, cut to %d bytes", v.name, size)
		}
	}
}

func FuzzReply(f *testing.F) {
	dialects := []string{"anthropic", "openai", "responses", "gemini", "ollama"}
	for _, v := range vectors(f) {
		f.Add(uint8(slices.Index(dialects, v.dialect)), uint16(1), v.body)
	}
	probe := start(f)
	f.Fuzz(func(t *testing.T, dialect uint8, seed uint16, body string) {
		parseAnyhow(t, probe, dialects[int(dialect)%len(dialects)], body, 1, -int(seed))
	})
}
