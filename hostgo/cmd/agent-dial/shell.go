package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/client/shell"
)

// resizeGlance is how often the terminal's size is read. Windows has no signal for a change.
const resizeGlance = 500 * time.Millisecond

// largestPush is what a size in the dial's file system can hold.
const largestPush = 1<<31 - 1

// shellCommand completes a command that works through one session with a dial's shell.
func shellCommand(cmd *cobra.Command, work func(cmd *cobra.Command, args []string, link shell.Link) error) *cobra.Command {
	dial := cmd.Flags().String("dial", "", dialFlagUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hub, err := client.FromEnv()
		if err != nil {
			return err
		}
		link, err := hub.Shell(cmd.Context(), *dial)
		if err == nil {
			defer link.Close()
			err = work(cmd, args, link)
		}
		if _, exits := errors.AsType[exitError](err); exits {
			return err
		}
		return dialError(cmd.Context(), err)
	}
	return cmd
}

func newShellCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shell [-c LINE]",
		Short: "Open the shell that runs on the dial",
		Long: "Open the shell that runs on the dial, over USB or on the virtual dial. Leave it with exit or Ctrl-D.\n" +
			"With -c it runs one line on stdin, stdout and stderr, byte for byte, and exits with the line's status.",
		Example: `  agent-dial shell -c 'grep -c error log.txt'
  tar c notes | agent-dial shell -c 'gzip > notes.tar.gz'`,
		Args: cobra.NoArgs,
	}
	line := cmd.Flags().StringP("command", "c", "", "run this `line` and exit")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("command") && (!isTerminal(cmd.InOrStdin()) || !isTerminal(cmd.OutOrStdout())) {
			return usageErrorf("the shell needs a terminal: use -c LINE, or push a script and run that")
		}
		return nil
	}
	return shellCommand(cmd, func(cmd *cobra.Command, _ []string, link shell.Link) (err error) {
		var status int
		if cmd.Flags().Changed("command") {
			streams := shell.Streams{In: cmd.InOrStdin(), Out: guarded(cmd.OutOrStdout()), Err: guarded(cmd.ErrOrStderr())}
			status, err = shell.Run(cmd.Context(), link, *line, streams)
		} else {
			status, err = openTerminal(cmd.Context(), link)
		}
		if err == nil && status != 0 {
			return exitError{code: status}
		}
		return err
	})
}

// guarded leaves a pipe or a file its exact bytes.
func guarded(out io.Writer) io.Writer {
	if isTerminal(out) {
		return &shell.Screen{Terminal: out}
	}
	return out
}

func terminalSize() (size shell.Size) {
	size.Columns, size.Rows, _ = term.GetSize(int(os.Stdout.Fd())) // The dial takes zeroes for 80 by 24.
	return size
}

func watchSize(ctx context.Context, size shell.Size, resized chan<- shell.Size) {
	glances := time.Tick(resizeGlance)
	for {
		var tell chan<- shell.Size
		now := terminalSize()
		if now != size {
			tell = resized
		}
		select {
		case tell <- now:
			size = now
		case <-glances:
		case <-ctx.Done():
			return
		}
	}
}

func openTerminal(ctx context.Context, link shell.Link) (int, error) {
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return 0, err
	}
	defer term.Restore(int(os.Stdin.Fd()), cooked) //nolint:errcheck // Nothing more could be done.
	screen := &shell.Screen{Terminal: os.Stdout}
	defer screen.Restore()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	size, resized := terminalSize(), make(chan shell.Size)
	go watchSize(ctx, size, resized)
	return shell.Open(ctx, link, size, resized, shell.Streams{In: os.Stdin, Out: screen, Err: screen})
}

// argumentOr returns the second argument, if there is one.
func argumentOr(args []string, absent string) string {
	if len(args) > 1 {
		return args[1]
	}
	return absent
}

func newPushCommand() *cobra.Command {
	return shellCommand(&cobra.Command{
		Use:     "push FILE [TO]",
		Short:   "Copy a file to the dial",
		Long:    "Copy a file to the dial: to a path or into a folder there, /root by default. It arrives whole or not at all.",
		Example: "  agent-dial push init.sh\n  agent-dial push blink.lua /sd/scripts/",
		Args:    argCount(1, 2),
	}, func(cmd *cobra.Command, args []string, link shell.Link) error {
		if info, err := os.Stat(args[0]); err == nil && (info.IsDir() || info.Size() > largestPush) {
			return fmt.Errorf("%s is not one file of under 2 GB", args[0])
		}
		content, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		return shell.Push(cmd.Context(), link, content, filepath.Base(args[0]), argumentOr(args, "."))
	})
}

func newPullCommand() *cobra.Command {
	return shellCommand(&cobra.Command{
		Use:     "pull FILE [TO]",
		Short:   "Copy a file from the dial",
		Long:    "Copy a file from the dial: to a path, into a folder, or with - to stdout. It arrives whole or not at all.",
		Example: "  agent-dial pull log.txt\n  agent-dial pull /sd/data.csv backups/",
		Args:    argCount(1, 2),
	}, func(cmd *cobra.Command, args []string, link shell.Link) error {
		content, err := shell.Pull(cmd.Context(), link, args[0])
		if err != nil {
			return err
		}
		to := argumentOr(args, ".")
		if info, err := os.Stat(to); to != "-" && (strings.HasSuffix(to, "/") || err == nil && info.IsDir()) {
			to = filepath.Join(to, path.Base(args[0]))
		}
		if to == "-" {
			_, err = guarded(cmd.OutOrStdout()).Write(content)
			return err
		}
		return replaceFile(to, content)
	})
}

// replaceFile writes through a link, and into a device or a pipe, where renaming would put a file in its place.
func replaceFile(name string, content []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, content, 0o644)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if _, err := os.Stat(filepath.Dir(name)); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no folder %s: make it first", filepath.Dir(name))
	}
	return maybe.WriteFile(name, content, 0o644)
}
