package toolchain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/testkit/testenv"
)

func TestReportShowsFailuresAndNamesWhatWasLeftOut(t *testing.T) {
	events := `
{"Action":"output","Package":"p","Test":"TestGood","Output":"chatter\n"}
{"Action":"pass","Package":"p","Test":"TestGood"}
{"Action":"output","Package":"p","Test":"TestPage","Output":"    page_test.go:9: ` + testenv.LeftOut + `needs chromium\n"}
{"Action":"skip","Package":"p","Test":"TestPage"}
{"Action":"output","Package":"p","Test":"TestBad","Output":"got 1, want 2\n"}
{"Action":"fail","Package":"p","Test":"TestBad"}
{"Action":"output","Package":"p","Test":"TestHung","Output":"panic: test timed out\n"}
{"Action":"output","Package":"p","Output":"FAIL\tp\n"}
{"Action":"fail","Package":"p"}
`
	var out strings.Builder
	require.NoError(t, reportTests(strings.NewReader(events), &out))
	require.Equal(t, "got 1, want 2\nFAIL\tp\npanic: test timed out\n"+
		"\nLeft out:\n  TestPage: needs chromium\n\n1 passed, 1 failed, 1 skipped\n", out.String())
}
