package toolchain

// Bench measures the product against its budgets, and fails if it is over one.
func Bench(root string) error {
	return commandIn(root, "go", "test", "-run=^TestClawMemory$", "-bench=.", "-benchtime=1x", "-timeout=30m", "-p=1",
		"./hostgo/test/bench", "./hostgo/internal/web").Run()
}
