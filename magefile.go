//go:build mage

// Agent Dial's developer commands. Run one with `go tool mage TARGET`.
package main

import (
	"fmt"

	"agentdial/hostgo/toolchain"
)

// Generate rewrites contract/messages.json, and the C and Go that come from the contract and the model catalogue.
func Generate() error { return toolchain.Generate(".") }

// Assets rebuilds the font tables, web fonts and icons from pinned npm packages. It needs Node.js.
func Assets() error { return toolchain.Assets(".") }

// Test runs every test. It needs only Go and a C compiler, and names the tests that it left out for want of more.
func Test() error { return toolchain.Test(".") }

// Test32 runs the firmware's suites as 32-bit code with an unsigned char, as on a board. It needs gcc-multilib.
func Test32() error { return toolchain.Test32(".") }

// Lint runs the linters and type checkers of Go, C and the scripts, and compiles for Linux, macOS and Windows.
func Lint() error { return toolchain.Lint(".") }

// Build builds a firmware image in build/. -board is stopwatch, unless given. It needs ESP-IDF.
func Build(board *string) error {
	dir, err := toolchain.BuildFirmware(".", boardOrDefault(board))
	if err == nil {
		fmt.Println(dir)
	}
	return err
}

// Size builds a firmware image, prints its flash and static RAM by component, and fails past the budget.
func Size(board *string) error { return toolchain.Size(".", boardOrDefault(board)) }

// Flash builds the firmware and puts it on the attached board. Other firmware is backed up first, and you are asked.
func Flash(board *string) error { return toolchain.Workshop(".", "flash", boardOrDefault(board)) }

// Restore writes a backup that flash made back to the attached board. It needs esptool.
func Restore(file string) error {
	return toolchain.Workshop(".", "restore", toolchain.DefaultBoard, file)
}

// CaptureScreens saves every screen of a -board in build/screens: PNG from a board or the linux build, or else SVG.
func CaptureScreens(board *string) error {
	return toolchain.Workshop(".", "captureScreens", boardOrDefault(board))
}

// CheckDevice compares a -board or the linux build with the reference, frame by frame, and checks what drawing costs.
func CheckDevice(board *string) error {
	return toolchain.Workshop(".", "checkDevice", boardOrDefault(board))
}

// Monitor shows the attached board's logs and crash reports until Ctrl-C. The hub keeps off the port meanwhile.
func Monitor() error { return toolchain.Workshop(".", "monitor", toolchain.DefaultBoard) }

func boardOrDefault(board *string) string {
	if board == nil {
		return toolchain.DefaultBoard
	}
	return *board
}

// Package builds an archive in dist/ with agent-dial for this system, its manual and the images in build/. It needs Lua.
func Package() error {
	archive, err := toolchain.Package(".", "dist")
	if err == nil {
		fmt.Println(archive)
	}
	return err
}

// Soak runs the hub and the firmware under faults, and checks every state of three sessions. It takes ten minutes.
func Soak() error { return toolchain.Soak(".") }

// Bench measures speed and memory, and fails past a budget. It needs curl, Chromium and the pinned harnesses.
func Bench() error { return toolchain.Bench(".") }
