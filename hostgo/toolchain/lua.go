package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"agentdial/hostgo/internal/testkit/testenv"
)

func needLua() error {
	_, err := testenv.LuaFlags()
	return err
}

// luaTag returns the build tag that adds Lua, where it can be built. The tag changes only package lua and its users.
func luaTag() string {
	if needLua() != nil {
		return ""
	}
	return "lua"
}

// stageLua copies the system's static Lua library into one folder, and its licence into another.
func stageLua(libraryDir, licenceDir string) error {
	includes, err := testenv.LuaFlags()
	if err != nil {
		return err
	}
	ask := func(option string) string {
		out, _ := exec.Command("pkg-config", option, "lua").Output() // The file is then not found.
		return strings.TrimSpace(string(out))
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(ask("--libs-only-l"), "-l"), " ")
	if err := copyInto(libraryDir, filepath.Join(ask("--variable=libdir"), "lib"+name+".a")); err != nil {
		return fmt.Errorf("an archive needs Lua's static library: %w", err)
	}
	// Lua's licence is the last comment of its header.
	for _, include := range append(includes, ask("--variable=includedir")) {
		header, _ := os.ReadFile(filepath.Join(strings.TrimPrefix(include, "-I"), "lua.h"))
		if at := bytes.LastIndex(header, []byte("* Copyright (C)")); at >= 0 {
			licence, _, _ := bytes.Cut(header[at:], []byte("*****"))
			return writeInto(licenceDir, "LICENSE", licence)
		}
	}
	return errors.New("found no lua.h, whose licence the archive must carry")
}
