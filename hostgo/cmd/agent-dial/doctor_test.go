package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
)

func TestDoctorNamesLocalNetworkOnlyOnMacOS(t *testing.T) {
	refused := protocol.PortStatus{Port: "Wi-Fi", Problem: "dial tcp 192.0.2.1:443: connect: no route to host"}
	assert.Contains(t, localNetworkHint("darwin", refused), "Privacy & Security > Local Network")
	assert.Empty(t, localNetworkHint("linux", refused))
	assert.Empty(t, localNetworkHint("darwin", protocol.PortStatus{Port: "Wi-Fi", Problem: "it does not have the pinned certificate"}))
}
