// Package screen tests the shell on the device's own glass: the terminal, its emulator and pictures.
package screen
