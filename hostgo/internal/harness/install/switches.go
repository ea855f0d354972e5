package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// A Switch is a harness's setting that keeps the dial's hooks or plugin from running.
type Switch struct {
	// Files are JSON or TOML: in the harness's folder, or with ./ in the current one.
	Files []string
	// Key is a gjson path.
	Key string
	// Off is the value that does it. For a list, it is part of an entry.
	Off string
	// Fix says what to do, if there is a better way than editing the file.
	Fix string
}

// SwitchedOff returns an error that names the first switch that is off.
func (a About) SwitchedOff() error {
	for _, s := range a.Switches {
		for _, file := range s.Files {
			if !filepath.IsAbs(file) && !strings.HasPrefix(file, "./") {
				file = filepath.Join(a.Config(), file)
			}
			if s.isOff(readSettings(file).Get(s.Key)) {
				return fmt.Errorf("the dial's hooks are switched off by `%s` in %s; %s", strings.ReplaceAll(s.Key, `\`, ""), file, cmp.Or(s.Fix, "change that"))
			}
		}
	}
	return nil
}

func (s Switch) isOff(value gjson.Result) bool {
	if !value.IsArray() {
		return value.Raw == s.Off
	}
	return slices.ContainsFunc(value.Array(), func(entry gjson.Result) bool { return strings.Contains(entry.String(), s.Off) })
}

// readSettings returns nothing for a file that is missing or damaged, as it then switches nothing.
func readSettings(path string) gjson.Result {
	data, _ := os.ReadFile(path)
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if filepath.Ext(path) == ".toml" {
		var table map[string]any
		_ = toml.Unmarshal(data, &table)
		data, _ = json.Marshal(table)
	}
	data, _ = hujson.Standardize(data)
	return gjson.ParseBytes(data)
}
