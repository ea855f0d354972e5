package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/gofrs/flock"
)

// buildOnce builds into the checkout's build folder. Test packages run as parallel processes, hence the lock.
var buildOnce = sync.OnceValues(func() (string, error) {
	if err := os.MkdirAll(Path("build", "test"), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(Path("build", "test", "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	path := Path("build", "test", "agent-dial")
	build := exec.Command("go", "build", "-o", Path("build", "test"), "./hostgo/cmd/...")
	build.Dir = Path()
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building agent-dial: %w\n%s", err, out)
	}
	return path, nil
})
