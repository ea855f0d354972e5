package version

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNewerThan(t *testing.T) {
	const early, late = "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z"
	for _, c := range []struct {
		a, b  Build
		newer bool
	}{
		{Build{"0.10.0", early}, Build{"v0.9.0", late}, true},
		{Build{"0.1.0", late}, Build{"0.1.0", early}, true},
		{Build{"0.1.0", late}, Build{"0.1.0", late}, false},
		{Build{"0.1.0", late}, Build{"0.1.0", ""}, false},
		{Build{"0.1.0", ""}, Build{"0.1.0", ""}, false},
	} {
		require.Equal(t, c.newer, c.a.NewerThan(c.b), c)
		require.False(t, c.b.NewerThan(c.a), c)
	}
}
