package harness

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/protocol"
)

// Locate returns where a session in a folder is: on which branch, and at which terminal.
func Locate(folder string) protocol.Details {
	return protocol.Details{Branch: Branch(folder), Terminal: protocol.TerminalOf(os.Getenv)}
}

// Branch returns the Git branch that is checked out at a folder, or else its short commit. It is empty outside a
// repository, and if the person is Discreet.
func Branch(folder string) string {
	if !filepath.IsAbs(folder) || Discreet() {
		return ""
	}
	for inner := ""; folder != inner; inner, folder = folder, filepath.Dir(folder) {
		git := filepath.Join(folder, ".git")
		if info, err := os.Stat(git); err != nil {
			continue
		} else if !info.IsDir() { // A worktree or submodule has a file that names the folder.
			git = WholePath(folder, strings.TrimPrefix(shortFile(git), "gitdir: "))
		}
		return headName(shortFile(filepath.Join(git, "HEAD")))
	}
	return ""
}

func headName(head string) string {
	const commit, shortCommit = 40, 7
	// A repository with reftables keeps the branch elsewhere, and a placeholder here.
	if branch, found := strings.CutPrefix(head, "ref: refs/heads/"); found && branch != ".invalid" {
		return branch
	}
	if len(head) >= commit && strings.Trim(head, "0123456789abcdef") == "" {
		return head[:shortCommit]
	}
	return ""
}

// shortFile returns the start of a regular file. Opening a pipe could hang the hook.
func shortFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 1024))
	return strings.TrimSpace(string(data))
}
