//go:build unix

package install

import (
	"errors"
	"os"
	"syscall"

	"github.com/google/renameio/v2"
)

func (c Change) write(path string) error {
	if info, err := os.Stat(path); err != nil || c.Own || info.Sys().(*syscall.Stat_t).Nlink == 1 {
		return renameio.WriteFile(path, c.After, c.Mode)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	// What is new goes to the end first, so that a full disk stops this before anything is overwritten.
	kept := min(len(c.Before), len(c.After))
	if _, err = file.WriteAt(c.After[kept:], int64(kept)); err != nil {
		return errors.Join(err, file.Truncate(int64(len(c.Before))), file.Close())
	}
	_, err = file.WriteAt(c.After[:kept], 0)
	return errors.Join(err, file.Truncate(int64(len(c.After))), file.Close())
}
