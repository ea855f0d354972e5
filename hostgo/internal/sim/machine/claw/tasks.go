package claw

// #include "port.h"
import "C"

import (
	"math/rand/v2"
	"runtime/cgo"
	"time"
	"unsafe"
)

func agentOf(handle C.uintptr_t) *Agent { return cgo.Handle(handle).Value().(*Agent) }

func bytesAt(bytes unsafe.Pointer, size C.size_t) []byte { return unsafe.Slice((*byte)(bytes), size) }

// putText fills a C array with as much of a text as fits.
func putText(array []C.char, text string) {
	out := bytesAt(unsafe.Pointer(&array[0]), C.size_t(len(array)))
	out[copy(out[:len(out)-1], text)] = 0
}

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

//export clawWait
func clawWait(handle C.uintptr_t, ms C.uint32_t) {
	select {
	case <-agentOf(handle).wakes:
	case <-time.After(time.Duration(ms) * time.Millisecond):
	}
}

//export clawWake
func clawWake(handle C.uintptr_t) { signal(agentOf(handle).wakes) }

//export clawWakeDial
func clawWakeDial(handle C.uintptr_t) { signal(agentOf(handle).changed) }

//export clawLock
func clawLock(handle C.uintptr_t) { agentOf(handle).shared.Lock() }

//export clawUnlock
func clawUnlock(handle C.uintptr_t) { agentOf(handle).shared.Unlock() }

//export clawMillis
func clawMillis(handle C.uintptr_t) C.uint32_t {
	return C.uint32_t(time.Since(agentOf(handle).started).Milliseconds())
}

//export clawUTC
func clawUTC(handle C.uintptr_t) C.int64_t {
	if skew := agentOf(handle).skew.Load(); skew != nil {
		return C.int64_t(time.Now().Add(*skew).Unix())
	}
	return 0
}

//export clawOfferUTC
func clawOfferUTC(handle C.uintptr_t, utc C.int64_t) {
	if a := agentOf(handle); a.options.NoClock {
		a.skew.Store(new(time.Until(time.Unix(int64(utc), 0))))
	}
}

// The runtime seeds this generator, ChaCha8, from the system.
//
//export clawRandom
func clawRandom(C.uintptr_t) C.uint32_t { return C.uint32_t(rand.Uint32()) }

//export clawRestart
func clawRestart(handle C.uintptr_t) { agentOf(handle).Stop() }

// The network is up, unless the transport has a method Online that says otherwise.
//
//export clawHealth
func clawHealth(handle C.uintptr_t, health *C.claw_health_t) {
	a := agentOf(handle)
	used, size := a.options.Files.Usage()
	network, canFail := a.options.HTTP.(interface{ Online() bool })
	*health = C.claw_health_t{
		storage_used: C.uint32_t(used),
		storage_size: C.uint32_t(size),
		uptime_s:     C.uint32_t(time.Since(a.started) / time.Second),
		online:       C.bool(!canFail || network.Online()),
	}
}
