// Package speech turns a voice take into words, with a command on this computer. It sends no sound anywhere, and
// downloads a model only when told to. Its errors are short enough for a toast, and name the cause.
package speech

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"agentdial/hostgo/internal/sys/home"
)

// Variable is the environment variable that overrides the stored command.
const Variable = "AGENT_DIAL_STT"

// What a command's arguments may hold, to have it filled in.
const (
	WAVField  = "{wav}"
	LangField = "{lang}"
)

// ErrNone means that no command is set and whisper.cpp was not found with a model.
var ErrNone = errors.New("no transcriber is set")

// Transcriber is a command that prints the words in a WAV file.
type Transcriber struct {
	// Args starts with the program's absolute path.
	Args []string
	// From says how it was chosen.
	From string
}

// String leaves out the arguments, which may hold a key.
func (t Transcriber) String() string { return t.Args[0] + ", from " + t.From }

// Find returns the command in the environment, or else the stored one, or else whisper.cpp with a model for lang.
func Find(dir home.Dir, lang string) (Transcriber, error) {
	if line := strings.TrimSpace(os.Getenv(Variable)); line != "" {
		args, err := Split(line)
		if err != nil {
			return Transcriber{}, fmt.Errorf("%s %w", Variable, err)
		}
		args, err = Locate(args)
		return Transcriber{args, Variable}, err
	}
	stored, err := dir.Voice()
	if err != nil {
		return Transcriber{}, err
	}
	if len(stored.Command) > 0 {
		args, err := Locate(stored.Command)
		return Transcriber{args, dir.VoiceFile()}, err
	}
	return FindWhisper(dir, lang)
}

// Language returns the stored language, or else the one that a dial gave.
func Language(dir home.Dir, ofDial string) string {
	stored, _ := dir.Voice() // Find names any damage.
	return cmp.Or(stored.Language, ofDial)
}

// Overridden returns the name of the program in this process's Variable, or nothing.
func Overridden() string {
	line := strings.TrimSpace(os.Getenv(Variable))
	if args, err := Split(line); err == nil {
		return filepath.Base(args[0])
	} else if line != "" {
		return "a command that is not valid"
	}
	return ""
}

// Split takes a command line apart as a shell would, with quotes, ~ and variables, and runs nothing.
func Split(line string) ([]string, error) {
	args, err := shell.Fields(line, os.Getenv)
	if err != nil || len(args) == 0 {
		return nil, errors.New("must be one command with its quotes closed; put a pipeline in a script")
	}
	return args, nil
}

// Locate makes the program's path absolute, and that of each file that an argument names, so that the command means
// the same in any folder.
func Locate(args []string) ([]string, error) {
	program, err := exec.LookPath(args[0])
	if err != nil {
		return nil, fmt.Errorf("%s is missing or cannot be run", filepath.Base(args[0]))
	}
	args = slices.Concat([]string{program}, args[1:])
	for i, arg := range args {
		// A bare word such as "small" is a setting, even where a file has that name.
		looksLikePath := strings.ContainsAny(arg, `/\.`) && !filepath.IsAbs(arg)
		if _, err := os.Stat(arg); err == nil && looksLikePath {
			if args[i], err = filepath.Abs(arg); err != nil {
				return nil, err
			}
		}
	}
	return args, nil
}
