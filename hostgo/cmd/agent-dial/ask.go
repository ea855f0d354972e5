package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

const (
	askKey = "answer"
	yes    = "Yes"
)

type askFlags struct {
	sessionFlags
	multi, approve, ownWords, json bool
	timeout                        span
	help                           heldHelp
}

// heldHelp is a help flag that cobra does not act on. Its help exits 0, which a script would take for an Allow in
// `agent-dial ask --approve shutdown -h now && shutdown -h now`.
type heldHelp struct{ given bool }

func (*heldHelp) String() string { return "false" }

func (*heldHelp) Type() string { return "bool" }

func (h *heldHelp) Set(string) error {
	h.given = true
	return nil
}

func (f *askFlags) checkArgs(cmd *cobra.Command, args []string) error {
	switch {
	case !f.help.given:
		return argCount(1, math.MaxInt)(cmd, args)
	case len(args) > 0 || f.approve:
		return errors.New("nothing was asked, as -h and --help stand alone; quote the whole command, or put -- before it")
	}
	return pflag.ErrHelp
}

func newAskCommand() *cobra.Command {
	var f askFlags
	cmd := &cobra.Command{
		Use:   "ask QUESTION [OPTION...]",
		Short: "Ask on the dial, and print the choice",
		Long: `Ask on the dial, wait, and print the choice. With no options, they are Yes and No.

Exit codes: 0 answered, 1 No (with no options) or Deny, 2 usage, 3 no dial, 4 unanswered.`,
		Example: `  agent-dial ask "Drop the table?" && ./drop
  agent-dial ask "Deploy where?" staging production
  agent-dial ask --multi "Run which checks?" lint unit e2e
  agent-dial ask --approve --timeout 5m "terraform apply" && terraform apply`,
		Args:              f.checkArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1:]) },
	}
	f.add(cmd, "one of its own")
	cmd.Flags().BoolVar(&f.multi, "multi", false, `let several options be picked; they are printed joined by ", "`)
	cmd.Flags().BoolVar(&f.approve, "approve", false, "show QUESTION as a command to Allow or Deny")
	cmd.Flags().BoolVar(&f.ownWords, "own-words", false, "also take a spoken or typed answer, and print it")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the outcome as JSON, whatever it is")
	cmd.Flags().Var(&f.timeout, "timeout", "give up after this long, such as 30 or 5m (default: never)")
	cmd.Flags().VarPF(&f.help, "help", "h", "help for ask").NoOptDefVal = "true"
	cmd.MarkFlagsMutuallyExclusive("multi", "approve")
	cmd.MarkFlagsMutuallyExclusive("own-words", "approve")
	cmd.SetFlagErrorFunc(explainDash)
	return cmd
}

func (f *askFlags) run(cmd *cobra.Command, text string, options []string) error {
	question, err := f.question(text, options)
	if err != nil {
		return err
	}
	hello, err := f.hello("ask-" + strings.ToLower(rand.Text()[:10]))
	if err != nil {
		return err
	}
	hello.Caps = []string{protocol.CapAnswer, protocol.CapApprove}
	if link.NewCard(question).Kind == protocol.KindOversize {
		fmt.Fprintf(cmd.ErrOrStderr(), "This is too long for a dial, which can only deny it:\n%s\n", readable(text))
	}

	outcome, cause := f.ask(cmd.Context(), hello, question)
	choice, answered := outcome.Answers[askKey]+outcome.Answers[protocol.DecisionKey], outcome.Decision != ""
	if err := f.print(cmd.OutOrStdout(), choice, outcome); err != nil {
		return exitError{exitUnanswered, err}
	}
	switch {
	case !answered && outcome.Reason == protocol.ReasonNoDial:
		return exitError{exitNoDial, errors.Join(errNoDial, cause)}
	case !answered:
		return exitError{exitUnanswered, errors.Join(errors.New(unanswered(outcome.Reason)), cause)}
	case outcome.Text != "":
		return exitError{exitDenied, errors.New("denied: " + readable(outcome.Text))}
	case f.approve && outcome.Decision != protocol.DecideAllow, !f.approve && len(options) == 0 && choice != yes:
		return exitError{code: exitDenied}
	}
	return nil
}

func (f *askFlags) question(text string, options []string) (protocol.Question, error) {
	var q protocol.Question
	if err := validText(append([]string{text}, options...)...); err != nil {
		return q, err
	}
	blank := func(s string) bool { return strings.TrimSpace(s) == "" }
	switch {
	case blank(text) || slices.ContainsFunc(options, blank):
		return q, usageErrorf("the question and its options cannot be blank")
	case f.approve && len(options) > 0:
		return q, usageErrorf("--approve takes no options; quote the whole command as one argument")
	case len(options) > limits.Options:
		return q, usageErrorf("the dial shows %d options at most, not %d", limits.Options, len(options))
	case len(options) == 0:
		options = []string{yes, "No"}
	}
	q.Preview, q.NoTerminal = harness.Glance(text, "Question"), true
	if f.approve {
		q.Kind, q.Title, q.Detail, q.Folder = protocol.RequestCommand, "Approve", text, harness.ShortPath(workingFolder())
		q.TakesText = true
		return q, nil
	}
	q.Questions = []protocol.Item{{Key: askKey, Q: text, Multi: f.multi, FreeText: f.ownWords, Options: options}}
	if link.NewCard(q).Kind != protocol.KindAsk {
		return q, usageErrorf("the question and its options are too long; the dial holds about %d bytes", limits.CardBytes)
	}
	return q, nil
}

// ask turns every failure into an undecided outcome, and returns its cause too if the reason does not say it all.
func (f *askFlags) ask(ctx context.Context, hello protocol.Hello, q protocol.Question) (client.Outcome, error) {
	if f.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(f.timeout))
		defer cancel()
	}
	failure := protocol.ReasonNoDial
	var conn *client.Conn
	hub, err := client.FromEnv()
	if err == nil {
		conn, _, err = hub.Open(ctx, hello)
	}
	var outcome client.Outcome
	if err == nil {
		defer conn.Close()
		failure = protocol.ReasonClosed
		outcome, err = conn.Ask(ctx, q)
	}
	switch {
	case err == nil:
		return outcome, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return client.Outcome{Reason: protocol.ReasonTimeout}, nil
	case ctx.Err() != nil:
		return client.Outcome{Reason: protocol.ReasonClosed}, nil
	}
	return client.Outcome{Reason: failure}, err
}

func (f *askFlags) print(out io.Writer, choice string, outcome client.Outcome) error {
	answered := outcome.Decision != ""
	if f.json {
		return printJSON(out, struct {
			Answered bool            `json:"answered"`
			Answer   string          `json:"answer,omitempty"`
			Text     string          `json:"text,omitempty"`
			Reason   protocol.Reason `json:"reason,omitempty"`
		}{answered, choice, outcome.Text, outcome.Reason})
	}
	if !answered {
		return nil
	}
	_, err := fmt.Fprintln(out, choice)
	return err
}

func unanswered(reason protocol.Reason) string {
	switch reason {
	case protocol.ReasonTerminal:
		return "unanswered: it was handed back with At terminal"
	case protocol.ReasonTimeout:
		return "unanswered: the time ran out"
	case protocol.ReasonStopped:
		return "unanswered: the task was stopped on the dial"
	}
	return "unanswered: the request was closed"
}

// readable quotes text that could move a terminal's cursor or hide a part of itself.
func readable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
