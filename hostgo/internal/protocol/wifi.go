package protocol

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"agentdial/hostgo/internal/protocol/limits"
)

// WiFi gives a board the network to join, or with no SSID makes it forget its own. It is also a request of the
// control socket.
type WiFi struct {
	SSID string `json:"ssid"`
	Pass string `json:"pass"`
	N    uint32 `json:"n,omitempty"` // The hub sets it, and the board's reports repeat it.
}

// WiFiState is what a board with a radio reports over USB.
type WiFiState struct {
	N     uint32       `json:"n"`
	State NetworkState `json:"state"`
	SSID  string       `json:"ssid"`
	IP    string       `json:"ip"`
	Port  int          `json:"port"`
	Cert  string       `json:"cert"` // PEM
}

// Type implements Message.
func (WiFi) Type() string { return "wifi" }

// Type implements Message.
func (WiFiState) Type() string { return "wifi.state" }

// NetworkState says how joining a network went.
type NetworkState string

// The states.
const (
	NetworkUnset   NetworkState = "unset"
	NetworkJoining NetworkState = "joining"
	NetworkJoined  NetworkState = "joined"
	NetworkAbsent  NetworkState = "absent"  // It was not found.
	NetworkRefused NetworkState = "refused" // It would not take the password.
	NetworkUnsaved NetworkState = "unsaved" // The board could not store it.
	NetworkLeft    NetworkState = "left"    // The person has disconnected it in the board's shell.
	NetworkFailed  NetworkState = "failed"  // The radio did not start.
	NetworkSent    NetworkState = "sent"    // The hub's own: the board has yet to confirm a WiFi.
)

// NetworkStatus describes the radio of a board on USB.
type NetworkStatus struct {
	State NetworkState `json:"state"`
	SSID  string       `json:"ssid"`
	IP    string       `json:"ip"`
}

// shortestPass is WPA's.
const shortestPass = 8

// Check returns why no board could join with these, without quoting the password.
func (w WiFi) Check() error {
	isText := func(s string) bool { return utf8.ValidString(s) && !strings.ContainsAny(s, "\x00\r\n") }
	isKey := strings.Trim(w.Pass, "0123456789abcdefABCDEF") == ""
	switch size := len(w.Pass); {
	case len(w.SSID) > limits.SsidBytes || !isText(w.SSID):
		return fmt.Errorf("a network's name is one line of at most %d bytes", limits.SsidBytes)
	case !isText(w.Pass):
		return errors.New("a password is one line of UTF-8 text")
	case size > 0 && size < shortestPass, size > limits.WifiPassBytes, size == limits.WifiPassBytes && !isKey:
		return fmt.Errorf("a Wi-Fi password has %d to %d characters, or is %d hexadecimal digits",
			shortestPass, limits.WifiPassBytes-1, limits.WifiPassBytes)
	}
	return nil
}

// NoRadio is the message for a board that cannot join any network.
const NoRadio = "this dial's firmware has no radio; update it with 'agent-dial flash IMAGE'"
