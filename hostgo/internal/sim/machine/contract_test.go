//go:build cgo

package machine_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/testkit/devicetest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// example returns a value of a shape in contract/messages.json, with every optional field.
func example(shape any) any {
	switch shape := shape.(type) {
	case []any:
		return []any{example(shape[0])}
	case map[string]any:
		fields := map[string]any{}
		for key, field := range shape {
			fields[strings.TrimSuffix(key, "?")] = example(field)
		}
		return fields
	}
	return map[any]any{"string": "a", "base64": "YQ==", "integer": 1, "boolean": true}[shape]
}

func TestTheDialAcceptsEveryMessageInTheContract(t *testing.T) {
	data, err := os.ReadFile(testenv.Path("contract", "messages.json"))
	require.NoError(t, err)
	var contract map[string]map[string]any
	require.NoError(t, json.Unmarshal(data, &contract))
	valid := map[string]any{"app": link.Product, "kind": "approve", "token": strings.Repeat("f", 64)}

	for name, shape := range contract["hub_to_dial"] {
		message := example(shape).(map[string]any)
		for key := range message {
			if value, ok := valid[key]; ok {
				message[key] = value
			}
		}
		message["t"] = name
		text, err := json.Marshal(message)
		require.NoError(t, err)
		dial := devicetest.Connected(t)
		dial.Send(link.Agent{ID: "a"})
		dial.SendJSON(string(text))
		assert.Zero(t, counter(dial, "refused"), "%s", text)
		// This dial has no agent, shell or radio.
		if family, _, _ := strings.Cut(name, "."); family != "claw" && family != "shell" && family != "wifi" {
			assert.Zero(t, counter(dial, "unknown"), name)
		}
	}
}

func TestDetailsReachTheTileAndThePong(t *testing.T) {
	dial := devicetest.Connected(t)
	shop := link.Agent{ID: "a", Name: "shop", Harness: "pi"}.WithDetails(protocol.Details{Branch: "fix/cart"})
	api := link.Agent{ID: "b"}.WithDetails(protocol.Details{Branch: "main"})
	dial.Send(shop, api, link.Ping{})
	dial.Play(gesture.Right())
	require.True(t, dial.Scene().Shows("pi · fix/cart"))
	require.NotEqual(t, shop.Rev, api.Rev)
	require.EqualValues(t, shop.Rev+api.Rev, dial.Take("pong")[0]["revs"])

	dial.Send(shop.WithDetails(protocol.Details{}), link.Ping{})
	require.False(t, dial.Scene().Shows("fix/cart"))
	require.EqualValues(t, api.Rev, dial.Take("pong")[0]["revs"])
}
