package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// DefaultBoard is the board that a target takes when it is given none.
	DefaultBoard = "stopwatch"

	// LinuxBoard is ESP-IDF's linux target, whose image is a program for this computer.
	LinuxBoard = "linux"

	// ImageFile is the file in a board's build folder that `agent-dial flash` takes.
	ImageFile = "merged-binary.bin"
)

// ErrNoIDF means that no image can be built on this computer as it is.
var ErrNoIDF = errors.New("idf.py is not on PATH; install ESP-IDF v5.5.5 and source its export.sh, as docs/contributing/firmware.md describes")

// BuildFirmware builds a board's image with ESP-IDF and returns the folder that holds it: build/BOARD, or BOARD
// under the folder that AGENT_DIAL_BUILD_DIR names. With AGENT_DIAL_RADIO=0 it has no Wi-Fi.
func BuildFirmware(root, board string) (string, error) {
	project := filepath.Join(root, "firmware")
	if err := checkBoard(project, board); err != nil {
		return "", err
	}
	if _, err := exec.LookPath("idf.py"); err != nil {
		return "", ErrNoIDF
	}
	dir, err := filepath.Abs(filepath.Join(buildFolder(root), board))
	if err != nil {
		return "", err
	}
	if err := dropStaleConfig(project, dir); err != nil {
		return "", err
	}
	radio := fmt.Sprintf("-DRADIO=%t", radioIsOn())
	args := []string{"-B", dir, "-DBOARD=" + board, radio, "build"}
	if board != LinuxBoard {
		args = append(args, "merge-bin")
	}
	if err := commandIn(project, "idf.py", args...).Run(); err != nil {
		return "", fmt.Errorf("the %s image did not build: %w", board, err)
	}
	return dir, nil
}

func buildFolder(root string) string {
	return cmp.Or(os.Getenv("AGENT_DIAL_BUILD_DIR"), filepath.Join(root, "build"))
}

func radioIsOn() bool { return os.Getenv("AGENT_DIAL_RADIO") != "0" }

func checkBoard(project, board string) error {
	entries, err := os.ReadDir(filepath.Join(project, "components", "board"))
	if err != nil {
		return err
	}
	var boards []string
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name(), "board_"); ok {
			boards = append(boards, name)
		}
	}
	if !slices.Contains(boards, board) {
		return fmt.Errorf("there is no board %q; choose one of %s", board, strings.Join(boards, ", "))
	}
	return nil
}

// dropStaleConfig makes a changed default count. ESP-IDF reads the defaults only for options that the build folder's
// sdkconfig does not have yet. The old file is set aside, since it may hold choices made in menuconfig.
func dropStaleConfig(project, dir string) error {
	config := filepath.Join(dir, "sdkconfig")
	made, err := os.Stat(config)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	entries, err := os.ReadDir(project)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "sdkconfig.defaults") {
			continue
		}
		defaults, err := entry.Info()
		if err != nil {
			return err
		}
		if defaults.ModTime().After(made.ModTime()) {
			fmt.Printf("%s has changed, so the configuration is made afresh. The last one is %s.before\n", entry.Name(), config)
			return os.Rename(config, config+".before")
		}
	}
	return nil
}
