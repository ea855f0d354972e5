package toolchain

import (
	"fmt"
	"path/filepath"
	"strings"
)

// stageNotices copies the licences of all that is linked into agent-dial: Go modules, fonts and icons.
func stageNotices(root, dir string) error {
	list := commandIn(root, "go", "list", "-deps", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}", "./hostgo/cmd/agent-dial")
	list.Stdout = nil
	modules, err := list.Output()
	if err != nil {
		return err
	}
	folders := map[string]string{"fonts-and-icons": filepath.Join(root, "hostgo", "internal", "sim", "svg", "fonts")}
	for line := range strings.Lines(string(modules)) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), "\t")
		folders[name] = folder
	}
	for name, folder := range folders {
		licences, _ := filepath.Glob(filepath.Join(folder, "LICENSE*"))
		if len(licences) == 0 {
			return fmt.Errorf("found no licence to ship for %s in %s", name, folder)
		}
		for _, licence := range licences {
			if err := copyInto(filepath.Join(dir, name), licence); err != nil {
				return err
			}
		}
	}
	return nil
}
