package scene

import (
	"fmt"
	"slices"
)

// Board names a kind of dial. The zero value is the Stopwatch.
type Board string

// The boards.
const (
	Stopwatch Board = "stopwatch"
	Cardputer Board = "cardputer"
	StickS3   Board = "sticks3"
)

// ParseBoard returns the board of a name.
func ParseBoard(name string) (Board, error) {
	if !slices.Contains([]Board{Stopwatch, Cardputer, StickS3}, Board(name)) {
		return "", fmt.Errorf("there is no board %q; choose %s, %s or %s", name, Stopwatch, Cardputer, StickS3)
	}
	return Board(name), nil
}

// Compact reports whether the board has the compact panel, and so no touch.
func (b Board) Compact() bool { return b == Cardputer || b == StickS3 }
