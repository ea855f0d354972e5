package install

import (
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// write moves the dial's own program aside first, since Windows lets a running one be renamed but not written.
func (c Change) write(path string) error {
	if c.Own && filepath.Ext(path) == ".exe" && c.Before != nil {
		if err := os.Rename(path, path+".old"+strconv.FormatInt(time.Now().UnixNano(), 36)); err != nil {
			return err
		}
		older, _ := os.ReadDir(filepath.Dir(path))
		for _, file := range older {
			if name := filepath.Join(filepath.Dir(path), file.Name()); name[:len(name)-len(filepath.Ext(name))] == path {
				_ = os.Remove(name) // One that still runs goes next time.
			}
		}
	}
	return os.WriteFile(path, c.After, c.Mode)
}
