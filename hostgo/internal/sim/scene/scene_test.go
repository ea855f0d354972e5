package scene

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestControlsAreCutToTheClip(t *testing.T) {
	s := Scene{Clip: Rect{0, 100, 400, 200}, Nodes: []Node{
		{Rect: Rect{10, 0, 50, 50}, Tap: "Close"},
		{Rect: Rect{10, 40, 50, 60}, Tap: "Scrolled away", Clipped: true},
		{Rect: Rect{10, 280, 50, 60}, Tap: "Row", Clipped: true},
		{Rect: Rect{10, 150, 50, 60}},
	}}
	require.Equal(t, []string{"Close", "Row"}, s.Labels())
	row, _ := s.Control("Row")
	require.Equal(t, Rect{10, 280, 50, 20}, row.Rect)
}

func TestShowsReadsAcrossLines(t *testing.T) {
	s := Scene{Nodes: []Node{{Kind: Text, Text: "npm run"}, {Kind: Box, Tap: "Allow"}, {Kind: Text, Text: "build"}}}
	require.True(t, s.Shows("run build"))
	require.False(t, s.Shows("Allow"))
}
