package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
)

// Workshop runs one of the targets that talk to a dial, which the program in the workshop folder carries out.
func Workshop(root, target, board string, args ...string) error {
	// With `go run`, the go command would leave at Ctrl-C while the program still had the board.
	dir := filepath.Join("build", "tools") + string(filepath.Separator)
	if err := commandIn(root, "go", "build", "-o", dir, "./hostgo/toolchain/workshop").Run(); err != nil {
		return fmt.Errorf("building the program behind %s: %w", target, err)
	}
	command := commandIn(root, filepath.Join(dir, "workshop"), append([]string{target, board}, args...)...)
	command.Stdin = os.Stdin
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s did not finish (%w)", target, err)
	}
	return nil
}
