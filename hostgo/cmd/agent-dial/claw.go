package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const dialFlagUsage = "which of several dials: its `port`, MAC address or \"virtual\""

// clawConsole sends jobs to the resident agent and shows what comes back.
type clawConsole struct {
	cmd     *cobra.Command
	dial    string
	verbose bool
}

// clawCommands are those of the agent's own that get a page of help here. The agent knows their arguments.
var clawCommands = []struct{ use, short string }{
	{"config show [KEY] | set KEY VALUE | unset KEY", "Show or change settings; a VALUE of - is read from stdin"},
	{"models", "List the known models"},
	{"session list | show [N] | new | use N | rm N", "Manage conversations"},
	{"memory list | show NAME | rm NAME", "Manage long-term memory"},
	{"cron list | rm ID | every PERIOD ACTION | DAYS HH:MM ACTION | in DELAY ACTION | at HH:MM ACTION", "Manage schedules; DAYS is daily, weekdays or a list such as mon,thu"},
	{"text status | dump | show NAME | set NAME TEXT | reset NAME", "Replace the prompt and other texts; - reads stdin"},
	{"away [MINUTES]", "Say how the sessions stand, and what has happened to them"},
	{"stats", "Show memory, storage and usage"},
}

func newClawCommand() *cobra.Command {
	console := &clawConsole{}
	root := &cobra.Command{
		Use:   "claw [COMMAND]",
		Short: "Talk to the agent that lives on the dial",
		Long: "Talk to the agent that lives on the dial, over USB or on the virtual dial. With no command, this is a REPL.\n" +
			"`agent-dial claw help` lists all of the agent's commands. What it asks is answered on the dial.",
		Example: `  agent-dial claw config set anthropic.key -     paste the key; it is not shown
  agent-dial claw ask "What is waiting on me?"`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args:              cobra.ArbitraryArgs,
		PreRun:            func(cmd *cobra.Command, _ []string) { console.cmd = cmd },
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return console.repl(cmd.Context())
			}
			return console.command(cmd.Context(), args)
		},
	}
	root.PersistentFlags().StringVar(&console.dial, "dial", "", dialFlagUsage)
	root.PersistentFlags().BoolVarP(&console.verbose, "verbose", "v", false, "name each tool on stderr as it runs")
	root.Flags().SetInterspersed(false)

	add := func(use, short string, run func(cmd *cobra.Command, args []string) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, ValidArgsFunction: cobra.NoFileCompletions, PreRun: root.PreRun, RunE: run}
		sub.Flags().SetInterspersed(false) // A value may start with a dash, as a group's chat id does.
		root.AddCommand(sub)
		return sub
	}
	add("ask TEXT", "Stream one answer to stdout; a TEXT of - is read from stdin", console.ask).Args = argCount(1, math.MaxInt)
	for _, known := range clawCommands {
		add(known.use, known.short, func(cmd *cobra.Command, args []string) error {
			return console.command(cmd.Context(), append([]string{cmd.Name()}, args...))
		})
	}
	return root
}

func (c *clawConsole) ask(cmd *cobra.Command, args []string) (err error) {
	text := strings.Join(args, " ")
	if text == "-" {
		if text, err = c.readInput(); err != nil {
			return err
		}
	}
	return c.run(cmd.Context(), protocol.ClawPrompt, text)
}

// command runs a command, whose last word, if it is a dash, is read from stdin so that no key need be an argument.
func (c *clawConsole) command(ctx context.Context, words []string) (err error) {
	if last := len(words) - 1; last > 0 && words[last] == "-" {
		if words[last], err = c.readValue(); err != nil {
			return err
		}
	}
	return c.run(ctx, protocol.ClawCommand, strings.Join(words, " "))
}

// readValue does not echo what is typed for a setting.
func (c *clawConsole) readValue() (string, error) {
	if !isTerminal(c.cmd.InOrStdin()) || c.cmd.Name() == "text" {
		return c.readInput()
	}
	c.cmd.PrintErr("Value (not shown): ")
	defer c.cmd.PrintErrln()
	return readHidden(c.cmd.Context())
}

// readHidden puts the terminal's echo back even after Ctrl-C.
func readHidden(ctx context.Context) (string, error) {
	stdin := int(os.Stdin.Fd())
	state, err := term.GetState(stdin)
	if err != nil {
		return "", err
	}
	var value []byte
	read := make(chan error, 1)
	go func() {
		var err error
		value, err = term.ReadPassword(stdin)
		read <- err
	}()
	select {
	case err := <-read:
		return string(value), err
	case <-ctx.Done():
		return "", errors.Join(errors.New("nothing was changed"), term.Restore(stdin, state))
	}
}

// readInput drops what editors and shells add to a text.
func (c *clawConsole) readInput() (string, error) {
	input, err := io.ReadAll(io.LimitReader(c.cmd.InOrStdin(), 2*limits.ClawJobBytes))
	text := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(string(input), "\uFEFF"), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", err
	case len(input) == 2*limits.ClawJobBytes:
		return "", fmt.Errorf("stdin is too long: claw takes %d bytes at a time", limits.ClawJobBytes)
	case text == "":
		return "", errors.New("stdin is empty, so nothing was sent")
	}
	return text, nil
}

func (c *clawConsole) run(ctx context.Context, kind protocol.ClawKind, text string) error {
	hub, err := client.FromEnv()
	if err != nil {
		return err
	}
	output := clawOutput{console: c, stdout: c.cmd.OutOrStdout()}
	err = hub.Claw(ctx, protocol.ClawJob{Kind: kind, Text: text, Dial: c.dial}, output.show)
	output.endLine()
	return dialError(ctx, err)
}

// dialError gives the end of a request to a dial its words and its exit code.
func dialError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errors.New("stopped")
	case errors.Is(err, client.ErrNoClawDial), errors.Is(err, client.ErrNoHub):
		return exitError{exitNoDial, client.ErrNoClawDial}
	}
	return errors.New(inert(err.Error()))
}

// clawOutput keeps stdout for the answer.
type clawOutput struct {
	console *clawConsole
	stdout  io.Writer
	inLine  bool
}

func (o *clawOutput) show(out protocol.ClawOut) (err error) {
	switch {
	case out.Kind == protocol.ClawText && out.Text != "":
		if o.inLine = !strings.HasSuffix(out.Text, "\n"); isTerminal(o.stdout) {
			out.Text = inert(out.Text)
		}
		_, err = io.WriteString(o.stdout, out.Text)
	case out.Kind == protocol.ClawTool && o.console.verbose:
		o.note("[" + out.Text + "]")
	case out.Kind == protocol.ClawQueued && out.Text != "":
		o.note(out.Text)
	case out.Kind == protocol.ClawAsking:
		o.note("Answer on the dial: " + out.Text)
	}
	return err
}

// note starts a line of its own on a terminal, and leaves a piped answer as it is.
func (o *clawOutput) note(text string) {
	if o.inLine && isTerminal(o.stdout) {
		o.console.cmd.PrintErrln()
	}
	o.console.cmd.PrintErrln(inert(text))
}

func (o *clawOutput) endLine() {
	if o.inLine {
		fmt.Fprintln(o.stdout)
	}
}

// inert drops the control characters with which a model or a server could drive the terminal.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
