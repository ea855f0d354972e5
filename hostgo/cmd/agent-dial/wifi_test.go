package main

import (
	"runtime"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"
)

func TestThePasswordCanComeFromTheKeychain(t *testing.T) {
	keyring.MockInit()
	service := map[bool]string{true: "AirPort", false: "agent-dial-wifi"}[runtime.GOOS == "darwin"]
	require.NoError(t, keyring.Set(service, "Home", "correct horse"))

	password, err := readPassword(&cobra.Command{}, "Home", true)
	require.NoError(t, err)
	require.Equal(t, "correct horse", password)
	_, err = readPassword(&cobra.Command{}, "Away", true)
	require.ErrorContains(t, err, "leave out --keychain")
}
