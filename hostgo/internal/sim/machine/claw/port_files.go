package claw

// #include "port.h"
import "C"

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"
	"unsafe"
)

func fileStatus(err error) C.claw_status_t {
	switch {
	case err == nil:
		return C.CLAW_OK
	case errors.Is(err, fs.ErrNotExist):
		return C.CLAW_ABSENT
	case errors.Is(err, fs.ErrInvalid):
		return C.CLAW_INVALID
	case errors.Is(err, syscall.ENOSPC):
		return C.CLAW_FULL
	}
	return C.CLAW_FAILED
}

func filesOf(handle C.uintptr_t) Files { return agentOf(handle).options.Files }

var openFlags = [...]int{
	C.CLAW_READ:   os.O_RDONLY,
	C.CLAW_CREATE: os.O_WRONLY | os.O_CREATE | os.O_TRUNC,
	C.CLAW_APPEND: os.O_WRONLY | os.O_CREATE | os.O_APPEND,
}

//export clawOpen
func clawOpen(handle C.uintptr_t, name *C.char, mode C.claw_mode_t, file *C.int) C.claw_status_t {
	a := agentOf(handle)
	slot := slices.Index(a.files[:], nil)
	if slot < 0 {
		return C.CLAW_FAILED
	}
	opened, err := a.options.Files.Open(C.GoString(name), openFlags[mode])
	if err == nil {
		a.files[slot], *file = opened, C.int(slot)
	}
	return fileStatus(err)
}

//export clawRead
func clawRead(handle C.uintptr_t, file C.int, offset C.uint32_t, bytes unsafe.Pointer, size *C.size_t) C.claw_status_t {
	read, err := agentOf(handle).files[file].ReadAt(bytesAt(bytes, *size), int64(offset))
	if *size = C.size_t(read); errors.Is(err, io.EOF) {
		return C.CLAW_OK
	}
	return fileStatus(err)
}

//export clawWrite
func clawWrite(handle C.uintptr_t, file C.int, bytes unsafe.Pointer, size C.size_t) C.claw_status_t {
	_, err := agentOf(handle).files[file].Write(bytesAt(bytes, size))
	return fileStatus(err)
}

//export clawClose
func clawClose(handle C.uintptr_t, file C.int) C.claw_status_t {
	a := agentOf(handle)
	err := a.files[file].Close()
	a.files[file] = nil
	return fileStatus(err)
}

//export clawTruncate
func clawTruncate(handle C.uintptr_t, name *C.char, size C.uint32_t) C.claw_status_t {
	return fileStatus(filesOf(handle).Truncate(C.GoString(name), int64(size)))
}

//export clawRename
func clawRename(handle C.uintptr_t, from, to *C.char) C.claw_status_t {
	return fileStatus(filesOf(handle).Rename(C.GoString(from), C.GoString(to)))
}

//export clawRemove
func clawRemove(handle C.uintptr_t, name *C.char) C.claw_status_t {
	return fileStatus(filesOf(handle).Remove(C.GoString(name)))
}

//export clawMakeFolder
func clawMakeFolder(handle C.uintptr_t, name *C.char) C.claw_status_t {
	return fileStatus(filesOf(handle).MakeFolder(C.GoString(name)))
}

func describe(files Files, name string, out *C.claw_entry_t) error {
	entry, err := files.Stat(name)
	if err == nil {
		*out = C.claw_entry_t{size: C.uint32_t(entry.Size), stamp: C.uint32_t(entry.Stamp ^ entry.Stamp>>32), folder: C.bool(entry.Folder), brief: out.brief}
		putText(out.name[:], path.Base(name))
	}
	return err
}

//export clawStat
func clawStat(handle C.uintptr_t, name *C.char, entry *C.claw_entry_t) C.claw_status_t {
	return fileStatus(describe(filesOf(handle), C.GoString(name), entry))
}

// A listing is a folder's names, read once for all the steps through it.
type listing struct {
	names []string
	end   C.claw_status_t
}

// listingsKept is more than a walk can have under way, since a path has at most 64 names.
const listingsKept = 128

func (a *Agent) list(folder string, again bool) (listing, error) {
	if kept, found := a.listings[folder]; found && !again {
		return kept, nil
	}
	if len(a.listings) == listingsKept {
		clear(a.listings)
	}
	names, err := a.options.Files.List(folder)
	if err != nil {
		return listing{}, err
	}
	read := listing{slices.DeleteFunc(names, func(name string) bool { return len(name) >= C.CLAW_NAME_BYTES }), C.CLAW_ABSENT}
	if len(read.names) < len(names) {
		read.end = C.CLAW_TOO_BIG
	}
	a.listings[folder] = read
	return read, nil
}

// An entry that the agent could not name or open is left out, and so is one that has gone since the listing began.
//
//export clawNextEntry
func clawNextEntry(handle C.uintptr_t, name *C.char, entry *C.claw_entry_t) C.claw_status_t {
	a, folder, after := agentOf(handle), C.GoString(name), C.GoString(&entry.name[0])
	listed, err := a.list(folder, after == "")
	if err != nil {
		return fileStatus(err)
	}
	next, _ := slices.BinarySearch(listed.names, after+"\x00")
	for _, name := range listed.names[next:] {
		if describe(a.options.Files, path.Join(folder, name), entry) == nil {
			if entry.brief {
				entry.size, entry.stamp = 0, 0 // as on a board
			}
			return C.CLAW_OK
		}
	}
	delete(a.listings, folder)
	return listed.end
}
