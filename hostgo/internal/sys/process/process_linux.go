package process

import (
	"os"
	"strconv"
	"strings"
)

// The fields of /proc/PID/stat, counted from the one after the command, which may itself hold spaces and brackets.
const (
	stateField  = 0
	parentField = 1
	startField  = 19
)

// statFields returns nil for a process that does not exist.
func statFields(pid int) []string {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= startField {
		return nil
	}
	return fields
}

func startTime(pid int) (start uint64, running bool) {
	fields := statFields(pid)
	if fields == nil || fields[stateField] == "Z" || fields[stateField] == "X" {
		return 0, false
	}
	start, err := strconv.ParseUint(fields[startField], 10, 64)
	return start, err == nil
}

func parentOf(pid int) (parent int) {
	if fields := statFields(pid); fields != nil {
		parent, _ = strconv.Atoi(fields[parentField])
	}
	return parent
}

func all() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func environment(pid int) []byte {
	entries, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return entries
}

func arguments(pid int) []byte {
	entries, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return entries
}
