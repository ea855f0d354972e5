package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"agentdial/hostgo/internal/harness/settings"
	"agentdial/hostgo/internal/sys/home"
)

// A HookFile is a harness's settings file, for harnesses that run command hooks.
type HookFile struct {
	Harness string // its Name
	Path    string
	settings.Layout
}

// A receipt holds what Uninstall needs to leave a settings file as Install found it.
type receipt struct {
	Version  int    `json:"version"`
	Settings string `json:"settings"`
	settings.Traces
}

const receiptVersion = 1

// HookCommand returns the shell command of a hook. Its `|| true` makes a deleted or crashing binary harmless. A hook
// does one thing at a time, and Go starts about a tenth sooner when it sets up for one processor.
func HookCommand(binary, harness, event string) string {
	quoted := "'" + strings.ReplaceAll(filepath.ToSlash(binary), "'", `'\''`) + "'"
	return "GOMAXPROCS=1 " + quoted + " " + harness + " " + event + " || true"
}

// SilentHookCommand is HookCommand for a harness that shows a hook's standard error, where the shell would complain of
// a deleted binary.
func SilentHookCommand(binary, harness, event string) string {
	return strings.TrimSuffix(HookCommand(binary, harness, event), " || true") + " 2>/dev/null || true"
}

// NeedPOSIXShell returns an error on Windows, where most harnesses give their hooks to a shell that cannot read them.
func NeedPOSIXShell() error {
	if runtime.GOOS == "windows" {
		return errors.New("its hooks need a POSIX shell; run it and agent-dial under WSL")
	}
	return nil
}

// Install returns the changes that leave exactly these hooks of the dial's in the file.
func (f HookFile) Install(dir home.Dir, hooks []settings.Hook) ([]Change, error) {
	changes, err := f.Uninstall(dir)
	if err != nil {
		return nil, err
	}
	file, record := changes[0], changes[1]
	if present, _ := f.editor().List(file.Before); sameHooks(present, hooks) {
		return nil, nil
	}
	var traces settings.Traces
	if file.After, traces, err = f.editor().Add(file.After, hooks); err != nil {
		return nil, f.refusal(err)
	}
	f.noteMoves(&file)
	record.After, err = json.Marshal(receipt{receiptVersion, f.Path, traces})
	return []Change{file, record}, err
}

// Uninstall returns the changes that take the dial's hooks out of the file and delete its receipt.
func (f HookFile) Uninstall(dir home.Dir) ([]Change, error) {
	record, err := receiptFor(dir, f.Harness, f.Path)
	if err != nil {
		return nil, err
	}
	file := Change{Path: f.Path, Mode: 0o600}
	if file.Before, err = readIfExists(file.Path); err != nil {
		return nil, err
	}
	// With no readable receipt the hooks still go, and with them any list that they leave empty.
	var kept receipt
	_ = json.Unmarshal(record.Before, &kept)
	if file.After, err = f.editor().Remove(file.Before, kept.Traces); err != nil {
		return nil, f.refusal(err)
	}
	f.noteMoves(&file)
	return []Change{file, record}, nil
}

func (f HookFile) noteMoves(file *Change) {
	places := settings.Editor{Owns: owns(f.Harness)}.Places
	if file.Note = ""; f.ByPosition && !slices.Equal(places(file.Before, false), places(file.After, false)) {
		file.Note = "A hook of yours shared a group with the dial's and has moved up, so it will not run until you trust it again."
	}
}

// Check returns nil if the file holds exactly these hooks of the dial's.
func (f HookFile) Check(hooks []settings.Hook) error {
	data, err := readIfExists(f.Path)
	if err != nil {
		return err
	}
	present, err := f.editor().List(data)
	switch {
	case err != nil:
		return fmt.Errorf("%s cannot be used: %w; correct it, then run `agent-dial install %s`", f.Path, err, f.Harness)
	case len(present) == 0:
		return fmt.Errorf("%w; run `agent-dial install %s`", ErrNotConnected, f.Harness)
	case !sameHooks(present, hooks):
		return fmt.Errorf("the hooks in %s are incomplete or out of date; run `agent-dial install %s`", f.Path, f.Harness)
	}
	return nil
}

func (f HookFile) refusal(cause error) error {
	return fmt.Errorf("%s was left alone: %w", f.Path, cause)
}

// An editor changes the hooks in one format of file.
type editor interface {
	Add(data []byte, hooks []settings.Hook) ([]byte, settings.Traces, error)
	Remove(data []byte, traces settings.Traces) ([]byte, error)
	List(data []byte) ([]settings.Hook, error)
}

func (f HookFile) editor() editor {
	if filepath.Ext(f.Path) == ".toml" {
		return settings.TOMLEditor{Owns: owns(f.Harness)}
	}
	return settings.Editor{Layout: f.Layout, Owns: owns(f.Harness)}
}

// owns matches the commands that only run some agent-dial for a harness. One that does more is the person's own.
func owns(harness string) func(command string) bool {
	const word = `(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`
	shape := regexp.MustCompile(`^(?:GOMAXPROCS=1 )?(` + word + `) ` + harness + ` \w+(?: 2>/dev/null)?(?: \|\| true)?$`)
	return func(command string) bool {
		match := shape.FindStringSubmatch(command)
		return match != nil && strings.TrimSuffix(path.Base(strings.Trim(match[1], `'"`)), ".exe") == "agent-dial"
	}
}

func sameHooks(a, b []settings.Hook) bool {
	sorted := func(hooks []settings.Hook) []settings.Hook {
		return slices.SortedFunc(slices.Values(hooks), func(a, b settings.Hook) int {
			return cmp.Or(cmp.Compare(a.Event, b.Event), cmp.Compare(a.Command, b.Command))
		})
	}
	return slices.Equal(sorted(a), sorted(b))
}

func receiptFolder(dir home.Dir) string { return dir.Path("installed") }

// receiptFor returns the change that deletes the receipt for a path.
func receiptFor(dir home.Dir, harness, path string) (record Change, err error) {
	name := fmt.Sprintf("%s-%08x.json", harness, crc32.ChecksumIEEE([]byte(path)))
	record = Change{Path: filepath.Join(receiptFolder(dir), name), Mode: 0o600, Own: true}
	record.Before, err = readIfExists(record.Path)
	return record, err
}
