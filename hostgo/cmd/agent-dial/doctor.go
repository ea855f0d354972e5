package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/daemon/usb"
	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

// A finding is one line of the doctor's report. The text of a fault ends in its fix.
type finding struct {
	verdict, subject, text string
}

// The verdicts.
const (
	fine   = "ok"
	notice = "--"
	fault  = "FIX"
)

const neverFired = "installed, but its hooks have never fired; start it anew and send a prompt, with the same AGENT_DIAL_HOME if you set one. "

func newDoctorCommand() *cobra.Command {
	var onBoard bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the setup, and say how to fix each fault",
		Long: `Check the binary, the hub, the serial ports, the hooks and speech. It changes nothing, and exits 1 on a fault.

With --board it borrows the port for a moment and reports on the board instead: its parts, its last self-test and its
memory. That report holds no secret, address or session, so you can paste it anywhere.`,
		Example: "  agent-dial doctor\n  agent-dial doctor --board",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if onBoard {
				return printFindings(cmd, checkBoard(cmd.Context()))
			}
			dir, err := home.FromEnv()
			if err != nil {
				return err
			}
			return printFindings(cmd, slices.Concat(checkHooks(dir), checkPorts(), checkHub(cmd.Context(), dir), checkSpeech(cmd.Context(), dir)))
		},
	}
	cmd.Flags().BoolVar(&onBoard, "board", false, "report on the board on USB")
	return cmd
}

func printFindings(cmd *cobra.Command, findings []finding) (err error) {
	for _, f := range findings {
		fmt.Fprintf(cmd.OutOrStdout(), "%-4s %-12s %s\n", f.verdict, f.subject, f.text)
		if f.verdict == fault {
			err = exitError{code: exitFailed}
		}
	}
	return err
}

func checkHooks(dir home.Dir) []finding {
	var findings []finding
	var absent []string
	installed := false
	for _, h := range all.Harnesses {
		if !h.Found() {
			absent = append(absent, h.Title())
			continue
		}
		err := h.Check(dir)
		installed = installed || !errors.Is(err, install.ErrNotConnected)
		switch err, shortfall := cmp.Or(err, h.SwitchedOff()), h.Shortfall(dir); {
		case err != nil:
			findings = append(findings, finding{fault, h.Title(), err.Error()})
		case shortfall != "":
			findings = append(findings, finding{notice, h.Title(), "connected, but " + shortfall})
		case install.NeverFired(dir, h):
			findings = append(findings, finding{notice, h.Title(), neverFired + h.Advice()})
		default:
			findings = append(findings, finding{fine, h.Title(), "connected. " + h.Advice()})
		}
	}
	if absent != nil {
		findings = append(findings, finding{notice, "Not found", strings.Join(absent, ", ")})
	}
	return append([]finding{checkBinary(dir, installed)}, findings...)
}

func checkBinary(dir home.Dir, installed bool) finding {
	if !installed {
		return finding{fine, "Binary", "version " + version.Release}
	}
	copies, err := install.CopyPrograms(dir)
	if err != nil {
		return finding{fault, "Binary", fmt.Sprintf("%v; delete %s and run `agent-dial install`", err, dir.Path("bin"))}
	}
	slower := false
	for _, copied := range copies {
		switch _, err := exec.LookPath(copied.Path); {
		case copied.After == nil:
			slower = runtime.GOOS != "windows"
		case copied.Before == nil:
			return finding{fault, "Binary", "the hooks run " + copied.Path + ", which is missing; run `agent-dial install`"}
		case copied.Needed():
			return finding{fault, "Binary", "the hooks run another build than this one; run `agent-dial install`"}
		case err != nil:
			return finding{fault, "Binary", "the hooks cannot run " + copied.Path + "; make it executable with chmod +x"}
		}
	}
	if slower {
		return finding{notice, "Binary", "version " + version.Release + "; hooks start sooner if you put this build's " +
			install.HookProgram + " beside it and run `agent-dial install`"}
	}
	return finding{fine, "Binary", "version " + version.Release + "; the hooks run its copy, " + install.Binary(dir)}
}

func checkPorts() []finding {
	switch named := os.Getenv("AGENT_DIAL_PORT"); named {
	case "":
	case "none":
		return []finding{{notice, "Port", "none is used, since AGENT_DIAL_PORT=none"}}
	default:
		return []finding{checkPort(named)}
	}
	boards, err := usb.List()
	if err != nil {
		return []finding{{notice, "Port", err.Error()}}
	}
	if len(boards) == 0 {
		return []finding{{notice, "Port", "no board on USB; if one is plugged in, try a cable that carries data"}}
	}
	findings := make([]finding, len(boards))
	for i, board := range boards {
		findings[i] = checkPort(board.Name)
	}
	return findings
}

func checkPort(name string) finding {
	switch err := portAccess(name); {
	case errors.Is(err, fs.ErrPermission):
		return finding{fault, "Port", name + " is closed to you; join the group that owns it (dialout or uucp) and log in again"}
	case err != nil:
		return finding{fault, "Port", fmt.Sprintf("%s: %v; plug the board in, or correct AGENT_DIAL_PORT", name, err)}
	}
	return finding{fine, "Port", name + " may be opened"}
}

func checkHub(ctx context.Context, dir home.Dir) []finding {
	if err := dir.CheckLength(); err != nil {
		return []finding{{fault, "Hub", err.Error()}}
	}
	status, err := client.Client{Home: dir, Timeout: 3 * time.Second}.Status(ctx)
	switch {
	case errors.Is(err, client.ErrNoHub):
		return []finding{{notice, "Hub", "not running; a hook or `agent-dial sim` starts it"}}
	case err != nil:
		return []finding{{fault, "Hub", fmt.Sprintf("%v; end the `agent-dial hub` process, and see %s", err, dir.Log())}}
	}
	return append([]finding{{fine, "Hub", fmt.Sprintf("running as process %d", status.PID)}}, checkDials(status)...)
}

func checkDials(status protocol.Status) []finding {
	var findings []finding
	for _, dial := range status.Dials {
		findings = append(findings, finding{fine, "Dial", fmt.Sprintf("%s on %s", dial.Hardware, cmp.Or(dial.Port, dial.Link))})
		findings = append(findings, checkFirmware(dial.Hardware, dial.Firmware)...)
	}
	for _, port := range status.Ports {
		findings = append(findings, finding{notice, "Port", port.Port + " is not in use: " + port.Problem + localNetworkHint(runtime.GOOS, port)})
	}
	if time.Now().Before(status.PausedUntil) {
		findings = append(findings, finding{notice, "Port", "paused; `agent-dial resume` takes it back"})
	}
	if len(status.Dials)+len(status.Desks) == 0 {
		findings = append(findings, finding{notice, "Dial", "none attached; plug one in, or run `agent-dial sim`"})
	}
	return findings
}

// localNetworkHint names macOS's setting, whose refusal looks like a missing route or like silence.
func localNetworkHint(system string, port protocol.PortStatus) string {
	unreached := strings.Contains(port.Problem, "no route to host") || strings.Contains(port.Problem, "timeout")
	if system != "darwin" || port.Port != "Wi-Fi" || !unreached {
		return ""
	}
	return "; if the dial is on, allow agent-dial and your terminal under System Settings > Privacy & Security > Local Network, " +
		"or run `agent-dial hub` in Terminal"
}
