package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reportOn reports on the made-up map, after replacing some of its text.
func reportOn(t *testing.T, config string, replacements ...string) (string, error) {
	t.Helper()
	linkMap, err := os.ReadFile("testdata/made-up.map")
	require.NoError(t, err)
	dir := t.TempDir()
	edited := strings.NewReplacer(replacements...).Replace(string(linkMap))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "agent-dial.map"), []byte(edited), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sdkconfig"), []byte(config), 0o600))
	var out strings.Builder
	err = reportSize(&out, dir)
	return out.String(), err
}

func TestSizeChargesEachByteToOneComponent(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n"} {
		out, err := reportOn(t, "", "\n", newline)
		require.NoError(t, err)
		assert.Equal(t, `Component                        Flash  Static RAM
app                                768        4096
lvgl                                 0         256
freertos                           254         254
c                                   32          32
(padding)                            2           2
(strings)                           96           0
(other)                             16           0
Total bytes                       1168        4640
Static RAM is 148960 bytes under its budget of 150 KB.
`, out)
	}
}

func TestSizeFailsPastTheBudget(t *testing.T) {
	const radioOff = "# CONFIG_AGENT_DIAL_RADIO is not set\n"
	for _, c := range []struct{ name, config, bss, component, failure string }{
		{"at the dial's", radioOff, "0x256e0", "app", ""},
		{"past the dial's", radioOff, "0x256e1", "app", "1 bytes over its budget of 150 KB"},
		{"at claw's", radioOff, "0x2e2e0", "claw", ""},
		{"past the shell's", radioOff, "0x2e2f0", "shell", "16 bytes over its budget of 185 KB"},
		{"with the radio", "CONFIG_AGENT_DIAL_RADIO=y\n", "0x30000", "app", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := reportOn(t, c.config, "0x1100", c.bss, "libapp.a", "lib"+c.component+".a")
			assert.Contains(t, out, "Total bytes")
			if c.failure == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.failure)
			}
		})
	}
}

func TestSizeRefusesAMapThatItCannotRead(t *testing.T) {
	_, err := reportOn(t, "", "ram0.", "sram.")
	require.ErrorContains(t, err, "none of an ESP32-S3 image's sections")
}
