// Package soak runs the real hub and firmware under load and faults. A simulated person answers what the glass shows,
// and a ledger that knows nothing of the hub compares that with what the askers get.
// docs/contributing/soak.md has the method.
package soak
