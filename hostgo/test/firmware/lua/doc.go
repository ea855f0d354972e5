// Package lua tests the firmware's Lua binding. It needs the build tag lua.
package lua
