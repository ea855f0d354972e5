package shell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAScreenPassesOnlyWhatDraws(t *testing.T) {
	const drawing = "é工\t\r\n\x1b[1;31m\x1b[2J\x1b[10;3H\x1b[?25l\x1b[?1049h"
	for output, want := range map[string]string{
		drawing:                  drawing,
		"\x1b]52;c;eA==\a":       "?]52;c;eA==\a",
		"\x1b[6n\x1b[c\x1bP+q.":  "?[6n?[c?P+q.",
		"\u009b6n\x05\xff\x1bc.": "?6n?\uFFFD?c.",
	} {
		for _, size := range []int{1, 3, len(output)} {
			var shown strings.Builder
			screen := Screen{Terminal: &shown}
			for at := 0; at < len(output); at += size {
				_, err := screen.Write([]byte(output[at:min(at+size, len(output))]))
				require.NoError(t, err)
			}
			require.Equal(t, want, shown.String())
			screen.Restore()
			require.Equal(t, output == drawing, strings.HasSuffix(shown.String(), "\x1b[?1049l"))
		}
	}
}
