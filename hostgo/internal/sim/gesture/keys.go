package gesture

import (
	"strings"

	"agentdial/hostgo/internal/protocol/limits"
)

// Key is a key's code, plus any modifiers. A printable ASCII character is its own code. It mirrors board_key_t.
type Key uint16

// The keys that make no letter.
const (
	KeyBackspace Key = '\b'
	KeyTab       Key = '\t'
	KeyEnter     Key = '\r'
	KeyEscape    Key = 0x1B
	KeyDelete    Key = 0x7F
	KeyUp        Key = 0x80
	KeyDown      Key = 0x81
	KeyLeft      Key = 0x82
	KeyRight     Key = 0x83
)

// The modifiers that the firmware has a use for.
const (
	Ctrl Key = 2 << 8
	Fn   Key = 16 << 8
)

// KeySwitch goes between the dial and the terminal, and resumes paused keys.
const KeySwitch = Fn | KeyTab

// Code returns the key without its modifiers.
func (k Key) Code() uint8 { return uint8(k) }

// Modifiers returns the bits of the key's modifiers.
func (k Key) Modifiers() uint8 { return uint8(k >> 8) }

// Navigates reports whether the key can turn a card's page, or move or press its highlight.
func (k Key) Navigates() bool {
	return k.Code() >= KeyUp.Code() || strings.ContainsRune("\r;.,/", rune(k.Code()))
}

// Press presses and releases keys, one after another.
func Press(keys ...Key) (steps Gesture) {
	for _, key := range keys {
		steps = append(steps, Step{Part: Keyboard, Key: key, Down: true}, Step{Part: Keyboard, Key: key})
	}
	return steps
}

// Type presses the key of each ASCII character.
func Type(text string) (steps Gesture) {
	for _, letter := range []byte(text) {
		steps = append(steps, Press(Key(letter))...)
	}
	return steps
}

// A clicks the button that presses, on a board with two buttons.
func A() Gesture { return click(LeftPusher) }

// B clicks the button that moves on.
func B() Gesture { return click(RightPusher) }

// HoldB is Back on a board with two buttons.
func HoldB() Gesture {
	return Gesture{{Part: RightPusher, Down: true}, {Part: RightPusher, After: limits.ChordBack + margin}}
}
