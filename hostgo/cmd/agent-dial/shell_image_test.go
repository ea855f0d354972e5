//go:build cgo && linux

package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Only an image has zlib and ESP-IDF's HTTP client under the shell.
func TestTheImageDownloadsAndCompresses(t *testing.T) {
	desk := newImageDesk(t)
	content := randomBytes(20_000) + strings.Repeat("again ", 20_000) + randomBytes(20_000)
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, content)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	site := http.NewServeMux()
	site.Handle("/old", http.RedirectHandler("/new", http.StatusFound))
	site.HandleFunc("/new", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(packed.Bytes()) })
	server := httptest.NewServer(site)
	defer server.Close()

	ended := runIn(t, desk.rig, "", "", "shell", "-c", "wget -q "+server.URL+"/old f.gz && cat f.gz f.gz | gunzip | gzip")
	require.Zero(t, ended.code, ended.stderr)
	require.Less(t, len(ended.stdout), len(content))
	reader, err := gzip.NewReader(strings.NewReader(ended.stdout))
	require.NoError(t, err)
	restored, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.True(t, content+content == string(restored))
	require.Contains(t, runIn(t, desk.rig, "", "", "shell", "-c", "head -c 9000 f.gz | gunzip > cut").stderr, "cut short")
}

// Only an image has Espressif's build of Lua, with its 32-bit numbers, and the agent's own stack under it.
func TestTheImageRunsLuaWithinItsLimits(t *testing.T) {
	desk := newImageDesk(t)
	for _, script := range []struct{ chunk, complaint string }{
		{"while true do end", "steps"},
		{"local function f() pcall(f) end f()", "nested too deeply"},
		{"local t = {} for i = 1, 1e9 do t[i] = {} end", "memory"},
	} {
		ended := runIn(t, desk.rig, "", "", "shell", "-c", "lua -e '"+script.chunk+"'")
		require.Equal(t, 1, ended.code, script.chunk)
		require.Contains(t, ended.stderr, script.complaint)
	}
	ended := runIn(t, desk.rig, "", "", "shell", "-c", "lua -e 'breezy.sound.tone(440, 20) print(_VERSION, math.maxinteger)'")
	require.Equal(t, "Lua 5.5\t2147483647\n", ended.stdout, ended.stderr)
}
