// Package claw tests the resident agent's C: turns, tools, settings, storage and its tile.
package claw
