package toolchain

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sizeReport(ram int) []byte {
	return fmt.Appendf(nil, `{"version": "1.1", "layout": [
		{"name": "Flash Code", "total": 0, "used": 824294, "parts": {".text": {"size": 824294}}},
		{"name": "DIRAM", "total": 341760, "used": %d},
		{"name": "IRAM", "total": 16384, "used": 16384},
		{"name": "RTC SLOW", "total": 8192, "used": 7713}]}`, ram-16384-7713)
}

func TestSizeFailsPastTheBudget(t *testing.T) {
	verdict, err := judgeRAM(sizeReport(ramBudget), false)
	require.NoError(t, err)
	assert.Contains(t, verdict, ", 0 under its budget")

	_, err = judgeRAM(sizeReport(ramBudget+1), false)
	require.ErrorContains(t, err, ", 1 over its budget")

	verdict, err = judgeRAM(sizeReport(ramBudget+1), true)
	require.NoError(t, err)
	assert.Contains(t, verdict, "AGENT_DIAL_RADIO=0")
}

func TestSizeRefusesAReportThatItCannotRead(t *testing.T) {
	for _, report := range []string{"", `{"dram_data": 12116}`} {
		_, err := judgeRAM([]byte(report), false)
		require.ErrorContains(t, err, "size report")
	}
}
