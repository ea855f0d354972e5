package testenv

import (
	"errors"
	"os/exec"
	"strings"
)

// LuaFlags returns the compiler's flags for the system's Lua, or an error if it has none that is new enough.
func LuaFlags() ([]string, error) {
	flags, err := exec.Command("pkg-config", "--cflags", "lua >= 5.4").Output()
	if err != nil {
		return nil, errors.New("pkg-config finds no lua of 5.4 or later; on Debian, install liblua5.4-dev and pkgconf")
	}
	return strings.Fields(string(flags)), nil
}
