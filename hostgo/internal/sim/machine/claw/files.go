package claw

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Files is the agent's storage. Paths are absolute and clean, with forward slashes. The errors that mean something to
// the agent are fs.ErrNotExist, fs.ErrInvalid and syscall.ENOSPC. Its rules are those of runtime/port.h.
type Files interface {
	// Open takes the flags of os.OpenFile.
	Open(path string, flags int) (File, error)
	Truncate(path string, size int64) error
	Rename(from, to string) error
	Remove(path string) error
	MakeFolder(path string) error
	Stat(path string) (Entry, error)
	// List returns a folder's names in byte order.
	List(folder string) ([]string, error)
	// Usage returns the bytes that are in use, and that there is room for.
	Usage() (used, size int64)
}

// File is an open file. What was written to it lasts once it is closed.
type File interface {
	io.ReaderAt
	io.WriteCloser
}

// Entry describes a file or a folder.
type Entry struct {
	Size   int64
	Folder bool
	Stamp  int64 // differs after an edit by hand
}

// folderBytes is how much room a FolderFiles says that it has. It decides when old conversations go.
const folderBytes = 256 << 20

// FolderFiles is Files in a private folder. No symbolic link is followed, so none leads out of the user's files.
type FolderFiles string

func (f FolderFiles) resolve(path string) (string, error) {
	name, err := filepath.Localize(strings.TrimPrefix(path, "/"))
	if err != nil {
		return "", fs.ErrInvalid
	}
	for part := name; part != "."; part = filepath.Dir(part) {
		if info, err := os.Lstat(filepath.Join(string(f), part)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", fs.ErrInvalid
		}
	}
	return filepath.Join(string(f), name), nil
}

// at calls a function with a path's name on this computer.
func (f FolderFiles) at(path string, do func(name string) error) error {
	name, err := f.resolve(path)
	if err == nil {
		err = do(name)
	}
	if errors.Is(err, syscall.EISDIR) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrExist) {
		return fs.ErrInvalid
	}
	return err
}

// syncedFile is a file that was opened for writing.
type syncedFile struct{ *os.File }

func (s syncedFile) Close() error { return errors.Join(s.Sync(), s.File.Close()) }

// Open implements Files.
func (f FolderFiles) Open(path string, flags int) (file File, err error) {
	err = f.at(path, func(name string) error {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			return fs.ErrInvalid
		}
		opened, err := os.OpenFile(name, flags, 0o600)
		if file = opened; flags != os.O_RDONLY {
			file = syncedFile{opened}
		}
		return err
	})
	return file, err
}

// Truncate implements Files.
func (f FolderFiles) Truncate(path string, size int64) error {
	return f.at(path, func(name string) error { return os.Truncate(name, size) })
}

// Rename implements Files.
func (f FolderFiles) Rename(from, to string) error {
	return f.at(from, func(from string) error {
		return f.at(to, func(to string) error { return os.Rename(from, to) })
	})
}

// Remove implements Files.
func (f FolderFiles) Remove(path string) error { return f.at(path, os.Remove) }

// MakeFolder implements Files.
func (f FolderFiles) MakeFolder(path string) error {
	return f.at(path, func(name string) error { return os.MkdirAll(name, 0o700) })
}

// Stat implements Files.
func (f FolderFiles) Stat(path string) (entry Entry, err error) {
	err = f.at(path, func(name string) error {
		info, err := os.Stat(name)
		if err == nil {
			entry = Entry{info.Size(), info.IsDir(), info.ModTime().UnixNano()}
		}
		return err
	})
	return entry, err
}

// List implements Files.
func (f FolderFiles) List(folder string) (names []string, err error) {
	err = f.at(folder, func(name string) error {
		entries, err := os.ReadDir(name)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return err
	})
	return names, err
}

// Usage implements Files. What cannot be read does not count.
func (f FolderFiles) Usage() (used, size int64) {
	_ = filepath.Walk(string(f), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			used += info.Size()
		}
		return nil
	})
	return min(used, folderBytes), folderBytes
}
