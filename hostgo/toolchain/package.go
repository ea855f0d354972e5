package toolchain

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"agentdial/hostgo/internal/board/image"
	"agentdial/hostgo/internal/sys/version"
)

// Package builds agent-dial for this system, with Lua, and archives it with its manual, its licences and the firmware
// images that have been built. It returns the archive's path, which is in the folder dist.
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
	if err := stageImages(buildFolder(root), filepath.Join(dir, "firmware")); err != nil {
		return err
	}
	lua, err := os.MkdirTemp("", "lua")
	if err != nil {
		return err
	}
	defer os.RemoveAll(lua)
	if err := stageLua(lua, filepath.Join(dir, "licenses", "lua")); err != nil {
		return err
	}
	// The linker looks in that folder first and finds only the static library, so users need no Lua of their own.
	flags := fmt.Sprintf(`-ldflags=-s -w -extldflags=-lm "-extld=%s '-L%s'"`, cmp.Or(os.Getenv("CC"), "cc"), lua)
	build := commandIn(root, "go", "build", "-tags=lua", flags, "-o", dir+string(filepath.Separator), "./hostgo/cmd/...")
	// Go would quietly leave the virtual dial out if it found no C compiler.
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	return build.Run()
}

// stageImages copies each board's image, and refuses one that is damaged or of another version.
func stageImages(builds, dir string) error {
	folders, _ := os.ReadDir(builds) // Nothing may have been built.
	for _, folder := range folders {
		file := filepath.Join(builds, folder.Name(), ImageFile)
		data, err := os.ReadFile(file)
		if !folder.IsDir() || errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		firmware, err := image.Parse(data)
		if err == nil && firmware.Version != version.Release {
			err = fmt.Errorf("it is version %s, not %s", firmware.Version, version.Release)
		}
		if err != nil {
			return fmt.Errorf("%s: %w; build it again or delete it", file, err)
		}
		if err := writeInto(dir, "agent-dial-"+firmware.Board+".bin", data); err != nil {
			return err
		}
		fmt.Println("With the image for", firmware.Board)
	}
	return nil
}

func copyInto(dir, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return writeInto(dir, filepath.Base(file), data)
}

func writeInto(dir, name string, data []byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), data, 0o644)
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
