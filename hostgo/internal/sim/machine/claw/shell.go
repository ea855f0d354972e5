package claw

// #include "shell_port.h"
import "C"

import (
	"bufio"
	"compress/flate"
	"errors"
	"io"
	"unsafe"

	_ "agentdial/firmware/components/agent/shell" // An edit to the C sources must rebuild this package.
)

// usualArenaBytes is more than a board has, as a 64-bit Lua needs.
const usualArenaBytes = 256 << 10

// An Extension is C code that another package adds to the shell, so that this one is the same under every build tag.
type Extension struct {
	Commands unsafe.Pointer // to a table of shell_command_t
	Module   unsafe.Pointer // to a claw_module_t, or nil
	Context  []byte         // of which each agent gets a copy
}

func (a *Agent) addExtension(extension Extension) {
	a.extension = C.CBytes(extension.Context)
	C.port_shell_add_extension(a.shell, C.shell_extension_t{(*C.shell_command_t)(extension.Commands), a.extension}, (*C.claw_module_t)(extension.Module))
}

// A Station is a radio that finds no networks by scanning. Its rules are those of shell/port.h.
type Station interface {
	Join(ssid, password string) bool
	StayAway(away bool) bool
}

//export shellJoin
func shellJoin(handle C.uintptr_t, ssid, password *C.char) C.bool {
	return C.bool(agentOf(handle).options.Station.Join(C.GoString(ssid), C.GoString(password)))
}

//export shellStayAway
func shellStayAway(handle C.uintptr_t, away C.bool) C.bool {
	return C.bool(agentOf(handle).options.Station.StayAway(bool(away)))
}

// codecStream is the shell's side of a compression.
type codecStream struct{ codec *C.shell_codec_t }

func (s codecStream) Read(out []byte) (int, error) {
	if size := C.port_codec_read(s.codec, unsafe.Pointer(unsafe.SliceData(out)), C.size_t(len(out))); size > 0 {
		return int(size), nil
	}
	return 0, io.EOF
}

// Write copies, since the compressor's buffers lie beside pointers, which C may not be given.
func (s codecStream) Write(data []byte) (int, error) {
	copied := append([]byte(nil), data...)
	C.port_codec_write(s.codec, unsafe.Pointer(unsafe.SliceData(copied)), C.size_t(len(copied)))
	return len(data), nil
}

//export shellDeflate
func shellDeflate(codec *C.shell_codec_t) C.claw_status_t {
	writer, _ := flate.NewWriter(codecStream{codec}, flate.DefaultCompression) // That level is valid.
	if _, err := io.Copy(writer, codecStream{codec}); errors.Join(err, writer.Close()) != nil {
		return C.CLAW_FAILED
	}
	return C.CLAW_OK
}

//export shellInflate
func shellInflate(codec *C.shell_codec_t) C.claw_status_t {
	input := bufio.NewReader(codecStream{codec})
	if _, err := io.Copy(codecStream{codec}, flate.NewReader(input)); err != nil {
		return C.CLAW_INVALID
	}
	codec.unused = C.size_t(input.Buffered())
	return C.CLAW_OK
}
