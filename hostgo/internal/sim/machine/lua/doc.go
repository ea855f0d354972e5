// Package lua gives the virtual dial its `lua` command: the interpreter under the build tag lua, and without the tag a
// command that says how to get it.
package lua
