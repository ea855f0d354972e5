package toolchain

// Soak runs the full soak, and then the search that is too long for the ordinary tests. See docs/contributing/soak.md.
func Soak(root string) error {
	test := func(args ...string) error {
		return commandIn(root, "go", append([]string{"test", "-v", "-count=1", "-timeout=1h"}, args...)...).Run()
	}
	if err := test("./hostgo/test/soak", "-full"); err != nil {
		return err
	}
	if err := test("./hostgo/internal/client", "-run=TwentyRacers"); err != nil {
		return err
	}
	return test("./hostgo/internal/testkit/checker", "-run=EveryReachableState", "-sessions=3")
}
