package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/sys/version"
)

func TestDoctorJudgesABoardsHealth(t *testing.T) {
	for line, want := range map[string]string{
		"HARDWARE panel ok":                         fine,
		"HARDWARE touch failed: no answer":          fault,
		"HARDWARE m5stack-sticks3 reset=panic":      notice,
		"HARDWARE microsd failed: no card answered": notice,
		"SELFTEST speaker failed":                   fault,
		"SELFTEST wifi skipped":                     notice,
		"SELFTEST none":                             notice,
		"WIFI failed: ESP_ERR_NO_MEM":               fault,
		"WIFI refused reason=15":                    notice,
		"WIFI joined reason=0":                      fine,
		"HEAP internal free=270000 least=25000":     fine,
	} {
		topic, text, _ := strings.Cut(line, " ")
		assert.Equal(t, want, judgeHealth(board.HealthLine{Topic: topic, Text: text}).verdict, line)
	}
}

func TestDoctorSaysHowToUpdateOlderFirmware(t *testing.T) {
	older := checkFirmware("m5stack-cardputer", "0.0.9")
	require.Len(t, older, 1)
	assert.Contains(t, older[0].text, "`agent-dial flash firmware/agent-dial-cardputer.bin`")
	assert.Empty(t, checkFirmware("m5stack-cardputer", version.Release))
	assert.Empty(t, checkFirmware("m5stack-cardputer", "99.0.0"))
	assert.Empty(t, checkFirmware("virtual", "0.0.9"))
}
