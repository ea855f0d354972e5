package process

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of sys/proc.h.
const zombie = 5

func startTime(pid int) (start uint64, running bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return 0, false
	}
	return uint64(info.Proc.P_starttime.Nano()), true
}

func parentOf(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

func all() (pids []int) {
	list, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, info := range list {
		pids = append(pids, int(info.Proc.P_pid))
	}
	return pids
}

// environment has the program's path and arguments before the variables, each ended by a NUL too.
func environment(pid int) []byte {
	entries, _ := unix.SysctlRaw("kern.procargs2", pid)
	return entries
}

// arguments come after their count, the program's path and NULs for alignment.
func arguments(pid int) []byte {
	const countBytes = 4
	entries := environment(pid)
	if len(entries) < countBytes {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(entries))
	_, rest, _ := bytes.Cut(entries[countBytes:], []byte{0})
	words := bytes.Split(bytes.TrimLeft(rest, "\x00"), []byte{0})
	return bytes.Join(words[:min(count, len(words))], []byte{0})
}
