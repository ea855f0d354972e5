// Package kilo connects Kilo to the dial. It is built on OpenCode, and takes the same plugin.
package kilo

import "agentdial/hostgo/internal/harness/opencode"

// Harness is Kilo.
var Harness = opencode.Named("kilo", "Kilo")
