package install

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A Version is a release's major, minor and patch number.
type Version [3]int

// Before reports whether v is the older release.
func (v Version) Before(other Version) bool { return slices.Compare(v[:], other[:]) < 0 }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// InstalledVersion asks a program on PATH for its version.
func InstalledVersion(program string) (version Version, known bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	match := regexp.MustCompile(`(\d+)\.(\d+)\.(\d+)`).FindStringSubmatch(string(out))
	if err != nil || match == nil {
		return version, false
	}
	for i, digits := range match[1:] {
		version[i], _ = strconv.Atoi(digits)
	}
	return version, true
}
