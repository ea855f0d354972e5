package daemon

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/record"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/sys/home"
)

// Release 0.1.0 wrote the folder in testdata. Never rewrite it: it stands for what people have stored.
func TestAHubFolderFromTheFirstReleaseOpensWhole(t *testing.T) {
	dir := home.Dir(t.TempDir())
	require.NoError(t, os.CopyFS(string(dir), os.DirFS("testdata/hub-0.1.0")))
	written := time.Date(2027, 1, 2, 6, 4, 35, 4472637, time.UTC)

	device, err := dir.Device()
	require.NoError(t, err)
	require.Equal(t, home.Device{
		Version: device.Version, ID: "AA:BB:CC:DD:EE:FF", Client: "0123abcd", IP: "192.0.2.7", Host: "agent-dial-eeff.local",
		Port: 443, Token: "00112233445566778899aabbccddeeff",
		Cert: "-----BEGIN CERTIFICATE-----\nbWFkZSB1cA==\n-----END CERTIFICATE-----\n",
	}, device)
	voice, err := dir.Voice()
	require.NoError(t, err)
	require.Equal(t, []string{"/bin/cat", "{wav}"}, voice.Command)
	unsent, err := dir.Unsent()
	require.NoError(t, err)
	require.Equal(t, []home.Unsent{{At: written, Text: "Run the tests again"}}, unsent)
	computer, err := dir.ComputerID(func() string { return "a new one" })
	require.NoError(t, err)
	require.Equal(t, "OLSQVMCRLXLN266T7LI3NR3O6V", computer)
	require.Equal(t, time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC), dir.PausedUntil())

	decisions, unread, err := record.Read(dir)
	require.Zero(t, unread)
	require.NoError(t, err)
	var lines [][]string
	for _, d := range decisions {
		lines = append(lines, []string{d.Session, d.Request, d.Answer, d.Dial, string(d.Delivery)})
	}
	require.Equal(t, [][]string{
		{"shop", "Ship it?", "Yes", "local 02:00:00:00:00:01", "received"},
		{"shop", "Approve: rm -rf build", "Deny", "local 02:00:00:00:00:01", "received"},
	}, lines)

	h := hub.New(hub.Env{Now: func() time.Time { return written }, Random: random, Keep: func(string, *home.Session) {}})
	h.Restore(dir.Sessions())
	nightly := h.Session("cli:nightly")
	require.NotNil(t, nightly)
	require.Equal(t, []any{"nightly", []string{"stop"}, true}, []any{nightly.Name, nightly.Caps, nightly.Working})
}
