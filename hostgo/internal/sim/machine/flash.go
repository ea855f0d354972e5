package machine

import (
	"errors"
	"os"
	"path/filepath"
)

// Flash is where the firmware keeps what survives a restart. Keys are at most 15 lower-case letters.
type Flash interface {
	// Load returns a stored value, or nothing if there is none.
	Load(key string) []byte
	// Save replaces a value, whole or not at all.
	Save(key string, value []byte) error
}

// MemoryFlash is a Flash that lasts as long as the process.
type MemoryFlash map[string][]byte

// Load implements Flash.
func (m MemoryFlash) Load(key string) []byte { return m[key] }

// Save implements Flash.
func (m MemoryFlash) Save(key string, value []byte) error {
	m[key] = value
	return nil
}

// FolderFlash is a Flash that keeps each value, as the firmware wrote it, in a private file named after its key.
type FolderFlash string

// Load implements Flash. A file that cannot be read counts as absent, as a bad record does on a board.
func (f FolderFlash) Load(key string) []byte {
	value, _ := os.ReadFile(filepath.Join(string(f), key))
	return value
}

// Save implements Flash.
func (f FolderFlash) Save(key string, value []byte) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	// The renameio package would do this, but it does not build for Windows.
	file, err := os.CreateTemp(string(f), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(value)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(string(f), key))
}
