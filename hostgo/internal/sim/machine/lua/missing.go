package lua

/*
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/core/base/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/core/dial/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/agent/runtime/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/agent/shell/include

#include "shell/command.h"

static int say_missing(shell_call_t *call) {
    return shell_fail(call, "this agent-dial was built without Lua. Install Lua 5.4 or later with its headers "
                            "(liblua5.4-dev and pkgconf, or brew install lua pkgconf), then in the source folder run: "
                            "go install -tags lua ./hostgo/cmd/agent-dial");
}

static const shell_command_t *missing_commands(void) {
    static const shell_command_t commands[] = {
        {.name = "lua", .usage = "", .help = "Says how to get Lua, which this build lacks.", .run = say_missing},
        {0},
    };
    return commands;
}
*/
import "C"

import (
	"unsafe"

	"agentdial/hostgo/internal/sim/machine/claw"
)

func missing() claw.Extension { return claw.Extension{Commands: unsafe.Pointer(C.missing_commands())} }
