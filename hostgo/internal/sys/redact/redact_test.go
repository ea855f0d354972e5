package redact_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sys/redact"
	"agentdial/hostgo/internal/testkit/testenv"
)

func TestVectors(t *testing.T) { checkVectors(t, testenv.Path("vectors", "redaction.json")) }

func TestOutsideVectors(t *testing.T) {
	checkVectors(t, testenv.NeedOutsideData(t, "esptember", "redaction_cases.json"))
}

func checkVectors(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var vectors []struct {
		In, Equals string
		Secret     string `json:"must_not_contain"`
	}
	require.NoError(t, json.Unmarshal(data, &vectors))
	require.NotEmpty(t, vectors)
	for _, vector := range vectors {
		got := redact.Text(vector.In)
		if vector.Secret != "" {
			assert.NotContains(t, got, vector.Secret)
		} else {
			assert.Equal(t, vector.Equals, got)
		}
		assert.Equal(t, got, redact.Text(got), "the hub redacts again what an adapter has redacted")
	}
}

// BenchmarkRepetition shows that throughput does not fall with length on text that starts a match at every step.
func BenchmarkRepetition(b *testing.B) {
	for _, unit := range []string{"token", ` token="`, "://a:", " mysql", " --auth-", "-----BEGIN PRIVATE KEY"} {
		for _, size := range []int{1 << 14, 1 << 18} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					redact.Text(text)
				}
			})
		}
	}
}
