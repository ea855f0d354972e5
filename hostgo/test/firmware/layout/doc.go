// Package layout tests the firmware's scene component, through the linked firmware: that everything is on the
// screen, that a card hides nothing, and that no text overflows the scene.
package layout
