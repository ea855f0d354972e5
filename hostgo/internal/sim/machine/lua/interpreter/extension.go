//go:build lua

// Package interpreter compiles the firmware's Lua binding against the system's Lua.
package interpreter

/*
#cgo pkg-config: lua
#cgo CFLAGS: -std=c11 -Wall -Wextra -Wno-unused-parameter
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/agent
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/core/base/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/core/dial/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/core/scene/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/core/app/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/agent/runtime/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/agent/shell/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../../firmware/components/agent/lua_script/include

#include "script.h"

static const shell_command_t *commands(void) { return script_commands; }
static const claw_module_t *part(void) { return &script_module; }
*/
import "C"

import (
	"unsafe"

	_ "agentdial/firmware/components/agent/lua_script" // An edit to the C sources must rebuild this package.
	"agentdial/hostgo/internal/sim/machine/claw"
)

// nestingBytes is more than a board gives, and fits the smallest stack that a thread has, which is musl's.
const nestingBytes = 48 << 10

// Extension returns Lua for a device that has no LED.
func Extension() claw.Extension {
	state := C.script_t{nesting_bytes: nestingBytes}
	return claw.Extension{
		Commands: unsafe.Pointer(C.commands()),
		Module:   unsafe.Pointer(C.part()),
		Context:  unsafe.Slice((*byte)(unsafe.Pointer(&state)), C.sizeof_script_t),
	}
}
