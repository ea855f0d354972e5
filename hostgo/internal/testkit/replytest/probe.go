// Package replytest runs the firmware's reply parser by itself, in a program of its own, so that tests can build it with
// sanitizers and benchmarks can see its time and its stack.
//
// The fuzz target's seeds run with the other tests. To go on from there:
//
//	go test ./hostgo/internal/testkit/replytest -run '^$' -fuzz FuzzReply -fuzzminimizetime 0
package replytest

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	_ "agentdial/firmware" // An edit to the sources calls for a new run.
	"agentdial/hostgo/internal/testkit/testenv"
)

// Verdicts names the values of claw_verdict_t.
var Verdicts = []string{"whole", "cut short", "error", "withheld", "bad call", "unfinished", "garbled", "crowded", "unstored"}

// A Job is a body to parse.
type Job struct {
	Dialect string // anthropic, openai, responses, gemini or ollama
	Body    string
	Chunk   int // the size of each read; if it is not positive, a seed for sizes that vary
	Room    int // bytes of storage; zero is plenty
}

// Bytes are passed from the probe exactly as they are.
type Bytes string

// UnmarshalText reads hexadecimal.
func (b *Bytes) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	*b = Bytes(decoded)
	return err
}

// An Outcome is what the parser made of a body.
type Outcome struct {
	Verdict                                   int
	Ended                                     bool
	Stop                                      string
	ErrorCode, ErrorType, RetryDelay, Message string
	Said                                      Bytes // to the text sink
	Records                                   Bytes
}

// A Cost is what that took.
type Cost struct {
	Took                                time.Duration // of processor time
	StateBytes, StackBytes, StoredBytes int
}

// Build compiles the probe into a folder, and returns its path.
func Build(dir string, flags ...string) (string, error) {
	program := filepath.Join(dir, "probe.exe")
	command := append(strings.Fields(cmp.Or(os.Getenv("CC"), "cc")), "-std=c11", "-pthread", "-o", program)
	components := testenv.Path("firmware", "components")
	command = append(command, "-I"+filepath.Join(components, "agent"), testenv.Path("hostgo", "internal", "testkit", "replytest", "testdata", "probe.c"))
	for _, name := range []string{"core/base", "core/dial", "core/scene", "core/app", "agent/runtime", "agent/claw"} {
		command = append(command, "-I"+filepath.Join(components, name, "include"))
	}
	for _, pattern := range []string{
		"core/base/*.c", "agent/runtime/files/*.c",
		"agent/claw/model/*reply.c", "agent/claw/model/lines.c", "agent/claw/model/document.c", "agent/claw/model/parts.c", "agent/claw/model/spool.c",
		"agent/claw/model/think_tags.c", "agent/claw/model/records.c",
	} {
		sources, _ := filepath.Glob(filepath.Join(components, pattern)) // The patterns are constants.
		command = append(command, sources...)
	}
	if out, err := exec.Command(command[0], append(command[1:], flags...)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the probe: %w\n%s", err, out)
	}
	return program, nil
}

// A Probe is a running parser.
type Probe struct {
	in  io.Writer
	out *json.Decoder
}

// Start runs a built probe until the test ends. With any argument it measures the stack.
func Start(t testing.TB, program string, args ...string) *Probe {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		in.Close()
		require.NoError(t, cmd.Wait())
	})
	return &Probe{in, json.NewDecoder(bufio.NewReader(out))}
}

// Parse does a job.
func (p *Probe) Parse(t testing.TB, job Job) (Outcome, Cost) {
	t.Helper()
	_, err := fmt.Fprintf(p.in, "%s %d %d %d\n%s", job.Dialect, job.Chunk, cmp.Or(job.Room, 1<<30), len(job.Body), job.Body)
	require.NoError(t, err)
	var answer struct {
		Outcome
		Cost
	}
	require.NoError(t, p.out.Decode(&answer), "the probe died on %.2000q", job.Body)
	return answer.Outcome, answer.Cost
}
