package toolchain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"agentdial/hostgo/internal/testkit/testenv"
)

// Test runs every test, and names those that were left out for want of an optional program.
func Test(root string) error {
	return runTests(root, nil, "./...")
}

// Test32 runs the firmware's suites with a board's types: pointers and longs of 32 bits, and an unsigned char.
func Test32(root string) error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return errors.New("test32 needs x86-64 Linux, with gcc-multilib and liblua5.4-dev:i386")
	}
	// A board rounds each float, which the x87 would not.
	compiler := "CC=gcc -m32 -funsigned-char -msse2 -mfpmath=sse"
	// These compile the firmware again only to check the tests or the style, which does not depend on the types.
	const slow = "-skip=FindPlantedFaults|FitsABoard|UnfitCode"
	return runTests(root, []string{"GOARCH=386", "CGO_ENABLED=1", compiler}, slow, "./hostgo/test/firmware/...")
}

func runTests(root string, env []string, args ...string) error {
	cmd := commandIn(root, "go", append([]string{"test", "-json", "-count=1", "-timeout=14m", "-tags=" + luaTag()}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout = nil
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return errors.Join(reportTests(events, os.Stdout), cmd.Wait())
}

// testEvent is a line of `go test -json`.
type testEvent struct {
	Action, Package, Test, Output string
}

// reportTests prints each package's verdict, the output of whatever failed, and a summary.
func reportTests(events io.Reader, out io.Writer) error {
	type name struct{ pkg, test string }
	output := map[name]string{}
	counts := map[string]int{}
	var leftOut strings.Builder

	for decoder := json.NewDecoder(events); decoder.More(); {
		var event testEvent
		if err := decoder.Decode(&event); err != nil {
			return fmt.Errorf("reading go test's output: %w", err)
		}
		key := name{event.Package, event.Test}
		switch event.Action {
		case "build-output":
			fmt.Fprint(out, event.Output)
		case "output":
			if event.Output != "PASS\n" {
				output[key] += event.Output
			}
		case "pass", "fail", "skip":
			if event.Test != "" {
				counts[event.Action]++
			}
			if event.Action == "fail" || (event.Action == "pass" && event.Test == "") {
				fmt.Fprint(out, output[key])
			}
			if _, reason, found := strings.Cut(output[key], testenv.LeftOut); found && event.Action == "skip" {
				reason, _, _ = strings.Cut(reason, "\n")
				fmt.Fprintf(&leftOut, "  %s: %s\n", event.Test, reason)
			}
			delete(output, key)
		}
	}
	// What is left belongs to tests that never ended, as after a timeout.
	for _, text := range output {
		fmt.Fprint(out, text)
	}
	if leftOut.Len() > 0 {
		fmt.Fprintf(out, "\nLeft out:\n%s", leftOut.String())
	}
	fmt.Fprintf(out, "\n%d passed, %d failed, %d skipped\n", counts["pass"], counts["fail"], counts["skip"])
	return nil
}
