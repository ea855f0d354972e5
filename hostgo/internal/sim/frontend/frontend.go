// Package frontend is what a page needs of a virtual dial. It has no C, so the page's server builds without cgo.
package frontend

import (
	"time"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
)

// Dial is a running dial. sim.Dial implements it, and documents each method.
type Dial interface {
	Watch() (State, <-chan struct{})
	Hand() Hand
	Play(gesture.Gesture, Seen)
	Type(gesture.Key, Seen)
	Hear(samples []int16)
	Deafen()
}

// Hand is one source of presses, such as one page.
type Hand interface {
	Press(gesture.Step, Seen)
	Continue(gesture.Step)
	Release()
}

// State is all that a person can see and hear of a Dial.
type State struct {
	Scene scene.Scene
	Signs
}

// Signs is the part of a State that is not drawn.
type Signs struct {
	Status
	Light       int  // brightness in percent; 0 while asleep
	Beeps       int  // since the Dial started
	Tone        int  // in Hz; 0 in silence
	Left, Right bool // which pushers are down
	Hearing     bool // A recording wants sound from Hear.
	// Look changes whenever the same input would come to mean something else.
	Look uint64
}

// Status is what a port may want to know besides the scene.
type Status struct {
	Connected bool
	// The counts include the sessions for which the dial has no room.
	Sessions  int
	Asking    int // sessions that wait for the person, on the dial or at their terminal
	Requests  int // what those wait for
	Failed    int
	Questions int // sessions whose answer ended in one
	Done      int // sessions whose recap waits in the inbox
	Working   int
	Typing    bool // Keys make text, or are paused because a card came while they did.

	// View changes whenever input that has already begun must stop counting.
	View uint32
	// GuardBegan is when the guard of the card on screen last started.
	GuardBegan uint32
}

// Seen is what a person had before their eyes when they acted. A board's panel shows each scene at once, but a page
// may lag or be hidden, so the firmware's own guard is not enough.
type Seen struct {
	Look uint64        // of the State that they saw
	For  time.Duration // how long they had been able to see a State with that GuardBegan
}
