package machine

// #include <stdbool.h>
// #include <stdint.h>
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

//export flashLoad
func flashLoad(flash C.uintptr_t, key *C.char, value unsafe.Pointer, capacity C.size_t) C.size_t {
	stored := cgo.Handle(flash).Value().(Flash).Load(C.GoString(key))
	if len(stored) > int(capacity) {
		return 0
	}
	return C.size_t(copy(unsafe.Slice((*byte)(value), capacity), stored))
}

//export flashSave
func flashSave(flash C.uintptr_t, key *C.char, value unsafe.Pointer, size C.size_t) C.bool {
	return cgo.Handle(flash).Value().(Flash).Save(C.GoString(key), C.GoBytes(value, C.int(size))) == nil
}
