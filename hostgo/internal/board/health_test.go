//go:build unix && cgo

package board

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHealthHoldsNoAddressOrOtherLog(t *testing.T) {
	assert.Equal(t, []HealthLine{{"HARDWARE", "touch failed: no answer"}, {"WIFI", "joined reason=0"}}, publicLines([]string{
		"AD_HARDWARE touch failed: no answer", "AD_WIFI joined ip=192.168.1.20 reason=0", "AD_HARDWARE touch failed: no answer",
		"I (900) wifi:connected with Home, aid = 1", "AD_SCREEN question", "WIFI Home", "AD_WIFI", "",
	}))
}

func TestHealthBorrowsTheBoardFromTheHub(t *testing.T) {
	d := newDesk(t)
	health, err := d.Health(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "virtual", health.Hardware)
	d.waitForHub()
}
