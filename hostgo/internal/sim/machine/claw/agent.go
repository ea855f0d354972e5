package claw

/*
#cgo CFLAGS: -std=c11 -Wall -Wextra -Wno-unused-parameter
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/agent
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/core/base/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/core/dial/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/core/scene/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/core/app/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/agent/claw/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/agent/runtime/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../../firmware/components/agent/shell/include

#include <stdlib.h>

#include "port.h"
#include "shell_port.h"
*/
import "C"

import (
	"cmp"
	"net/http"
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	_ "agentdial/firmware/components/agent/claw"    // An edit to the C sources must rebuild this package.
	_ "agentdial/firmware/components/agent/runtime" // Likewise.
	"agentdial/hostgo/internal/sim/machine"
)

// StateBytes is the size of the agent's whole state on this machine.
const StateBytes = int(C.sizeof_claw_state_t)

// Options describes the port to the agent. Only Files is required.
type Options struct {
	Files    Files
	HTTP     http.RoundTripper // the network, with the system's roots, if nil
	Board    Board             // a VirtualBoard if nil
	Version  string            // "dev" if empty
	Hardware string            // "virtual" if empty
	// NoClock makes the time unknown until a hub says it, as on a board with no network.
	NoClock bool
	// ArenaBytes is the size of the shell's arena, which has a usual one if this is zero.
	ArenaBytes int
	// Station is what the shell's wifi command manages, or nil.
	Station Station
	// Extension is Lua, or all zeroes.
	Extension Extension
}

// Agent is one running copy of the resident agent.
type Agent struct {
	options   Options
	port      *C.port_claw_t
	shell     *C.port_shell_t
	extension unsafe.Pointer // the extension's context
	names     [2]*C.char     // the version and the hardware, which the C side points to
	started   time.Time
	skew      atomic.Pointer[time.Duration] // of its clock from Go's; nil while the time is unknown

	shared  sync.Mutex
	wakes   chan struct{}
	changed chan struct{}
	done    chan struct{}

	files    [C.CLAW_OPEN_FILES]File
	listings map[string]listing // of the folders that are being stepped through
	exchange *exchange
}

// New readies an agent. Attach it, then Start it.
func New(options Options) *Agent {
	if options.HTTP == nil {
		options.HTTP = network()
	}
	if options.Board == nil {
		options.Board = &VirtualBoard{}
	}
	a := &Agent{
		options:  options,
		port:     (*C.port_claw_t)(C.calloc(1, C.sizeof_port_claw_t)),
		shell:    (*C.port_shell_t)(C.calloc(1, C.sizeof_port_shell_t)),
		names:    [2]*C.char{C.CString(cmp.Or(options.Version, "dev")), C.CString(cmp.Or(options.Hardware, "virtual"))},
		started:  time.Now(),
		listings: map[string]listing{},
		wakes:    make(chan struct{}, 1),
		changed:  make(chan struct{}, 1),
		done:     make(chan struct{}),
	}
	if !options.NoClock {
		a.skew.Store(new(time.Duration))
	}
	a.port.handle = C.uintptr_t(cgo.NewHandle(a))
	C.port_claw_init(a.port, a.names[0], a.names[1], C.uint64_t(options.Board.Pins()))
	C.port_shell_init(a.shell, a.state(), C.size_t(cmp.Or(options.ArenaBytes, usualArenaBytes)))
	a.addExtension(options.Extension)
	if options.Station != nil {
		C.port_shell_add_station(a.shell)
	}
	return a
}

func (a *Agent) shellState() *C.shell_t { return &a.shell.shell }

func (a *Agent) state() *C.claw_t { return &a.port.state.runtime }

// Attach makes the agent a source of a dial, until that reboots. The dial must not be used after Free.
func (a *Agent) Attach(dial *machine.Device) { C.claw_attach(a.state(), (*C.app_t)(dial.App())) }

// Start runs the agent's task.
func (a *Agent) Start() {
	go func() {
		defer close(a.done)
		C.port_claw_run(a.port)
	}()
}

// Changed delivers when the dial should tick.
func (a *Agent) Changed() <-chan struct{} { return a.changed }

// Done is closed when the agent's task has ended, after Stop or because it wants the device restarted.
func (a *Agent) Done() <-chan struct{} { return a.done }

// Stop makes the agent's task end soon, even in the middle of a request.
func (a *Agent) Stop() { C.claw_shut_down(a.state()) }

// Free releases an agent whose task has ended or never began.
func (a *Agent) Free() {
	cgo.Handle(a.port.handle).Delete()
	C.free(unsafe.Pointer(a.port))
	C.free(a.extension)
	C.shell_finish(a.shellState())
	C.free(unsafe.Pointer(a.shell))
	C.free(unsafe.Pointer(a.names[0]))
	C.free(unsafe.Pointer(a.names[1]))
}
