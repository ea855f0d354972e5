package toolchain

import "agentdial/hostgo/internal/testkit/testenv"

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
