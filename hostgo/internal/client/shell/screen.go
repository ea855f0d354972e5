package shell

import (
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const longestSequence = 40

// These are compiled on first use, since every hook call pays for a package's start-up.
var (
	// harmless matches the sequences that move the cursor, erase, colour, or switch the cursor or the screen.
	harmless   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b\[([0-9;]*[A-HJKm]|\?(25|1049)[hl])`) })
	unfinished = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b(\[[0-9;?]*)?$`) })
)

// Screen passes a dial's output on to a real terminal. A file on the dial may have been written by a model or a
// server, so whatever could do more than draw, such as set the clipboard or make the terminal type, is shown as text.
type Screen struct {
	Terminal io.Writer
	held     []byte
	switched bool // to the second screen
}

func (s *Screen) Write(output []byte) (int, error) {
	var shown []byte
	rest := append(s.held, output...) //nolint:gocritic // What is left of it is held again.
	for len(rest) > 0 && utf8.FullRune(rest) {
		r, size := utf8.DecodeRune(rest)
		if r == '\x1b' && len(rest) < longestSequence && unfinished().Match(rest) {
			break
		}
		if sequence := s.sequenceAt(rest); sequence != nil {
			shown, size = append(shown, sequence...), len(sequence)
		} else if unicode.IsControl(r) && !strings.ContainsRune("\a\b\t\n\r", r) {
			shown = append(shown, '?')
		} else {
			shown = utf8.AppendRune(shown, r)
		}
		rest = rest[size:]
	}
	s.held = rest
	_, err := s.Terminal.Write(shown)
	return len(output), err
}

func (s *Screen) sequenceAt(text []byte) []byte {
	if text[0] != '\x1b' {
		return nil
	}
	sequence := harmless().Find(text[:min(len(text), longestSequence)])
	if mode, is := strings.CutPrefix(string(sequence), "\x1b[?1049"); is {
		s.switched = mode == "h"
	}
	return sequence
}

// Restore undoes what a command that was cut off may have left: a colour, a hidden cursor or the second screen.
func (s *Screen) Restore() {
	undo := "\x1b[m\x1b[?25h"
	if s.switched {
		undo += "\x1b[?1049l"
	}
	_, _ = io.WriteString(s.Terminal, undo) // A terminal that has gone needs none of it.
}
