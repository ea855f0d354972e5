package toolchain

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ramBudget is for the static internal RAM of an image without the radio. ESP-IDF's own build fails past the app's
// flash slot.
const ramBudget = 150 << 10

// Size builds a board's image, prints ESP-IDF's report of its size by component, and fails past the budget.
func Size(root, board string) error {
	if board == LinuxBoard {
		return errors.New("the linux image runs on no chip and has no budget; choose a board, such as " + DefaultBoard)
	}
	dir, err := BuildFirmware(root, board)
	if err != nil {
		return err
	}
	project, file := filepath.Join(root, "firmware"), filepath.Join(dir, "size.json")
	for _, report := range [][]string{{"size-components"}, {"size", "--format", "json2", "--output-file", file}} {
		if err := commandIn(project, "idf.py", append([]string{"-B", dir}, report...)...).Run(); err != nil {
			return fmt.Errorf("idf.py %s: %w", report[0], err)
		}
	}
	report, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	verdict, err := judgeRAM(report, radioIsOn())
	fmt.Print(verdict)
	return err
}

// judgeRAM reads the output of `idf.py size --format json2`.
func judgeRAM(report []byte, radio bool) (string, error) {
	var size struct {
		Layout []struct {
			Name string
			Used int
		}
	}
	if err := json.Unmarshal(report, &size); err != nil {
		return "", fmt.Errorf("ESP-IDF's size report: %w", err)
	}
	used := 0
	for _, memory := range size.Layout {
		if memory.Name == "DIRAM" || memory.Name == "IRAM" || memory.Name == "RTC SLOW" {
			used += memory.Used
		}
	}
	switch {
	case used == 0:
		return "", errors.New("ESP-IDF's size report lists none of an ESP32-S3's internal RAM")
	case radio:
		return fmt.Sprintf("Static RAM is %d bytes with the radio. To check the budget, set AGENT_DIAL_RADIO=0.\n", used), nil
	case used > ramBudget:
		return "", fmt.Errorf("static RAM is %d bytes, %d over its budget of %d KB", used, used-ramBudget, ramBudget>>10)
	}
	return fmt.Sprintf("Static RAM is %d bytes, %d under its budget of %d KB.\n", used, ramBudget-used, ramBudget>>10), nil
}
