//go:build unix

package web

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const defaultFolder = "/home/me/.agent-dial"

func TestTheCommandRunsThisBinaryWithThisHub(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "it's $my dial")
	executable := filepath.Join(folder, "agent-dial")
	require.NoError(t, os.Mkdir(folder, 0o700))
	require.NoError(t, os.WriteFile(executable, []byte("#!/bin/sh\nprintf %s \"$AGENT_DIAL_HOME\""), 0o700))

	output, err := exec.Command("sh", "-c", Command(executable, folder)).Output()
	require.NoError(t, err)
	require.Equal(t, folder, string(output))

	t.Setenv("HOME", "/home/me")
	t.Setenv("AGENT_DIAL_HOME", defaultFolder)
	t.Setenv("PATH", folder)
	require.Equal(t, "agent-dial", Command(executable, defaultFolder))
	require.Equal(t, "agent-dial", Command(defaultFolder+"/bin/whole/agent-dial", defaultFolder), "the copy that starts at login")
	require.Equal(t, "/opt/agent-dial", Command("/opt/agent-dial", defaultFolder), "the one on PATH is another")
}

func TestTheCommandOfGoRunIsGoRun(t *testing.T) {
	checkout := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(checkout, mainPackage), 0o700))
	t.Chdir(filepath.Join(checkout, "hostgo"))
	t.Setenv("HOME", "/home/me")
	for _, folder := range []string{"/tmp/go-build123/b001/exe", "/cache/ab/" + strings.Repeat("ab", 32) + "-d"} {
		require.Equal(t, "go -C "+checkout+" run ./hostgo/cmd/agent-dial", Command(folder+"/agent-dial", defaultFolder))
	}
}
