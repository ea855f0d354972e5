package speech

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agentdial/hostgo/internal/sys/home"
)

// ModelFolder returns where a whisper.cpp model is looked for first.
func ModelFolder(dir home.Dir) string { return dir.Path("models") }

// WhisperProgram returns the path of whisper.cpp's command, or nothing. A hub may have a bare PATH, so Homebrew's
// folders and a checkout in the home folder count too. The name "whisper" is another project's, with other options.
func WhisperProgram(dir home.Dir) string {
	stored, _ := dir.Voice()    // Find names any damage.
	user, _ := os.UserHomeDir() // Without one, the last path is relative and is skipped.
	for _, name := range []string{
		"whisper-cli", "whisper-cpp", "/opt/homebrew/bin/whisper-cli", "/usr/local/bin/whisper-cli",
		filepath.Join(user, "whisper.cpp", "build", "bin", "whisper-cli"), stored.Whisper,
	} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// FindWhisper returns whisper.cpp with the largest model that knows a language.
func FindWhisper(dir home.Dir, lang string) (Transcriber, error) {
	program := WhisperProgram(dir)
	if program == "" {
		return Transcriber{}, ErrNone
	}
	folders := []string{ModelFolder(dir)}
	if built, err := filepath.EvalSymlinks(program); err == nil {
		folders = append(folders, filepath.Join(built, "..", "..", "..", "models")) // It is build/bin/whisper-cli.
	}
	models := modelsIn(folders)
	if len(models) == 0 {
		return Transcriber{}, ErrNone
	}
	// Given an English-only model, whisper.cpp ignores the language and makes up English words.
	i := slices.IndexFunc(models, func(m model) bool { return lang == "en" || !m.englishOnly() })
	if i < 0 {
		return Transcriber{}, fmt.Errorf("%s knows only English; get a model without .en in its name", filepath.Base(models[0].path))
	}
	args := []string{program, "--model", models[i].path, "--language", LangField, "--no-timestamps", "--no-prints", "--file", WAVField}
	return Transcriber{args, "whisper.cpp with " + models[i].path}, nil
}

type model struct {
	path string
	size int64
}

func (m model) englishOnly() bool { return strings.Contains(filepath.Base(m.path), ".en") }

// modelsIn lists speech models by folder, and within one from the largest. Silero's files only detect speech.
func modelsIn(folders []string) []model {
	var all []model
	for _, folder := range folders {
		var models []model
		entries, _ := os.ReadDir(folder) // Most are absent.
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			named, _ := filepath.Match("ggml-*.bin", entry.Name())
			if info, err := os.Stat(path); err == nil && named && info.Size() > 0 && !strings.Contains(entry.Name(), "silero") {
				models = append(models, model{path, info.Size()})
			}
		}
		slices.SortStableFunc(models, func(a, b model) int { return cmp.Compare(b.size, a.size) })
		all = append(all, models...)
	}
	return all
}

// WhisperKnows asks whisper.cpp whether it takes a language. It says so before it would open a model.
func WhisperKnows(ctx context.Context, program, lang string) (bool, error) {
	out, err := exec.CommandContext(ctx, program, "--language", lang, "--model", os.DevNull, "--file", program).CombinedOutput()
	if !strings.Contains(string(out), "error:") {
		err = cmp.Or(err, errors.New("it printed nothing"))
		return false, fmt.Errorf("%s does not run as whisper.cpp does: %s", program, cause(err, string(out)))
	}
	return !strings.Contains(string(out), "unknown language"), nil
}
