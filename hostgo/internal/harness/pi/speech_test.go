//go:build unix

package pi_test

import (
	"encoding/binary"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// With its general model, pocketsphinx mishears most synthetic speech. This leaves it 36 sentences to tell apart.
const grammar = `#JSGF V1.0; grammar orders;
public <order> = (open | delete | publish | summarize | check | build) the (window | release | tests | branch | manual | server);`

// synthesize returns a sentence as the microphone would give it, between two silences.
func synthesize(t *testing.T, sentence string) (pcm []byte) {
	const headerBytes, rateOffset = 44, 24
	wav, err := exec.Command(testenv.NeedProgram(t, "espeak-ng"), "-v", "en-us", "-s", "130", "--stdout", sentence).Output()
	require.NoError(t, err)
	rate, sound := int(binary.LittleEndian.Uint32(wav[rateOffset:])), wav[headerBytes:]
	silence := make([]byte, limits.PCMRateHz/2)
	pcm = append(pcm, silence...)
	for i := range len(sound) / 2 * limits.PCMRateHz / rate {
		nearest := i * rate / limits.PCMRateHz * 2
		pcm = append(pcm, sound[nearest:nearest+2]...)
	}
	return append(pcm, silence...)
}

func TestRealSpeechStartsATurn(t *testing.T) {
	const sentence = "publish the release"
	transcriber, pcm := testenv.NeedProgram(t, "pocketsphinx_continuous"), synthesize(t, sentence)
	p := newRealPi(t)
	harnesstest.WriteFile(t, p.File("take.wav"), string(speech.WAV(pcm)), 0o600)
	harnesstest.WriteFile(t, p.File("orders.gram"), grammar, 0o600)
	require.Zero(t, p.Spawn("voice", "use", transcriber, "-infile", "{wav}", "-jsgf", p.File("orders.gram")).Wait())
	dial := p.AttachDial("--mic", p.File("take.wav"))
	p = p.interact()
	p.Script(sentence, bash("touch published"))

	dial.BeginRecording()
	time.Sleep(time.Duration(len(pcm)/2) * time.Second / limits.PCMRateHz) // The microphone plays by the clock.
	dial.EndRecording()
	p.AwaitRecap(sentence)
	require.FileExists(t, p.File("published"))
	dial.WaitScreen("agent")
}
