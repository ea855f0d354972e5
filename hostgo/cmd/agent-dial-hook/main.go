// Command agent-dial-hook is the part of agent-dial that harnesses run, hundreds of times a turn. Most of a hook's cost
// is starting the program, so this one links neither the C library nor anything that the other commands need.
//
// `agent-dial install` copies it to where the hooks point. It hands every other command line to the whole program.
package main

import (
	"fmt"
	"os"
	"slices"
	"syscall"

	"agentdial/hostgo/internal/harness/all"
	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/sys/version"
)

func main() {
	if slices.Equal(os.Args[1:], []string{install.BuildFlag}) {
		fmt.Print(version.Current())
		return
	}
	if all.RunPlumbing(os.Args[1:]) {
		return
	}
	self, err := os.Executable()
	if err == nil {
		whole := install.WholeBeside(self)
		err = fmt.Errorf("%s: %w", whole, syscall.Exec(whole, append([]string{whole}, os.Args[1:]...), os.Environ()))
	}
	fmt.Fprintf(os.Stderr, "agent-dial-hook is only for hooks, and `agent-dial install` sets it up (%v)\n", err)
	os.Exit(1)
}
