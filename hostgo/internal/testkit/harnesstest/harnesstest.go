// Package harnesstest runs real harnesses for tests: only the pinned copies under ../testdata/npm, never one from PATH,
// and where the system allows with no network but loopback.
package harnesstest

import (
	"os"
	"testing"

	"agentdial/hostgo/internal/harness/install"
	"agentdial/hostgo/internal/testkit/testenv"
)

// NeedPinned returns the path of a file among the pinned packages.
func NeedPinned(t testing.TB, file string) string {
	t.Helper()
	path := testenv.Path("hostgo", "internal", "harness", "testdata", "npm", "node_modules", file)
	if _, err := os.Stat(path); err != nil {
		testenv.Lacks(t, "the pinned harnesses (npm ci --prefix hostgo/internal/harness/testdata/npm)")
	}
	return path
}

// NeedNode returns the path of a Node.js that is new enough for the pinned harnesses.
func NeedNode(t testing.TB) string {
	t.Helper()
	node := testenv.NeedProgram(t, "node")
	if version, _ := install.InstalledVersion(node); version.Before(install.Version{22, 19, 0}) {
		testenv.Lacks(t, "Node.js 22.19 or later on PATH")
	}
	return node
}

// MailServer returns the path of a small MCP server, which sh runs.
func MailServer() string {
	return testenv.Path("hostgo", "internal", "testkit", "harnesstest", "mail-server.sh")
}
