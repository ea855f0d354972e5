//go:build cgo

package web

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim"
	"agentdial/hostgo/internal/testkit/dialtest"
)

// spy keeps the page's streams and counts its blocks of sound. It turns off what would filter out a steady tone.
const spy = `{
	window.streams = [];
	window.blocks = 0;
	const get = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
	navigator.mediaDevices.getUserMedia = async ({audio}) => {
		streams.push(await get({audio: {...audio, noiseSuppression: false, echoCancellation: false, autoGainControl: false}}));
		return streams.at(-1);
	};
	const send = WebSocket.prototype.send;
	WebSocket.prototype.send = function (data) { blocks += data instanceof ArrayBuffer; send.call(this, data) };
}`

func TestARecordingHearsTheBrowsersMicrophone(t *testing.T) {
	const toneHz = 500
	var pcm []byte
	for i := range limits.PCMRateHz {
		sample := int16(8000 * math.Sin(2*math.Pi*toneHz*float64(i)/limits.PCMRateHz))
		pcm = append(pcm, byte(sample), byte(sample>>8))
	}
	tone, heard := filepath.Join(t.TempDir(), "tone.wav"), filepath.Join(t.TempDir(), "heard.wav")
	require.NoError(t, os.WriteFile(tone, speech.WAV(pcm), 0o600))
	browser := startChromium(t, chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-fake-ui-for-media-stream", true), chromedp.Flag("use-file-for-fake-audio-capture", tone))
	p := openHearingTab(browser, t, "sh", "-c", `cp "$0" "$1.new" && mv "$1.new" "$1"`, "{wav}", heard)
	p.run(spy)

	p.locate("Voice")
	require.Zero(t, eval[int](p, "streams.length"))
	p.click("Voice")
	p.waitFor("blocks > 40")
	p.do(chromedp.KeyEvent("\r"))
	p.waitFor(`streams.length == 1 && streams[0].getTracks().every(track => track.readyState == "ended")`)

	var samples []int16
	require.Eventually(t, func() bool {
		samples, _ = sim.ReadWAV(heard)
		return samples != nil
	}, dialtest.Patience, 10*time.Millisecond)
	// A busy machine leaves gaps in the sound, so the usual length of a wave is measured and not the mean.
	waves, last := map[int]int{}, 0
	for i := 1; i < len(samples); i++ {
		if samples[i-1] < 2000 && samples[i] >= 2000 {
			waves[i-last]++
			last = i
		}
	}
	period := limits.PCMRateHz / toneHz
	require.Greater(t, waves[period], 50+waves[period-1]+waves[period+1], "%v", waves)
}

func TestARefusedMicrophoneEndsTheRecordingAndSaysWhy(t *testing.T) {
	t.Parallel()
	browser := startChromium(t, chromedp.Flag("use-fake-device-for-media-stream", true), chromedp.Flag("deny-permission-prompts", true))
	p := openHearingTab(browser, t, "cat", "{wav}")
	p.click("Voice")
	p.waitFor(`document.querySelector("#microphone").innerText.startsWith("The microphone is blocked. Allow it")`)
	p.waitFor(control("Voice"))
}
