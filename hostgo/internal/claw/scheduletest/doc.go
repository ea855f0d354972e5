// Package scheduletest tests the resident agent's clock and scheduler, through the real firmware.
package scheduletest
