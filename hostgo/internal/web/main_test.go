//go:build unix && cgo

package web

import (
	"os"
	"testing"

	"agentdial/hostgo/internal/testkit/harnesstest"
)

func TestMain(m *testing.M) { os.Exit(harnesstest.RunIsolated(m)) }
