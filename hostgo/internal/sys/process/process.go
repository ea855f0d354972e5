// Package process tells whether a process is still running, without being fooled by a zombie or a reused id.
package process

import (
	"os"
	"slices"
	"strings"
)

// ID names one process for good. The zero value names none.
type ID struct {
	PID   int
	Start uint64 // when it started, in the system's own units
}

// Find returns the running process with this id, or false.
func Find(pid int) (ID, bool) {
	start, running := startTime(pid)
	if !running || pid <= 0 { // On macOS the kernel is process 0.
		return ID{}, false
	}
	return ID{pid, start}, true
}

// Running reports whether that very process has not ended.
func (id ID) Running() bool {
	now, running := Find(id.PID)
	return running && now == id
}

// Grandparent returns the id of the process that started this one's parent, or 0 if that is not known.
func Grandparent() int {
	const adopter = 1 // It is the parent of every orphan.
	if pid := parentOf(os.Getppid()); pid != adopter {
		return pid
	}
	return 0
}

// Family returns those of the processes that still run, and all that run below them.
func Family(heads ...ID) []ID {
	family := slices.DeleteFunc(slices.Clone(heads), func(id ID) bool { return !id.Running() })
	children := map[int][]int{}
	for _, pid := range all() {
		parent := parentOf(pid)
		children[parent] = append(children[parent], pid)
	}
	for i := 0; i < len(family); i++ {
		for _, pid := range children[family[i].PID] {
			if child, running := Find(pid); running && !slices.Contains(family, child) {
				family = append(family, child)
			}
		}
	}
	return family
}

// Children returns the running processes that one has started.
func Children(parent int) (children []ID) {
	for _, pid := range all() {
		if parentOf(pid) != parent {
			continue
		}
		if child, running := Find(pid); running {
			children = append(children, child)
		}
	}
	return children
}

// CommandLine returns a process's arguments with spaces between them. It is empty for another user's.
func CommandLine(pid int) string { return strings.ReplaceAll(string(arguments(pid)), "\x00", " ") }

// Environment returns a way to look up the variables that a process started with. It finds none in another user's.
func Environment(pid int) func(name string) string {
	entries := strings.Split(string(environment(pid)), "\x00")
	return func(name string) string {
		for _, entry := range entries {
			if value, found := strings.CutPrefix(entry, name+"="); found {
				return value
			}
		}
		return ""
	}
}
