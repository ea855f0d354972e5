package toolchain

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"agentdial/hostgo/internal/sys/version"
)

// Package builds agent-dial for this system and archives it with its manual and licences. It returns the archive's
// path, which is in the folder dist.
func Package(root, dist string) (string, error) {
	stage, err := os.MkdirTemp("", "agent-dial-package")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)

	name := fmt.Sprintf("agent-dial-%s-%s-%s", version.Release, runtime.GOOS, runtime.GOARCH)
	if err := stageRelease(root, filepath.Join(stage, name)); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dist, 0o755); err != nil {
		return "", err
	}
	archive := filepath.Join(dist, name+".tar.gz")
	return archive, writeArchive(archive, os.DirFS(stage))
}

func stageRelease(root, dir string) error {
	for _, folder := range []string{"docs", "contract"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
			return err
		}
	}
	for _, file := range []string{"README.md", "CHANGELOG.md", "LICENSE", "LICENSE-OPENHARNESS"} {
		if err := copyInto(dir, filepath.Join(root, file)); err != nil {
			return err
		}
	}
	if err := stageNotices(root, filepath.Join(dir, "licenses")); err != nil {
		return err
	}
	build := commandIn(root, "go", "build", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), "./hostgo/cmd/agent-dial")
	// Go would quietly leave the virtual dial out if it found no C compiler.
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	return build.Run()
}

func copyInto(dir, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, filepath.Base(file)), data, 0o644)
}

func writeArchive(path string, files fs.FS) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	zipped := gzip.NewWriter(out)
	archive := tar.NewWriter(zipped)
	return errors.Join(archive.AddFS(files), archive.Close(), zipped.Close(), out.Close())
}
