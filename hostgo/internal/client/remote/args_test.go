package remote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestArgumentsAreReadAsSSHReadsThem(t *testing.T) {
	for line, want := range map[string]Args{
		"box":                        {destination: "box"},
		"-4p22 box -i key -tt ls -l": {[]string{"-4", "-p", "22", "-i", "key"}, []string{"-t", "-t"}, "box", "ls -l"},
		"box -oSendEnv=Nf -- -odd":   {connection: []string{"-o", "SendEnv=Nf"}, destination: "box", command: "-odd"},
		"-N -- box -p":               {session: []string{"-N"}, destination: "box", command: "-p"},
	} {
		got, err := Parse(strings.Fields(line))
		require.NoError(t, err)
		require.Equal(t, want, got, line)
	}
	for line, want := range map[string]string{
		"":           "name a HOST",
		"-- -oX=y":   "name a HOST",
		"box -p":     "-p needs a value",
		"box -Nf":    "-f cannot be combined",
		"box --port": "no option --port",
	} {
		_, err := Parse(strings.Fields(line))
		require.ErrorContains(t, err, want, line)
	}
}

func TestATileGetsTheHostsShortName(t *testing.T) {
	for destination, want := range map[string]string{
		"me@build.example.com": "build", "ssh://me@build:2222": "build", "192.0.2.7": "192.0.2.7", "ssh://[2001:db8::1]": "2001-db8--1",
		"工具": "ssh", "a-very-long-name-for-one-machine": "a-very-long-name-for",
	} {
		require.Equal(t, want, label(destination))
	}
}

func TestOnlyAPlainFolderIsTakenFromAHost(t *testing.T) {
	folder, ok := readGreeting(strings.NewReader("Welcome!\n" + greeting + "/home/a b/工具\n"))
	require.True(t, ok)
	require.Equal(t, "/home/a b/工具", folder)
	for _, odd := range []string{"relative", "/a]:[/b", "/${KEY}", "/a'b", "/\x1b[2J"} {
		_, ok := readGreeting(strings.NewReader(greeting + odd))
		require.False(t, ok, odd)
	}
}
