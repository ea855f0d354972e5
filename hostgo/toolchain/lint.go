package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"agentdial/hostgo/internal/testkit/testenv"
)

// Lint runs the linters and type checkers of Go, C and the scripts, and compiles for the other systems.
func Lint(root string) error {
	if err := errors.Join(
		needProgram("golangci-lint", "see https://golangci-lint.run"),
		needProgram("clang-format", "install your system's clang-format package"),
		needProgram("clang-tidy", "install your system's clang-tidy package"),
		needProgram("npm", "install Node.js, then run npm ci in hostgo"),
		needLua(),
	); err != nil {
		return err
	}
	// A shared cache holds other checkouts' paths, and a nolint comment is missed once such a checkout has gone.
	cache, err := filepath.Abs(filepath.Join(root, "build", "lint-cache"))
	if err = errors.Join(err, os.Setenv("GOLANGCI_LINT_CACHE", cache)); err != nil {
		return err
	}
	var failed []error
	for _, check := range []struct {
		name string
		run  func(root string) error
	}{
		{"Go", lintGo},
		{"C", lintC},
		{"scripts", lintScripts},
		{"other systems", compileElsewhere},
	} {
		fmt.Println("Checking", check.name)
		if err := check.run(root); err != nil {
			failed = append(failed, fmt.Errorf("%s: %w", check.name, err))
		}
	}
	return errors.Join(failed...)
}

func lintGo(root string) error {
	return errors.Join(
		commandIn(root, "go", "mod", "tidy", "-diff").Run(),
		commandIn(root, "golangci-lint", "run", "--allow-serial-runners", "--build-tags=mage,lua").Run(),
	)
}

func lintScripts(root string) error {
	dir := filepath.Join(root, "hostgo")
	return errors.Join(
		commandIn(dir, "npm", "run", "--silent", "lint").Run(),
		commandIn(dir, "npm", "run", "--silent", "typecheck").Run(),
	)
}

// compileElsewhere builds without cgo, as a user with no C compiler would, and vets what only that system compiles.
// go vet itself would also take in the tests, most of which need cgo.
func compileElsewhere(root string) error {
	var failed []error
	for _, system := range []string{"linux", "darwin", "windows"} {
		env := append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		build := commandIn(root, "go", "build", "./hostgo/cmd/...")
		build.Env = env
		if failed = append(failed, build.Run()); system == runtime.GOOS {
			continue
		}
		list := commandIn(root, "go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", "./hostgo/cmd/...")
		list.Env, list.Stdout = env, nil
		folders, err := list.Output()
		vet := commandIn(root, "golangci-lint", "run", "--allow-serial-runners", "--tests=false", "--enable-only=govet")
		vet.Args, vet.Env = append(vet.Args, strings.Split(strings.TrimSpace(string(folders)), "\n")...), env
		failed = append(failed, err, vet.Run())
	}
	return errors.Join(failed...)
}

func lintC(root string) error {
	files, err := handWrittenC(root)
	if err != nil {
		return err
	}
	includes, err := filepath.Glob(filepath.Join(root, "firmware", "components", "*", "*", "include"))
	if err != nil {
		return err
	}
	flags, err := testenv.LuaFlags()
	if err != nil {
		return err
	}
	for _, dir := range includes {
		flags = append(flags, "-I"+dir)
	}
	return errors.Join(
		commandIn(".", "clang-format", append([]string{"--dry-run", "--Werror"}, files...)...).Run(),
		tidyC(selfContainedC(files, includes), flags),
	)
}

// tidyC shares the sources among one clang-tidy for each processor.
func tidyC(sources, flags []string) error {
	failed := make([]error, runtime.NumCPU())
	var workers sync.WaitGroup
	for worker := range min(len(failed), len(sources)) {
		args := []string{"--quiet"}
		for i := worker; i < len(sources); i += len(failed) {
			args = append(args, sources[i])
		}
		args = append(append(args, "--", "-std=c11", "-fno-caret-diagnostics"), flags...)
		workers.Go(func() { failed[worker] = commandIn(".", "clang-tidy", args...).Run() })
	}
	workers.Wait()
	return errors.Join(failed...)
}

// handWrittenC lists the project's C sources and headers, tests included, but not those that are generated.
func handWrittenC(root string) ([]string, error) {
	var files []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || entry.Name() == "build" || entry.Name() == "managed_components":
			return fs.SkipDir
		case filepath.Ext(path) != ".c" && filepath.Ext(path) != ".h":
			return nil
		}
		text, err := os.ReadFile(path)
		if !strings.HasPrefix(string(text), "// Code generated") {
			files = append(files, path)
		}
		return err
	})
	return files, err
}
