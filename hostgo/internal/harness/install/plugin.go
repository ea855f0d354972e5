package install

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdial/hostgo/internal/sys/home"
)

// Signature is in every file of a Plugin. A file without it is someone else's, and is never replaced or removed.
const Signature = "Written by `agent-dial install`, and removed by `agent-dial uninstall`."

//go:embed connect.ts
var connectSource string

// Script returns a script's source as it is installed: signed, with the binary's path, and in one file, so that it
// still loads when the dial's folder is gone.
func Script(source string, dir home.Dir) []byte {
	// A harness may take each export for a plugin.
	connect := strings.Replace(connectSource, "export function", "function", 1)
	source = strings.Replace(source, `import { connect } from "../install/connect.ts";`, connect, 1)
	binary, _ := json.Marshal(Binary(dir))
	return []byte("// " + Signature + "\n" + strings.Replace(source, `"agent-dial"`, string(binary), 1))
}

// A Plugin is files of the dial's that a harness loads from one of its folders, with no change to its settings.
type Plugin struct {
	Harness string // its Name
	Folder  string
	// Files holds content by slash-separated name. Nil stands for a file that must not be there.
	Files map[string][]byte
}

type pluginReceipt struct {
	Version int    `json:"version"`
	Plugin  string `json:"plugin"`
	// Made is the outermost folder that Install had to make.
	Made string `json:"made,omitempty"`
}

// Install returns the changes that write the files and their receipt.
func (p Plugin) Install(dir home.Dir) ([]Change, error) {
	record, err := receiptFor(dir, p.Harness, p.Folder)
	if err != nil {
		return nil, err
	}
	if record.After = record.Before; record.After == nil {
		record.After, _ = json.Marshal(pluginReceipt{receiptVersion, p.Folder, outermostMissing(p.Folder)})
	}
	changes, err := p.changes()
	for _, change := range changes {
		if !isSigned(change) {
			return nil, fmt.Errorf("%s is not the dial's and was left alone; move it away, then run this again", change.Path)
		}
	}
	return append([]Change{record}, changes...), err
}

// Uninstall returns the changes that remove the files, the folders that were made for them, and the receipt.
func (p Plugin) Uninstall(dir home.Dir) ([]Change, error) {
	record, err := receiptFor(dir, p.Harness, p.Folder)
	if err != nil {
		return nil, err
	}
	var kept pluginReceipt
	_ = json.Unmarshal(record.Before, &kept) // With no readable receipt, the folder itself stays.
	changes, err := p.changes()
	changes = slices.DeleteFunc(changes, func(c Change) bool { return !isSigned(c) })
	for i := range changes {
		changes[i].After, changes[i].Prune = nil, cmp.Or(kept.Made, p.Folder+string(filepath.Separator))
	}
	return append(changes, record), err
}

// Check returns nil if the files are as Install would write them.
func (p Plugin) Check() error {
	changes, err := p.changes()
	switch {
	case err != nil:
		return err
	case !slices.ContainsFunc(changes, func(c Change) bool { return c.Before != nil && isSigned(c) }):
		return fmt.Errorf("%w; run `agent-dial install %s`", ErrNotConnected, p.Harness)
	case slices.ContainsFunc(changes, Change.Needed):
		return fmt.Errorf("the plugin in %s is incomplete or out of date; run `agent-dial install %s`", p.Folder, p.Harness)
	}
	return nil
}

func (p Plugin) changes() (changes []Change, err error) {
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		change := Change{Path: filepath.Join(p.Folder, name), After: p.Files[name], Mode: 0o600}
		if change.Before, err = readIfExists(change.Path); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func isSigned(c Change) bool { return c.Before == nil || bytes.Contains(c.Before, []byte(Signature)) }

func outermostMissing(folder string) (missing string) {
	for ; folder != missing; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); err == nil {
			break
		}
		missing = folder
	}
	return missing
}
