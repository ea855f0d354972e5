//go:build unix && cgo

package board

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sys/home"
)

// TestMain lets the test binary stand in for esptool, when a link of that name starts it.
func TestMain(m *testing.M) {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "esptool") {
		if err := standIn(filepath.Dir(os.Args[0]), os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, "A fatal error occurred:", err)
			os.Exit(2)
		}
		return
	}
	m.Run()
}

// standIn works on the files beside it: flash is the chip, calls gets a line for each command, and fault names a way to
// go wrong. It takes only the command lines that were checked against esptool's source.
func standIn(dir string, args []string) error {
	fault, _ := os.ReadFile(filepath.Join(dir, "fault"))
	if slices.Equal(args, []string{"version"}) {
		fmt.Println(map[bool]string{false: "esptool v5.1.0", true: "esptool.py v4.7.0"}[string(fault) == "old"])
		return nil
	}
	if len(args) < 9 || !slices.Equal(args[:3], []string{"--chip", "esp32s3", "--port"}) ||
		!slices.Equal(args[4:7], []string{"--before", "default_reset", "--after"}) {
		return fmt.Errorf("unknown options %q", args)
	}
	after, command, operands := args[7], args[8], args[9:]
	calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
	if err := os.WriteFile(filepath.Join(dir, "calls"), fmt.Appendf(calls, "%s %s\n", command, after), 0o600); err != nil {
		return err
	}
	hub := client.Client{Home: home.Dir(os.Getenv("AGENT_DIAL_HOME")), Timeout: time.Minute}
	if status, err := hub.Status(context.Background()); err != nil || len(status.Dials) > 0 || time.Now().After(status.PausedUntil) {
		return errors.Join(errors.New("the hub may use the port"), err)
	}
	if string(fault) == command {
		return errors.New("the cable came out")
	}
	flash, err := os.ReadFile(filepath.Join(dir, "flash"))
	if err != nil {
		return err
	}
	err = operate(flash, command, operands, string(fault))
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "flash"), flash, 0o600))
}

const sector = 0x1000

func operate(flash []byte, command string, operands []string, fault string) error {
	number := func(i int) int {
		n, err := strconv.ParseInt(operands[i], 0, 32)
		if err != nil {
			panic(err)
		}
		return int(n)
	}
	erase := func(offset, size int) {
		if offset%sector != 0 || size%sector != 0 {
			panic("only whole sectors can be erased")
		}
		copy(flash[offset:offset+size], blank(size))
	}
	switch command {
	case "read_mac":
	case "flash_id":
		fmt.Printf("Features: WiFi, BLE, Embedded Flash 8MB (GD)\nDetected flash size: %dMB\n", len(flash)>>20)
	case "read_flash":
		if fault == "long reads" && number(1) > 1<<19 || fault == "late reads" && number(0)+number(1) > 0xF0000 {
			return errors.New("packet content transfer stopped")
		}
		read := bytes.Clone(flash[number(0):][:number(1)])
		if fault == "noise" {
			read[len(read)-1]++
		}
		return os.WriteFile(operands[2], read, 0o666)
	case "verify_flash":
		if data, err := os.ReadFile(operands[1]); err != nil || !bytes.HasPrefix(flash[number(0):], data) {
			return errors.New("verify failed")
		}
	case "erase_region":
		erase(number(0), number(1))
	case "write_flash":
		for i := 0; i < len(operands); i += 2 {
			data, err := os.ReadFile(operands[i+1])
			if err != nil || filepath.Base(operands[i+1]) == fault {
				return errors.Join(errors.New("the write failed"), err)
			}
			erase(number(i), (len(data)+sector-1)/sector*sector)
			copy(flash[number(i):], data)
		}
	default:
		return errors.New("unknown command " + command)
	}
	return nil
}

func blank(size int) []byte { return bytes.Repeat([]byte{0xFF}, size) }
