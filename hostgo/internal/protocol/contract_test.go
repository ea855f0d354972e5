package protocol_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/testkit/testenv"
)

var update = flag.Bool("update", false, "rewrite contract/messages.json")

var directions = map[string]protocol.Vocabulary{
	"adapter_to_hub": protocol.FromAdapter, "hub_to_adapter": protocol.ToAdapter,
	"control_to_hub": protocol.FromControl, "hub_to_control": protocol.ToControl,
	"dial_to_hub": link.FromDial, "hub_to_dial": link.ToDial,
}

// shape describes a type in the notation of docs/protocol.md.
func shape(t reflect.Type) any {
	switch t.Kind() {
	case reflect.Pointer:
		return shape(t.Elem())
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "base64"
		}
		return []any{shape(t.Elem())}
	case reflect.Map:
		return map[string]any{"*": shape(t.Elem())}
	case reflect.Interface:
		return "any"
	case reflect.Bool:
		return "boolean"
	case reflect.Float64:
		return "number"
	case reflect.Int, reflect.Int64, reflect.Uint32, reflect.Uint64:
		return "integer"
	}
	if t.Kind() == reflect.String || t == reflect.TypeFor[time.Time]() {
		return "string"
	}
	fields := map[string]any{}
	for field := range t.Fields() {
		if field.Anonymous {
			maps.Copy(fields, shape(field.Type).(map[string]any))
			continue
		}
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",omit")
		if optional {
			name += "?"
		}
		fields[name] = shape(field.Type)
	}
	return fields
}

func TestTheContractListsTheseMessages(t *testing.T) {
	contract := map[string]map[string]any{}
	for direction, vocabulary := range directions {
		contract[direction] = map[string]any{}
		for _, m := range vocabulary {
			require.NotContains(t, contract[direction], m.Type())
			contract[direction][m.Type()] = shape(reflect.TypeOf(m))
		}
	}
	want, err := json.MarshalIndent(contract, "", "  ")
	require.NoError(t, err)
	path := testenv.Path("contract", "messages.json")
	if *update {
		require.NoError(t, os.WriteFile(path, append(want, '\n'), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.JSONEq(t, string(want), string(got), "if the change is meant, run go tool mage generate")
}

func TestEveryMessageIsDocumentedAndSurvivesTheTrip(t *testing.T) {
	for direction, vocabulary := range directions {
		page := "protocol.md"
		if strings.Contains(direction, "dial") {
			page = "contributing/device-link.md"
		}
		doc, err := os.ReadFile(testenv.Path("docs", page))
		require.NoError(t, err)
		for _, m := range vocabulary {
			require.Regexp(t, "`"+m.Type()+"[` ]", string(doc), page)
			back, err := vocabulary.Decode(protocol.Encode(m))
			require.NoError(t, err)
			require.Equal(t, m, back)
		}
	}
}
