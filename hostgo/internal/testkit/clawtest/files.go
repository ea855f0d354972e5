//go:build cgo

package clawtest

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"

	"agentdial/hostgo/internal/sim/machine/claw"
)

var errNoPower = errors.New("the power is off")

// Cut is what a power cut does to a file that is being written.
type Cut int

// The kinds of cut.
const (
	Tear Cut = iota // keeps what was written, and half of the last write, as a FAT card or a computer may
	Lose            // keeps nothing since the file was opened, as LittleFS does
)

// MemoryFiles is storage that can fill up, and lose its power at any change. It is safe for concurrent use.
type MemoryFiles struct {
	mu      sync.Mutex
	files   map[string][]byte
	folders map[string]bool
	puts    map[string]int64 // Only an edit by hand changes a stamp, since a board's flash keeps no times.
	open    map[*memoryFile]bool
	size    int64

	changes int
	cutAt   int // the change at which the power goes; zero for none
	cut     Cut
	off     bool

	unlistable string
	cost       Cost
}

// Cost counts the work that storage was asked for.
type Cost struct {
	Opens, Stats  int // including those that found nothing
	Listed        int // names
	Read, Written int // bytes
}

// Cost returns the work since the last call.
func (m *MemoryFiles) Cost() Cost {
	defer m.lock()()
	defer func() { m.cost = Cost{} }()
	return m.cost
}

// NewFiles returns empty storage of 8 MB.
func NewFiles() *MemoryFiles {
	return &MemoryFiles{files: map[string][]byte{}, folders: map[string]bool{"/": true}, puts: map[string]int64{}, open: map[*memoryFile]bool{}, size: 8 << 20}
}

func (m *MemoryFiles) lock() (unlock func()) {
	m.mu.Lock()
	return m.mu.Unlock
}

// Clone returns the storage as a device would find it at its next start.
func (m *MemoryFiles) Clone() *MemoryFiles {
	defer m.lock()()
	clone := NewFiles()
	clone.folders, clone.puts, clone.size = maps.Clone(m.folders), maps.Clone(m.puts), m.size
	for name, content := range m.files {
		clone.files[name] = slices.Clip(content)
	}
	return clone
}

// CutAfter lets so many more changes through, and cuts the power in the next. From then on every call fails.
func (m *MemoryFiles) CutAfter(changes int, cut Cut) {
	defer m.lock()()
	m.cutAt, m.cut = m.changes+changes+1, cut
}

// Off reports whether the power has been cut.
func (m *MemoryFiles) Off() bool {
	defer m.lock()()
	return m.off
}

// OpenFiles counts the files that are open.
func (m *MemoryFiles) OpenFiles() int {
	defer m.lock()()
	return len(m.open)
}

// Resize sets how many bytes there is room for.
func (m *MemoryFiles) Resize(size int64) {
	defer m.lock()()
	m.size = size
}

// All returns every file by its path.
func (m *MemoryFiles) All() map[string]string {
	defer m.lock()()
	all := map[string]string{}
	for name, content := range m.files {
		all[name] = string(content)
	}
	return all
}

// Put stores a file and makes its folders, as someone with the card in their computer would.
func (m *MemoryFiles) Put(name, content string) {
	defer m.lock()()
	m.files[name] = []byte(content)
	m.puts[name]++
	for folder := path.Dir(name); !m.folders[folder]; folder = path.Dir(folder) {
		m.folders[folder] = true
	}
}

// change counts a change, and fails if the power is off or goes now.
func (m *MemoryFiles) change() error {
	if m.changes++; m.changes == m.cutAt {
		m.off = true
		for file := range m.open {
			if file.writes && m.cut == Lose {
				m.files[file.name] = file.before
			}
		}
	}
	if m.off {
		return errNoPower
	}
	return nil
}

// find fails unless there is a file at this path.
func (m *MemoryFiles) find(name string) error {
	switch _, exists := m.files[name]; {
	case m.off:
		return errNoPower
	case exists:
		return nil
	case m.folders[name]:
		return fs.ErrInvalid
	}
	for folder := path.Dir(name); !m.folders[folder]; folder = path.Dir(folder) {
		if _, isFile := m.files[folder]; isFile {
			return fs.ErrInvalid
		}
	}
	return fs.ErrNotExist
}

// place fails unless a file may be put at this path, and counts that as a change.
func (m *MemoryFiles) place(name string) error {
	if err := m.find(name); err != nil && (!errors.Is(err, fs.ErrNotExist) || !m.folders[path.Dir(name)]) {
		return err
	}
	return m.change()
}

