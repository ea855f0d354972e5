package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The budgets for static internal RAM hold with the radio off. ESP-IDF's own build fails past the app's flash slot.
const (
	dialRAMBudget  = 150 << 10
	agentRAMBudget = 185 << 10 // for an image with claw or the shell
)

// Size builds a board's image, prints its flash and static RAM by component, and fails past the budget.
func Size(root, board string) error {
	if board == LinuxBoard {
		return errors.New("the linux image runs on no chip and has no budget; choose a board, such as " + DefaultBoard)
	}
	dir, err := BuildFirmware(root, board)
	if err != nil {
		return err
	}
	return reportSize(os.Stdout, dir)
}

func reportSize(out io.Writer, dir string) error {
	linkMap, err := os.ReadFile(filepath.Join(dir, "agent-dial.map"))
	if err != nil {
		return err
	}
	config, err := os.ReadFile(filepath.Join(dir, "sdkconfig"))
	if err != nil {
		return err
	}
	usage, err := measureMap(string(linkMap))
	if err != nil {
		return err
	}
	radio := slices.Contains(strings.Fields(string(config)), "CONFIG_AGENT_DIAL_RADIO=y")
	verdict, err := judgeRAM(usage, radio)
	_, printErr := fmt.Fprint(out, sizeTable(usage), verdict)
	return errors.Join(err, printErr)
}

// sizeTable puts the largest users of RAM first, since RAM is what runs out.
func sizeTable(usage map[string]footprint) string {
	const row = "%-28s %9v %11v\n"
	names := slices.SortedFunc(maps.Keys(usage), func(a, b string) int {
		return cmp.Or(cmp.Compare(usage[b].ram, usage[a].ram), cmp.Compare(usage[b].flash, usage[a].flash), cmp.Compare(a, b))
	})
	table := fmt.Sprintf(row, "Component", "Flash", "Static RAM")
	for _, name := range names {
		table += fmt.Sprintf(row, name, usage[name].flash, usage[name].ram)
	}
	total := sum(usage)
	return table + fmt.Sprintf(row, "Total bytes", total.flash, total.ram)
}

func judgeRAM(usage map[string]footprint, radio bool) (string, error) {
	if radio {
		return "The radio is on. The budget for static RAM applies to an image without it.\n", nil
	}
	budget, used := int64(dialRAMBudget), sum(usage).ram
	if usage["claw"].flash > 0 || usage["shell"].flash > 0 {
		budget = agentRAMBudget
	}
	if used > budget {
		return "", fmt.Errorf("static RAM is %d bytes over its budget of %d KB", used-budget, budget>>10)
	}
	return fmt.Sprintf("Static RAM is %d bytes under its budget of %d KB.\n", budget-used, budget>>10), nil
}
