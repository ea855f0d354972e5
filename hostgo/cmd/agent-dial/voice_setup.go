package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/sys/home"
)

// dialLanguage stands for no stored language, so that the one in the dial's Settings counts.
const dialLanguage = "dial"

const installWhisper = `whisper.cpp is not installed. Get it in one of these ways, and run this again:
  brew install whisper-cpp
  conda install -c conda-forge whisper.cpp
  build https://github.com/ggml-org/whisper.cpp in ~/whisper.cpp
Or name another transcriber with ` + "`agent-dial voice use`"

type voiceSetup struct{ model, language, source string }

func newVoiceSetupCommand() *cobra.Command {
	var setup voiceSetup
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Find whisper.cpp, and download a model for it",
		Example: `  agent-dial voice setup
  agent-dial voice setup --language de --model small`,
		Args: cobra.NoArgs,
		RunE: inHome(setup.run),
	}
	cmd.Flags().StringVar(&setup.model, "model", "base", "the model: "+modelChoices())
	cmd.Flags().StringVar(&setup.language, "language", "", "what you speak: a code such as de or yue, auto, or dial for the one in its Settings")
	cmd.Flags().StringVar(&setup.source, "from", speech.ModelSource, "a mirror of the models")
	return cmd
}

func modelChoices() string {
	var choices []string
	for _, model := range speech.Models {
		choices = append(choices, fmt.Sprintf("%s (%d MiB)", model.Name, model.MiB))
	}
	return strings.Join(choices, ", ")
}

func (s *voiceSetup) run(cmd *cobra.Command, dir home.Dir, _ []string) error {
	index := slices.IndexFunc(speech.Models, func(model speech.Model) bool { return model.Name == s.model })
	if index < 0 {
		return usageErrorf("--model takes %s", modelChoices())
	}
	if !strings.HasPrefix(s.source, "https://") && !strings.HasPrefix(s.source, "http://") {
		return usageErrorf("--from takes an http or https address; a model that you have goes in %s", speech.ModelFolder(dir))
	}
	program := speech.WhisperProgram(dir)
	if program == "" {
		return errors.New(installWhisper)
	}
	if err := s.store(cmd, dir, program); err != nil {
		return err
	}
	// Someone who only changes the language keeps the model that they have.
	_, lacksModel := speech.FindWhisper(dir, "auto")
	if model := speech.Models[index]; (lacksModel != nil || cmd.Flags().Changed("model")) && !model.IsIn(dir) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Downloading the %s model (%d MiB) from %s\n", model.Name, model.MiB, s.source)
		progress := downloadProgress{out: cmd.ErrOrStderr(), total: model.MiB, shown: -1}
		err := model.Download(cmd.Context(), dir, s.source, progress.show)
		if progress.end(); err != nil {
			return err
		}
	}
	describeSpeech(cmd, dir)
	if stored, _ := dir.Voice(); len(stored.Command) > 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "That stored command comes first. `agent-dial voice auto` drops it for whisper.cpp.")
	}
	return nil
}

// store keeps the engine's place, and the language once the engine has taken it.
func (s *voiceSetup) store(cmd *cobra.Command, dir home.Dir, program string) error {
	stored, err := dir.Voice()
	if err != nil {
		return err
	}
	stored.Whisper, stored.Language = program, cmp.Or(strings.ToLower(s.language), stored.Language)
	if stored.Language == dialLanguage {
		stored.Language = ""
	}
	known, err := speech.WhisperKnows(cmd.Context(), program, cmp.Or(stored.Language, "auto"))
	if err != nil {
		return err
	} else if !known {
		return usageErrorf("whisper.cpp knows no language %q; give a code without a region, such as de, zh or yue, or else auto",
			cmp.Or(s.language, stored.Language))
	}
	return dir.SaveVoiceSetup(stored)
}

// downloadProgress rewrites one line on a terminal, and elsewhere prints a line for each tenth.
type downloadProgress struct {
	out          io.Writer
	total, shown int64
}

func (p *downloadProgress) onTerminal() bool {
	file, ok := p.out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p *downloadProgress) show(bytes int64) {
	percent := min(100*bytes/(p.total<<20), 100)
	if percent == p.shown {
		return
	}
	line := fmt.Sprintf("%3d %%  %d of %d MiB", percent, bytes>>20, p.total)
	if p.onTerminal() {
		fmt.Fprint(p.out, "\r", line)
	} else if p.shown < 0 || percent/10 != p.shown/10 {
		fmt.Fprintln(p.out, line)
	}
	p.shown = percent
}

func (p *downloadProgress) end() {
	if p.shown >= 0 && p.onTerminal() {
		fmt.Fprintln(p.out)
	}
}
