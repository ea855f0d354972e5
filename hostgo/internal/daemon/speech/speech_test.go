//go:build unix

package speech

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/process"
)

func TestOnlyWordsAreKept(t *testing.T) {
	for output, want := range map[string]string{
		"\n Run the tests.\r\n Then commit.\n":            "Run the tests. Then commit.",
		"\uFEFF\x1b[1;32mgreen\x1b[0m\x07\xff":            "green",
		"[00:00:00.000 --> 00:00:02.000]   Hello.\n":      "Hello.",
		" Ship it. [BLANK_AUDIO]":                         "Ship it.",
		"Set list[INDEX] to f(x) (the new one) * 2 [sic]": "Set list[INDEX] to f(x) (the new one) * 2 [sic]",
		"テストを実行して":                                        "テストを実行して",
		"\n [BLANK_AUDIO]\n":                              "",
		" [ Silence ] (wind blowing) *cough* ♪ ...":       "",
		"（音楽）":                                            "",
		"":                                                "",
	} {
		require.Equal(t, want, words(output), "%q", output)
	}
}

func runScript(ctx context.Context, t *testing.T, dir home.Dir, script string) (string, error) {
	t.Helper()
	text, err := Transcriber{Args: []string{"/bin/sh", "-c", script, string(dir), WAVField}}.Run(ctx, dir, make([]byte, 100), "en")
	left, _ := os.ReadDir(takesFolder(dir))
	require.Empty(t, left)
	return text, err
}

func TestATranscriberGetsAPrivateFileAndLeavesNothing(t *testing.T) {
	dir := home.Dir(filepath.Join(t.TempDir(), "a b; $(c) {lang}"))
	text, err := runScript(t.Context(), t, dir, `cp "$1" copy.wav; cp "$1" "$TMPDIR/x"; ls -l "$1" | cut -c1-10; wc -c <"$1"; ls`)
	require.NoError(t, err)
	require.Equal(t, "-rw------- 144 copy.wav take.wav x", text)
}

func TestAFailureNamesItsCause(t *testing.T) {
	for script, want := range map[string]string{
		`echo half; exit 3`: "sh failed: exit status 3",
		`yes loading | head -50000 >&2; echo "bad token=hunter2" >&2; exit 1`: "sh failed: bad token=***",
		`kill -9 $$`:           "sh failed: signal: killed",
		`yes | head -c 100000`: "sh printed more than 64 KB; it should print only the words",
	} {
		_, err := runScript(t.Context(), t, home.Dir(t.TempDir()), script)
		require.EqualError(t, err, want)
	}
}

func TestNoChildOutlivesATake(t *testing.T) {
	const child = `trap '' TERM HUP INT; sleep 600 & echo $! >"$0/new"; mv "$0/new" "$0/child"; `
	childOf := func(dir home.Dir) (pid int) {
		text, _ := os.ReadFile(dir.Path("child"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid
	}
	hung, done := home.Dir(t.TempDir()), home.Dir(t.TempDir())
	ctx, timeUp := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && childOf(hung) == 0 {
			time.Sleep(time.Millisecond)
		}
		timeUp()
	}()
	_, err := runScript(ctx, t, hung, child+"wait")
	require.EqualError(t, err, "sh took too long and was stopped")

	text, err := runScript(t.Context(), t, done, child+"echo done")
	require.NoError(t, err)
	require.Equal(t, "done", text)

	for _, dir := range []home.Dir{hung, done} {
		require.NotZero(t, childOf(dir))
		require.Eventually(t, func() bool { _, running := process.Find(childOf(dir)); return !running }, time.Minute, time.Millisecond)
	}
}

func TestTheVariableComesFirstThenTheStoredCommandThenWhisper(t *testing.T) {
	checkout, dir := t.TempDir(), home.Dir(t.TempDir())
	write := func(path string, size int) string {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, make([]byte, size), 0o700))
		return path
	}
	find := func(lang string) []string {
		transcriber, err := Find(dir, lang)
		require.NoError(t, err)
		return transcriber.Args
	}
	checkout, _ = filepath.EvalSymlinks(checkout)
	program := write(filepath.Join(checkout, "build", "bin", "whisper-cli"), 1)
	t.Setenv("PATH", filepath.Dir(program))
	t.Setenv(Variable, "")
	for _, noModel := range []string{"for-tests-ggml-base.bin", "ggml-silero-v6.2.0.bin"} {
		write(filepath.Join(checkout, "models", noModel), 9)
	}
	_, err := Find(dir, "en")
	require.ErrorIs(t, err, ErrNone)

	english := write(filepath.Join(checkout, "models", "ggml-base.en.bin"), 3)
	require.Equal(t, []string{program, "--model", english, "--language", "{lang}", "--no-timestamps", "--no-prints", "--file", "{wav}"}, find("en"))
	_, err = Find(dir, "ja")
	require.ErrorContains(t, err, "ggml-base.en.bin knows only English")
	write(dir.Path("models", "ggml-tiny.bin"), 1)
	require.Contains(t, find("ja"), dir.Path("models", "ggml-tiny.bin"))
	require.Equal(t, write(dir.Path("models", "ggml-small.bin"), 2), find("ja")[2])

	require.NoError(t, dir.SaveVoice([]string{"whisper-cli", "{wav}"}))
	require.Equal(t, []string{program, "{wav}"}, find("en"))

	t.Chdir(checkout)
	t.Setenv("HOME", "/home/u")
	t.Setenv(Variable, ` build/bin/whisper-cli models/ggml-base.en.bin models "a b" ~/m -f={wav}`+"\r\n")
	require.Equal(t, []string{program, english, "models", "a b", "/home/u/m", "-f={wav}"}, find("en"))
	for line, want := range map[string]string{
		"whisper-cli {wav} | tail": "put a pipeline in a script",
		"whisper-cli $(date)":      "put a pipeline in a script",
		"whisper-cli 'open":        "with its quotes closed",
		"/opt/absent {wav}":        "absent is missing or cannot be run",
	} {
		t.Setenv(Variable, line)
		_, err = Find(dir, "en")
		require.ErrorContains(t, err, want)
	}
}
