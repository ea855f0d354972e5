package speech

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/redact"
)

const (
	// A transcriber has the take's own length and this much more, so a short take ends while the dial still waits.
	spareTime = 45 * time.Second
	// pipeWait is how long a child that outlives the transcriber may hold its output open.
	pipeWait = time.Second
	// outputBytes is several times what can be said in the longest take.
	outputBytes = 64 << 10
)

// Patience returns how long a take may be worked on.
func Patience(pcm []byte) time.Duration {
	return spareTime + time.Duration(len(pcm)/2)*time.Second/limits.PCMRateHz
}

func takesFolder(dir home.Dir) string { return dir.Path("takes") }

// Sweep deletes the audio that a power cut left behind. Only the hub that holds the folder may call it.
func Sweep(dir home.Dir) error { return os.RemoveAll(takesFolder(dir)) }

// Run returns the words in 16 kHz, 16-bit mono PCM, which may be none. When it returns, the audio is off the disk and
// the transcriber has ended, with its children.
func (t Transcriber) Run(ctx context.Context, dir home.Dir, pcm []byte, lang string) (string, error) {
	if err := os.MkdirAll(takesFolder(dir), 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(takesFolder(dir), "")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)

	wav := filepath.Join(folder, "take.wav")
	cmd := t.command(ctx, wav, lang)
	var stdout, stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	release, err := confine(cmd, folder)
	if err != nil {
		return "", err
	}
	defer release()
	if err := os.WriteFile(wav, WAV(pcm), 0o600); err != nil {
		return "", err
	}

	name := filepath.Base(t.Args[0])
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s took too long and was stopped", name)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("%s failed: %s", name, cause(err, string(stderr.last)))
	case stdout.cut:
		return "", fmt.Errorf("%s printed more than %d KB; it should print only the words", name, outputBytes>>10)
	}
	return words(string(stdout.last)), nil
}

// command works in the take's folder, so that its own temporary files and reports go when the take does.
func (t Transcriber) command(ctx context.Context, wav, lang string) *exec.Cmd {
	fill := strings.NewReplacer(WAVField, wav, LangField, lang)
	cmd := exec.CommandContext(ctx, t.Args[0])
	for _, arg := range t.Args[1:] {
		cmd.Args = append(cmd.Args, fill.Replace(arg))
	}
	cmd.Dir, cmd.WaitDelay = filepath.Dir(wav), pipeWait
	cmd.Env = append(cmd.Environ(), "TMPDIR="+cmd.Dir, "TEMP="+cmd.Dir, "TMP="+cmd.Dir)
	return cmd
}

// cause returns the last thing that a failed command said, or else how it ended.
func cause(err error, stderr string) string {
	stderr = strings.TrimSpace(stderr)
	if last := stderr[strings.LastIndexAny(stderr, "\r\n")+1:]; last != "" {
		return redact.Text(oneLine(last))
	}
	return err.Error()
}

// tail keeps the end of what is written to it.
type tail struct {
	last []byte
	cut  bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.last = append(t.last, data...)
	if over := len(t.last) - outputBytes; over > 0 {
		t.last, t.cut = t.last[over:], true
	}
	return len(data), nil
}

// WAV returns 16 kHz, 16-bit mono PCM as a file, with the plain 44-byte header that every reader knows.
func WAV(pcm []byte) []byte {
	const uncompressed, channels, sampleBytes = 1, 1, 2
	le := binary.LittleEndian
	file := le.AppendUint32([]byte("RIFF"), uint32(36+len(pcm)))
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file = le.AppendUint16(le.AppendUint16(file, uncompressed), channels)
	file = le.AppendUint32(le.AppendUint32(file, limits.PCMRateHz), limits.PCMRateHz*sampleBytes)
	file = le.AppendUint16(le.AppendUint16(file, sampleBytes), 8*sampleBytes)
	file = le.AppendUint32(append(file, "data"...), uint32(len(pcm)))
	return append(file, pcm...)
}
