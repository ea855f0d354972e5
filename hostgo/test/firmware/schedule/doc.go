// Package schedule tests the resident agent's clock and scheduler, through the real firmware.
package schedule
