package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"agentdial/hostgo/internal/board"
	"agentdial/hostgo/internal/sys/version"
)

// checkBoard makes the report of doctor --board, which people paste into bug reports.
func checkBoard(ctx context.Context) []finding {
	findings := []finding{{fine, "Computer", fmt.Sprintf("agent-dial %s on %s/%s", version.Release, runtime.GOOS, runtime.GOARCH)}}
	host, err := board.FromEnv(nil, io.Discard)
	if err != nil {
		return append(findings, finding{fault, "Board", err.Error()})
	}
	health, err := host.Health(ctx)
	if err != nil {
		return append(findings, finding{fault, "Board", err.Error()})
	}
	findings = append(findings, finding{fine, "Board", health.Hardware + ", firmware " + health.Firmware})
	findings = append(findings, checkFirmware(health.Hardware, health.Firmware)...)
	for _, line := range health.Lines {
		findings = append(findings, judgeHealth(line))
	}
	return findings
}

func judgeHealth(line board.HealthLine) finding {
	subject := map[string]string{
		"HARDWARE": "Hardware", "SELFTEST": "Self-test", "BATTERY": "Battery", "WIFI": "Wi-Fi", "HEAP": "Memory", "STACK": "Stack",
	}[line.Topic]
	f := finding{fine, subject, line.Text}
	switch first, _, _ := strings.Cut(line.Text, " "); {
	case line.Topic == "WIFI" && first == "failed:":
		return finding{fault, subject, line.Text + "; charge the board, then switch it off and on"}
	case line.Topic == "WIFI" && first == "unset":
		return finding{notice, subject, "no network is stored; `agent-dial wifi NAME` gives it one"}
	case line.Topic == "WIFI" && first != "joined", strings.HasSuffix(line.Text, " skipped"):
		f.verdict = notice
	case line.Topic == "SELFTEST" && first == "none":
		return finding{notice, subject, "not run yet; it is in the dial's Settings"}
	case line.Text == "microsd failed: no card answered":
		return finding{notice, subject, "no microSD card answered; the dial needs none"}
	case strings.Contains(line.Text, " failed"):
		f.verdict = fault
	case strings.Contains(line.Text, "reset=panic"), strings.Contains(line.Text, "reset=brownout"):
		f.verdict = notice
	}
	return f
}

// checkFirmware says how to update a board whose firmware is older than this program.
func checkFirmware(hardware, firmware string) []finding {
	name, isBoard := strings.CutPrefix(hardware, "m5stack-")
	if !isBoard || !(version.Build{Release: version.Release}).NewerThan(version.Build{Release: firmware}) {
		return nil
	}
	return []finding{{fault, "Firmware", fmt.Sprintf("%s is older than %s, so the dial lacks what came since; "+
		"in this release's folder, run `agent-dial flash firmware/agent-dial-%s.bin`", firmware, version.Release, name)}}
}
