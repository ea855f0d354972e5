package portable

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// keycaps are the Cardputer's rows, each key as its plain and shifted character, or as its name.
var keycaps = [4][]string{
	strings.Fields("`~ 1! 2@ 3# 4$ 5% 6^ 7& 8* 9( 0) -_ =+ Backspace"),
	strings.Fields(`Tab qQ wW eE rR tT yY uU iI oO pP [{ ]} \|`),
	strings.Fields(`Func Shift aA sS dD fF gG hH jJ kK lL ;: '" Enter`),
	strings.Fields("Ctrl Opt Alt zZ xX cC vV bB nN mM ,< .> /? Space"),
}

var (
	namedKeys = map[string]string{"Backspace": "\b\b", "Tab": "\t\t", "Enter": "\r\r", "Space": "  "}
	modifiers = map[string]int{"Shift": 1, "Ctrl": 2, "Alt": 4, "Opt": 8, "Func": 16}
	fnLayer   = map[string]byte{"`~": 0x1B, "Backspace": 0x7F, ";:": 0x80, ".>": 0x81, ",<": 0x82, "/?": 0x83}
)

func place(keycap string) (row, column int) {
	row = slices.IndexFunc(keycaps[:], func(row []string) bool { return slices.Contains(row, keycap) })
	return row, slices.Index(keycaps[row], keycap)
}

// matrixBit is the key's bit in a scan, which has a byte for each line of the decoder.
func matrixBit(keycap string) int64 {
	row, column := place(keycap)
	line := 3 - row + 4*(1-column%2)
	return 1 << (8*line + column/2)
}

// keypadEvent is what the TCA8418 queues for a key.
func keypadEvent(keycap string, down bool) byte {
	row, column := place(keycap)
	event := byte(10*(column/2) + row + 4*(column%2) + 1)
	if down {
		event |= 0x80
	}
	return event
}

func keyEvent(direction string, code byte, modifiers int) string {
	return fmt.Sprint(direction, " ", code, " ", modifiers)
}

// keypad is a Cardputer ADV's bus.
type keypad struct {
	*i2cBus
	queue []byte
}

func newKeypad(t *testing.T) *keypad {
	k := &keypad{i2cBus: newBus(t)}
	k.restart()
	return k
}

func (k *keypad) replace() {
	c := newChip(nil)
	c.read = func(reg byte) {
		c.registers[0x03], c.registers[0x04] = 0x30|byte(len(k.queue)), 0 // The high bits are about the key lock.
		if reg == 0x04 && len(k.queue) > 0 {
			c.registers[reg], k.queue = k.queue[0], k.queue[1:]
		}
	}
	k.chips, k.queue = map[byte]*chip{keypadChip: c}, nil
}

func (k *keypad) restart() {
	k.replace()
	k.do("keypad_start")
	k.do("keypad_read")
}

// drain queues events and polls until well after they have been read.
func (k *keypad) drain(events ...byte) (printed []string) {
	k.queue = append(k.queue, events...)
	for range len(k.queue) + 3 {
		printed = append(printed, k.do("keypad_read")...)
	}
	return printed
}

// bothKeyboards runs a test on the matrix and on the TCA8418. change moves one key and returns the events.
func bothKeyboards(t *testing.T, test func(t *testing.T, change func(keycap string, down bool) string)) {
	t.Parallel()
	t.Run("matrix", func(t *testing.T) {
		b, keys := newBus(t), int64(0)
		test(t, func(keycap string, _ bool) string {
			keys ^= matrixBit(keycap)
			require.Empty(t, b.do("scan", keys), "one scan may be a bounce")
			return b.line("scan", keys) + b.line("scan", keys)
		})
	})
	t.Run("adv", func(t *testing.T) {
		k := newKeypad(t)
		test(t, func(keycap string, down bool) string { return strings.Join(k.drain(keypadEvent(keycap, down)), "") })
	})
}