// Open implements claw.Files.
func (m *MemoryFiles) Open(name string, flags int) (claw.File, error) {
	defer m.lock()()
	file := &memoryFile{of: m, name: name, writes: flags != os.O_RDONLY, before: slices.Clip(m.files[name])}
	m.cost.Opens++
	check := m.find
	if file.writes {
		check = m.place
	}
	if err := check(name); err != nil {
		return nil, err
	}
	for other := range m.open {
		if other.name == name && (other.writes || flags&os.O_TRUNC != 0) {
			panic("clawtest: " + name + " is read or written while it is being written")
		}
	}
	if _, exists := m.files[name]; flags&os.O_TRUNC != 0 || !exists {
		m.files[name] = nil
	}
	m.open[file] = true
	return file, nil
}

// Truncate implements claw.Files.
func (m *MemoryFiles) Truncate(name string, size int64) error {
	defer m.lock()()
	err := m.find(name)
	if err == nil {
		err = m.change()
	}
	if err == nil {
		m.files[name] = slices.Clip(m.files[name][:size])
	}
	return err
}

// Rename implements claw.Files.
func (m *MemoryFiles) Rename(from, to string) error {
	defer m.lock()()
	if m.folders[from] {
		err := m.place(to)
		if err == nil {
			moveKeys(m.files, from, to)
			moveKeys(m.folders, from, to)
		}
		return err
	}
	err := m.find(from)
	if err == nil {
		err = m.place(to)
	}
	if err == nil {
		m.files[to] = m.files[from]
		delete(m.files, from)
	}
	return err
}

// moveKeys renames a path and all below it.
func moveKeys[V any](paths map[string]V, from, to string) {
	for name, value := range maps.Clone(paths) {
		if strings.HasPrefix(name+"/", from+"/") {
			paths[to+name[len(from):]] = value
			delete(paths, name)
		}
	}
}

// Remove implements claw.Files.
func (m *MemoryFiles) Remove(name string) error {
	defer m.lock()()
	if err := m.find(name); err != nil && (!m.folders[name] || len(m.names(name)) > 0) {
		return err
	}
	err := m.change()
	if err == nil {
		delete(m.files, name)
		delete(m.folders, name)
	}
	return err
}

// MakeFolder implements claw.Files.
func (m *MemoryFiles) MakeFolder(name string) error {
	defer m.lock()()
	if _, isFile := m.files[name]; isFile {
		return fs.ErrInvalid
	}
	if m.folders[name] {
		return nil
	}
	err := m.place(name)
	if err == nil {
		m.folders[name] = true
	}
	return err
}

// Stat implements claw.Files.
func (m *MemoryFiles) Stat(name string) (claw.Entry, error) {
	defer m.lock()()
	m.cost.Stats++
	if m.folders[name] {
		return claw.Entry{Folder: true}, nil
	}
	return claw.Entry{Size: int64(len(m.files[name])), Stamp: m.puts[name]}, m.find(name)
}

func (m *MemoryFiles) names(folder string) []string {
	var names []string
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(m.files)), maps.Keys(m.folders)) {
		if name != "/" && path.Dir(name) == folder {
			names = append(names, path.Base(name))
		}
	}
	slices.Sort(names)
	return names
}

// FailListing makes one folder unreadable, as a bad sector does.
func (m *MemoryFiles) FailListing(folder string) {
	defer m.lock()()
	m.unlistable = folder
}

// List implements claw.Files.
func (m *MemoryFiles) List(folder string) ([]string, error) {
	defer m.lock()()
	if folder == m.unlistable {
		return nil, errors.New("the folder cannot be read")
	}
	if !m.folders[folder] {
		return nil, fs.ErrNotExist
	}
	names := m.names(folder)
	m.cost.Listed += len(names)
	return names, nil
}

func (m *MemoryFiles) used() (used int64) {
	for _, content := range m.files {
		used += int64(len(content))
	}
	return used
}

// Usage implements claw.Files.
func (m *MemoryFiles) Usage() (used, size int64) {
	defer m.lock()()
	return m.used(), m.size
}

type memoryFile struct {
	of     *MemoryFiles
	name   string
	writes bool
	before []byte
}

func (f *memoryFile) ReadAt(out []byte, offset int64) (int, error) {
	defer f.of.lock()()
	if err := f.of.find(f.name); err != nil {
		return 0, err
	}
	read, err := bytes.NewReader(f.of.files[f.name]).ReadAt(out, offset)
	f.of.cost.Read += read
	return read, err
}

func (f *memoryFile) Write(data []byte) (int, error) {
	m := f.of
	defer m.lock()()
	wasOn := !m.off
	err := m.change()
	switch {
	case err != nil && wasOn && m.cut == Tear:
		data = data[:len(data)/2]
	case err != nil:
		data = nil
	case m.used()+int64(len(data)) > m.size:
		data, err = data[:max(0, m.size-m.used())], syscall.ENOSPC
	}
	m.cost.Written += len(data)
	m.files[f.name] = append(m.files[f.name], data...)
	return len(data), err
}

func (f *memoryFile) Close() error {
	defer f.of.lock()()
	defer delete(f.of.open, f)
	if f.writes {
		return f.of.change()
	}
	return nil
}
