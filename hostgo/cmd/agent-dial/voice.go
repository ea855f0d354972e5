package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/sys/home"
)

func newVoiceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "voice",
		Short: "Show or choose the transcriber, and list words that were not sent",
		Example: `  agent-dial voice
  agent-dial voice setup
  agent-dial voice use pocketsphinx_continuous -infile {wav}
  agent-dial voice auto`,
		Args: cobra.NoArgs,
		RunE: inHome(showVoice),
	}
	use := &cobra.Command{
		Use:   "use COMMAND [ARGUMENT...]",
		Short: "Store a command that prints the words in {wav}, spoken in {lang}",
		Args:  argCount(1, math.MaxInt),
		RunE:  inHome(useTranscriber),
	}
	use.Flags().SetInterspersed(false)
	cmd.AddCommand(newVoiceSetupCommand(), use, &cobra.Command{
		Use:   "auto",
		Short: "Drop the stored command, and use whisper.cpp if it is found",
		Args:  cobra.NoArgs,
		RunE:  inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error { return storeTranscriber(cmd, dir, nil) }),
	}, &cobra.Command{
		Use:   "clear",
		Short: "Delete the words that were not sent",
		Args:  cobra.NoArgs,
		RunE:  inHome(func(_ *cobra.Command, dir home.Dir, _ []string) error { return dir.ClearUnsent() }),
	})
	return cmd
}

// inHome gives a command the hub's folder.
func inHome(run func(*cobra.Command, home.Dir, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dir, err := home.FromEnv()
		if err != nil {
			return err
		}
		return run(cmd, dir, args)
	}
}

func showVoice(cmd *cobra.Command, dir home.Dir, _ []string) error {
	describeSpeech(cmd, dir)
	takes, err := dir.Unsent()
	if len(takes) > 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "\nWords that started no turn:")
	}
	for _, take := range takes {
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", take.At.Local().Format(time.DateTime), take.Text)
	}
	return err
}

func useTranscriber(cmd *cobra.Command, dir home.Dir, args []string) (err error) {
	if len(args) == 1 { // It came in quotes, as the variable's value does.
		if args, err = speech.Split(args[0]); err != nil {
			return usageErrorf("COMMAND %w", err)
		}
	}
	if !slices.ContainsFunc(args[1:], func(arg string) bool { return strings.Contains(arg, speech.WAVField) }) {
		return usageErrorf("put %s among the arguments, where the command takes its sound file", speech.WAVField)
	}
	if args, err = speech.Locate(args); err != nil {
		return err
	}
	return storeTranscriber(cmd, dir, args)
}

func storeTranscriber(cmd *cobra.Command, dir home.Dir, command []string) error {
	if err := dir.SaveVoice(command); err != nil {
		return err
	}
	describeSpeech(cmd, dir)
	return nil
}

func describeSpeech(cmd *cobra.Command, dir home.Dir) {
	for _, f := range checkSpeech(cmd.Context(), dir) {
		fmt.Fprintln(cmd.OutOrStdout(), f.subject+":", f.text)
	}
	if language := speech.Language(dir, ""); language != "" {
		fmt.Fprintln(cmd.OutOrStdout(), "Language:", language+", whatever a dial's Settings say")
	}
}

// checkSpeech also asks the running hub, whose environment is that of whatever started it.
func checkSpeech(ctx context.Context, dir home.Dir) []finding {
	const subject = "Speech"
	status, err := client.Client{Home: dir, Timeout: time.Second}.Status(ctx)
	if hubs, ours := status.Transcriber, speech.Overridden(); err == nil && hubs != ours {
		if hubs == "" {
			return []finding{{fault, subject, "the hub was started without your " + speech.Variable +
				"; store the command with `agent-dial voice use`, and unset the variable"}}
		}
		return []finding{{notice, subject, fmt.Sprintf("the hub runs %s, from the %s that it was started with; "+
			"`agent-dial hub --stop` ends that", hubs, speech.Variable)}}
	}
	switch transcriber, err := speech.Find(dir, "en"); {
	case errors.Is(err, speech.ErrNone):
		return []finding{{notice, subject, whisperAdvice(dir)}}
	case err != nil:
		return []finding{{fault, subject, fmt.Sprintf("%v; correct that, or choose another with `agent-dial voice use`", err)}}
	default:
		return []finding{{fine, subject, transcriber.String()}}
	}
}

func whisperAdvice(dir home.Dir) string {
	if program := speech.WhisperProgram(dir); program != "" {
		return program + " has no model; run `agent-dial voice setup`"
	}
	return "no transcriber; run `agent-dial voice setup`, or name one with `agent-dial voice use`"
}
