package speech

import (
	"cmp"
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
func WhisperProgram() string {
	user, _ := os.UserHomeDir() // Without one, the last path is relative and is skipped.
	for _, name := range []string{
		"whisper-cli", "whisper-cpp", "/opt/homebrew/bin/whisper-cli", "/usr/local/bin/whisper-cli",
		filepath.Join(user, "whisper.cpp", "build", "bin", "whisper-cli"),
	} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

func findWhisper(dir home.Dir, lang string) (Transcriber, error) {
	program := WhisperProgram()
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
