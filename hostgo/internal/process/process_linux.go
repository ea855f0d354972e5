package process

import (
	"os"
	"strconv"
	"strings"
)

// The fields of /proc/PID/stat, counted from the one after the command, which may itself hold spaces and brackets.
const (
	stateField = 0
	startField = 19
)

func startTime(pid int) (start uint64, running bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return 0, false
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= startField || fields[stateField] == "Z" || fields[stateField] == "X" {
		return 0, false
	}
	start, err = strconv.ParseUint(fields[startField], 10, 64)
	return start, err == nil
}
