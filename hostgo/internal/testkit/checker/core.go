package checker

/*
#cgo CFLAGS: -std=c11 -Wall -Wextra -Wno-unused-parameter
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/base/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/dial/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/scene/include
#cgo CPPFLAGS: -I${SRCDIR}/../../../../firmware/components/core/app/include

#include "core.h"
*/
import "C"

import (
	"runtime"

	"agentdial/hostgo/internal/testkit/reference"
)

// core is a [Core] for one list of actions.
type core struct {
	firmware *Firmware
	actions  []C.core_action_t
	raw      []C.core_outline_t
	screens  [C.DIAL_SETTINGS + 1]reference.Screen
	messages [C.EFFECT_VOICE_ABORT + 1]string
}

// Core implements [Opener].
func (f *Firmware) Core(actions []reference.Action) Core {
	c := &core{firmware: f, raw: make([]C.core_outline_t, len(actions))}
	for _, action := range actions {
		next := C.core_action_t{stop: C.bool(action.Stop), prompt: C.bool(action.Prompt), quiet: C.bool(action.Quiet)}
		spell(next._type[:], action.Type)
		spell(next.id[:], action.ID)
		c.actions = append(c.actions, next)
	}
	for i := range c.screens {
		c.screens[i] = reference.Screen(C.GoString(C.core_screen_name(C.uint8_t(i))))
	}
	for i := range c.messages {
		c.messages[i] = C.GoString(C.core_message_name(C.uint8_t(i)))
	}
	return c
}

func spell(into []C.char, text string) {
	for i := range len(text) {
		into[i] = C.char(text[i])
	}
}

func (c *core) app() *C.app_t { return (*C.app_t)(c.firmware.device.App()) }

func (c *core) Reset() {
	defer runtime.KeepAlive(c)
	C.core_reset(c.app())
}

func (c *core) Perform(action int) {
	defer runtime.KeepAlive(c)
	C.core_perform(c.app(), &c.actions[action])
}

func (c *core) Try(outlines []reference.Outline) {
	defer runtime.KeepAlive(c)
	C.core_try(c.app(), &c.actions[0], C.size_t(len(c.actions)), &c.raw[0])
	for i := range c.raw {
		outlines[i] = c.outline(&c.raw[i])
	}
}

// outline returns the zero value, which no reference gives, for a state that an outline cannot express.
func (c *core) outline(raw *C.core_outline_t) reference.Outline {
	if max(raw.count, raw.sent_count) > reference.OutlineSessions {
		return reference.Outline{}
	}
	o := reference.Outline{
		Screen: c.screens[raw.screen], Connected: bool(raw.connected), Awake: bool(raw.awake),
		Voice: uint8(raw.voice), Routed: bool(raw.routed), Sound: bool(raw.sound), Toast: bool(raw.toast),
	}
	for i, s := range raw.sessions[:raw.count] {
		if s.asking != s.question_row {
			return reference.Outline{}
		}
		o.Sessions[i] = reference.Sketch{
			ID: byte(s.id), Caps: uint8(s.caps), Row: uint8(s.row), Working: bool(s.working), Asking: bool(s.asking),
			Focused: bool(s.focused), Targeted: bool(s.targeted),
		}
	}
	for i, m := range raw.sent[:raw.sent_count] {
		o.Sent[i] = reference.Sent{T: c.messages[m.kind], ID: byte(m.id)}
	}
	return o
}
