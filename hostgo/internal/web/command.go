package web

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"agentdial/hostgo/internal/sys/home"
)

// mainPackage is this program's place in a checkout.
const mainPackage = "./hostgo/cmd/agent-dial"

// Command returns what to type in any other terminal to run an executable as this one was run, with the same hub.
func Command(executable, hubFolder string) string {
	command := program(executable, hubFolder)
	// A background server is told its folder even if that is the default.
	if user, _ := os.UserHomeDir(); hubFolder == filepath.Join(user, home.DefaultName) {
		return command
	}
	if runtime.GOOS == "windows" {
		return "$env:AGENT_DIAL_HOME=" + quote(hubFolder) + "; " + command
	}
	return "AGENT_DIAL_HOME=" + quote(hubFolder) + " " + command
}

func program(executable, hubFolder string) string {
	// At login the server runs from a copy in the hub's folder, which an update of the one on PATH leaves behind.
	isCopy := strings.HasPrefix(executable, hubFolder+string(filepath.Separator))
	if onPath, err := exec.LookPath("agent-dial"); err == nil && (isCopy || sameFile(onPath, executable)) {
		return "agent-dial"
	}
	if checkout := findCheckout(); checkout != "" && builtByGoRun(executable) {
		return "go -C " + quote(checkout) + " run " + mainPackage
	}
	if runtime.GOOS == "windows" {
		return "& " + quote(executable)
	}
	return quote(executable)
}

// builtByGoRun knows the two places that `go run` runs from: its work folder, and the build cache.
func builtByGoRun(executable string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)$`).MatchString(filepath.ToSlash(filepath.Dir(executable)))
}

// findCheckout returns the checkout that holds the working folder, or "".
func findCheckout() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, mainPackage)); err == nil {
			return dir
		}
	}
	return ""
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// quote makes a path one word for a POSIX shell, or on Windows for PowerShell.
func quote(path string) string {
	switch {
	case runtime.GOOS == "windows":
		return "'" + strings.ReplaceAll(path, "'", "''") + "'"
	case regexp.MustCompile(`^[\w./-]+$`).MatchString(path):
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
