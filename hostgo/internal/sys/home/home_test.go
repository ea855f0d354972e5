//go:build unix

package home

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func mode(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode() &^ fs.ModeDir
}

func TestTheFolderAndTheTokenArePrivate(t *testing.T) {
	dir := Dir(t.TempDir())
	require.NoError(t, os.Chmod(string(dir), 0o755))
	require.NoError(t, os.WriteFile(dir.Path("device.json"), []byte("{}"), 0o644))
	require.NoError(t, dir.SaveDevice(Device{Token: "secret"}))
	require.Equal(t, fs.FileMode(0o700), mode(t, string(dir)))
	require.Equal(t, fs.FileMode(0o600), mode(t, dir.Path("device.json")))
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for given, want := range map[string]Dir{"": "/home/dev/.agent-dial", "~/dial": "/home/dev/dial", "/srv/~/a": "/srv/~/a"} {
		t.Setenv("AGENT_DIAL_HOME", given)
		dir, err := FromEnv()
		require.NoError(t, err)
		require.Equal(t, want, dir)
	}
}

func TestASharedFolderIsLeftAlone(t *testing.T) {
	dir := Dir(t.TempDir())
	require.NoError(t, os.Chmod(string(dir), fs.ModeSticky|0o777))
	require.ErrorContains(t, dir.Create(), "a folder of your own")
	require.Equal(t, fs.ModeSticky|0o777, mode(t, string(dir)))
}

func TestReadingTheDeviceRecord(t *testing.T) {
	dir := Dir(t.TempDir())
	read := func(content string) (Device, error) {
		require.NoError(t, os.WriteFile(dir.Path("device.json"), []byte(content), 0o600))
		return dir.Device()
	}
	device, err := read("\uFEFF" + `{"version":1,"id":"m","client":"c","ip":"i","host":"h","port":1,"token":"t","cert":"x","new":0}` + "\r\n")
	require.NoError(t, err)
	require.Equal(t, Device{1, "m", "c", "i", "h", 1, "t", "x"}, device)

	_, err = read(`{"version":2,"id":[]}`)
	require.ErrorContains(t, err, "newer agent-dial")
	_, err = read(`{"version":1,`)
	require.ErrorContains(t, err, "device.json is damaged")
}
