package all

import (
	"fmt"
	"os"
	"os/signal"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/harness/codex"
)

// RunPlumbing handles the two command lines that harnesses run, `HARNESS EVENT` and `bridge HARNESS`. It reports
// whether the arguments were one of those, and one that this program can serve.
func RunPlumbing(args []string) bool {
	if len(args) == 0 || len(args) > 1 && (args[1] == "--help" || args[1] == "-h") {
		return false
	}
	if len(args) > 1 && args[1] == codex.FollowEvent && codex.OpenSocket == nil {
		return false
	}
	if h, hooked := Named(args[0]).(harness.Hooked); hooked {
		harness.RunHook(h, args[1:])
		return true
	}
	if len(args) != 2 || args[0] != "bridge" {
		return false
	}
	h, bridged := Named(args[1]).(harness.Bridged)
	if bridged {
		if err := runBridge(h); err != nil {
			fmt.Fprintln(os.Stderr, "agent-dial:", err)
			os.Exit(1)
		}
	}
	return bridged
}

func runBridge(h harness.Bridged) error {
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	// Ctrl-C reaches the harness's whole process group, and the harness may live on.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	return harness.RunBridge(h, hub, os.Stdin, os.Stdout, os.Stderr)
}
