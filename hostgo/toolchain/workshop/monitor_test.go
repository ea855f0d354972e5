//go:build unix && cgo

package main

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/testkit/dialtest"
)

func framed(kind frame.Type, payload string) []byte {
	encoded, _ := frame.Encode(kind, []byte(payload))
	return encoded
}

func TestMonitorDecodesLogsAndPlainText(t *testing.T) {
	w, said := newWorkshop(t)
	hello := framed(frame.JSON, `{"t":"hello","fw":"1.0","hw":"stopwatch","mac":"02:00:00:00:00:01"}`)
	w.printLogs(bytes.NewReader(slices.Concat(
		[]byte("ESP-ROM:esp32s3\r\n\x1b[0;32mI (27) boot: ok\x1b[0m\r\ncut short"),
		framed(frame.Log, "AD_PART touch: no answer\x1b]0;title\a"), hello, hello,
		framed(frame.PCM, "a person's voice"), framed(frame.JSON, `{"t":"voice.abort","why":"words"}`),
		[]byte("Guru Meditation Error"),
	)))
	assert.Equal(t, "ESP-ROM:esp32s3\nI (27) boot: ok\ncut short\nAD_PART touch: no answer]0;title\n"+
		"hello: firmware 1.0 on stopwatch, 02:00:00:00:00:01\nGuru Meditation Error\n",
		regexp.MustCompile(`(?m)^[\d:.]+  `).ReplaceAllString(said.String(), ""))
}

func TestMonitorFollowsABoardThroughARestart(t *testing.T) {
	d := newDesk(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error, 1)
	go func() { ended <- d.monitor(ctx) }()
	waitFor := func(text string) {
		t.Helper()
		require.Eventually(t, func() bool { return strings.Contains(d.said.String(), text) }, dialtest.Patience, 10*time.Millisecond, text)
	}
	waitFor("Watching")
	d.dial.Reboot()
	waitFor("hello: firmware")
	d.dial.Unplug()
	waitFor("has gone")
	d.dial.PlugIn()
	require.Eventually(t, func() bool {
		_, after, _ := strings.Cut(d.said.String(), "has gone")
		return strings.Contains(after, "hello: firmware")
	}, dialtest.Patience, 10*time.Millisecond)

	interrupt()
	require.NoError(t, <-ended)
	d.waitForHub()
}