// wantKey returns the code and the modifiers that a key gives under one modifier.
func wantKey(keycap, modifier string) (byte, int) {
	characters := keycap
	if named, ok := namedKeys[keycap]; ok {
		characters = named
	}
	if code, ok := fnLayer[keycap]; ok && modifier == "Func" {
		return code, 0
	}
	if modifier == "Shift" {
		return characters[1], modifiers[modifier]
	}
	return characters[0], modifiers[modifier]
}

func TestEveryKeyUnderEveryModifier(t *testing.T) {
	bothKeyboards(t, func(t *testing.T, change func(string, bool) string) {
		for _, keycap := range slices.Concat(keycaps[:]...) {
			if modifiers[keycap] != 0 {
				continue
			}
			code, _ := wantKey(keycap, "")
			require.Equal(t, keyEvent("down", code, 0), change(keycap, true), keycap)
			require.Equal(t, keyEvent("up", code, 0), change(keycap, false), keycap)
			for modifier := range modifiers {
				code, bits := wantKey(keycap, modifier)
				require.Empty(t, change(modifier, true))
				require.Equal(t, keyEvent("down", code, bits), change(keycap, true), "%s %s", modifier, keycap)
				require.Empty(t, change(modifier, false))
				require.Equal(t, keyEvent("up", code, bits), change(keycap, false), "%s %s", modifier, keycap)
			}
		}
	})
}

func TestMatrixIgnoresBouncesAndLosesNoKeyOfAChord(t *testing.T) {
	t.Parallel()
	b := newBus(t)
	for range 3 {
		require.Empty(t, b.do("scan", matrixBit("Enter")))
		require.Empty(t, b.do("scan", 0))
	}
	var events []string
	for range 5 {
		events = append(events, b.do("scan", matrixBit("qQ")|matrixBit("Shift")|matrixBit("zZ"))...)
	}
	require.Equal(t, []string{keyEvent("down", 'Q', 1), keyEvent("down", 'Z', 1)}, events)
}

func TestKeypadStartsAndDropsWhatWasTypedBefore(t *testing.T) {
	t.Parallel()
	k := newKeypad(t)
	k.queue = slices.Repeat([]byte{keypadEvent("Enter", true), keypadEvent("Enter", false)}, 5)
	k.do("keypad_start")
	k.requireTrace("34 1D=7F, 34 1E=FF, 34 1F=00, 34 01=01")
	require.Empty(t, k.drain())

	k.queue = []byte{0x81}
	require.Equal(t, keyEvent("down", '`', 0), k.line("keypad_read"))
	k.requireTrace("34 03?1, 34 04?1, 34 02=01")
	require.Empty(t, k.drain(0x80, 0x89, 0xC7, 0xFF, keypadEvent("Enter", false)), "no such key, or not held")

	k.requireRetries(k.replace, "keypad_start", "keypad_report")
	k.eachFailure(3, k.replace, "keypad_start", func(f failure, _ []string) {
		require.NotEmpty(t, k.do("keypad_report"), "%+v", f)
		k.drain()
		require.Empty(t, k.do("keypad_report"), "%+v", f)
	})
}

func TestNoKeySticksWhenTheKeypadLosesAnEvent(t *testing.T) {
	t.Parallel()
	k := newKeypad(t)
	releaseShift := func() {
		k.restart()
		k.drain(keypadEvent("Shift", true))
		k.queue = []byte{keypadEvent("Shift", false)}
	}
	for _, count := range []int{1, 3} {
		k.eachFailure(count, releaseShift, "keypad_read", func(f failure, printed []string) {
			lost := f.first == 1 || f.first == 0 && count == 3
			require.Equal(t, lost, slices.Contains(printed, "lost"), "%+v", f)
			require.Empty(t, k.drain())
			require.Equal(t, []string{keyEvent("down", 'a', 0)}, k.drain(keypadEvent("aA", true)), "%+v", f)
		})
	}

	releaseShift()
	k.queue = slices.Repeat([]byte{keypadEvent("Enter", true), keypadEvent("Enter", false)}, 5)
	require.Equal(t, []string{"lost"}, k.drain(), "a full queue")
	require.Equal(t, []string{keyEvent("down", 'a', 0)}, k.drain(keypadEvent("aA", true)))
}
