//go:build lua

package interpreter

/*
#include "script.h"

static uint32_t colour;

static bool set_led(uint8_t red, uint8_t green, uint8_t blue) {
	colour = (uint32_t)red << 16 | (uint32_t)green << 8 | blue;
	return true;
}

static void fit_led(script_t *script) { script->set_led = set_led; }
static uint32_t led_colour(void) { return colour; }
*/
import "C"

import (
	"unsafe"

	"agentdial/hostgo/internal/sim/machine/claw"
)

// ExtensionWithLED returns Lua for a device with a simulated LED, of which a process has one, and a way to read it as 0xRRGGBB.
func ExtensionWithLED() (extension claw.Extension, colour func() int) {
	extension = Extension()
	C.fit_led((*C.script_t)(unsafe.Pointer(unsafe.SliceData(extension.Context))))
	return extension, func() int { return int(C.led_colour()) }
}
