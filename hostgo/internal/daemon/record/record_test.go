package record

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sys/home"
)

func TestTheRecordIsPrivateAndBounded(t *testing.T) {
	dir := home.Dir(t.TempDir())
	const count = 2000
	for i := range count {
		require.NoError(t, Append(dir, home.Decision{ID: fmt.Sprint(i), Request: strings.Repeat("x", 2000)}))
	}
	files, err := os.ReadDir(string(dir))
	require.NoError(t, err)
	require.Len(t, files, 2)
	for _, file := range files {
		info, err := file.Info()
		require.NoError(t, err)
		require.LessOrEqual(t, info.Size(), int64(fileBytes))
		require.True(t, info.Mode() == 0o600 || runtime.GOOS == "windows", info.Mode())
	}
	decisions, _, err := Read(dir)
	require.NoError(t, err)
	require.Greater(t, len(decisions), 450)
	for i, decision := range decisions {
		require.Equal(t, fmt.Sprint(count-len(decisions)+i), decision.ID)
	}
}

func TestATornOrNewerLineCostsNoOther(t *testing.T) {
	dir := home.Dir(t.TempDir())
	stored := "\uFEFF" + `{"version":1,"id":"a","delivery":"unconfirmed","added":1}` + "\r\n\n" +
		`{"version":2,"id":"b"}` + "\n" + `{"version":1,"id":"c"}` + "\n" + `{"version":1,"id":"d`
	require.NoError(t, os.WriteFile(dir.Path(currentFile), []byte(stored), 0o600))
	require.NoError(t, Append(dir, home.Decision{ID: "a", Delivery: home.DeliveryReceived}))
	decisions, unread, err := Read(dir)
	require.NoError(t, err)
	require.Equal(t, []home.Decision{{Version: 1, ID: "a", Delivery: home.DeliveryReceived}, {Version: 1, ID: "c"}}, decisions)
	require.Equal(t, 2, unread)
}
