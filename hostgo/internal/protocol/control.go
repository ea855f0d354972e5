package protocol

import (
	"time"
)

// The vocabularies of the control socket, on which a connection carries one request and its reply.
var (
	FromControl = Vocabulary{
		StatusGet{}, Attach{}, Monitor{}, Toast{}, BoardPair{}, BoardForget{}, PortsRescan{}, Quit{},
		Share{}, Tunnel{}, ClawJob{}, ShellAttach{}, ShellIn{}, WiFi{}, DeskAttach{}, DeskDo{},
	}
	ToControl = Vocabulary{OK{}, Status{}, Traffic{}, Error{}, ClawOut{}, ShellOut{}, DeskUpdate{}, DeskTurn{}, DeskRequest{}, DeskDone{}}
)

// StatusGet asks for a Status.
type StatusGet struct{}

// Attach turns the connection, after the OK, into a device link with the client as the dial.
type Attach struct{}

// Monitor asks for Traffic, after the OK, for as long as the connection lasts.
type Monitor struct{}

// BoardPair pairs the board on USB with this computer.
type BoardPair struct{}

// BoardForget revokes this computer on the board on USB.
type BoardForget struct{}

// PortsRescan makes the hub read the pause file and look for boards now. During a pause, the OK means that the
// ports are closed.
type PortsRescan struct{}

// Share makes the hub look at the shares' folders now. The reply says whether this one, if it exists, has its socket.
type Share struct {
	Name string `json:"name"`
}

// Tunnel asks for an SSH host's adapter socket, which stays, after the OK, for as long as the connection lasts.
type Tunnel struct {
	Key  string `json:"key"`  // It names the socket, and scopes the sessions.
	Host string `json:"host"` // It starts their names.
}

// Quit stops the hub.
type Quit struct{}

// OK says that a request was carried out.
type OK struct{}

// Traffic is one message that passed through the hub, without its secrets.
type Traffic struct {
	From string `json:"from"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// Status is a snapshot of the hub.
type Status struct {
	PID       int              `json:"pid"`
	Hub       Build            `json:"hub,omitzero"`
	Dials     []DialStatus     `json:"dials"`
	Sessions  []SessionStatus  `json:"sessions"`
	Questions []QuestionStatus `json:"questions"`
	// Desks names the open desk pages, and "notifications" while a phone is subscribed. Each counts as a dial.
	Desks []string `json:"desks,omitempty"`
	// Ports lists the serial ports that carry no dial, and why.
	Ports       []PortStatus `json:"ports,omitempty"`
	PausedUntil time.Time    `json:"pausedUntil,omitzero"`
	// Transcriber is the program that AGENT_DIAL_STT names in the hub's environment, if any.
	Transcriber string `json:"transcriber,omitempty"`
	// Refused counts the lines and frames that were bad input.
	Refused int `json:"refused"`
}

// NoStatus returns a Status of nothing, whose lists encode as [] and not as null.
func NoStatus() Status {
	return Status{Dials: []DialStatus{}, Sessions: []SessionStatus{}, Questions: []QuestionStatus{}}
}

// The links that a dial can be on.
const (
	LinkUSB   = "usb"
	LinkLocal = "local"
	LinkWiFi  = "wifi"
)

// DialStatus describes an attached dial.
type DialStatus struct {
	Link     string `json:"link"`
	Port     string `json:"port,omitempty"` // the serial port, or the address on Wi-Fi
	Hardware string `json:"hw"`
	Firmware string `json:"fw"`
	MAC      string `json:"mac"`
	Paired   bool   `json:"paired"` // with this computer
	Corrupt  int    `json:"corrupt"`
	// Network is set for a board on USB that has a radio.
	Network NetworkStatus `json:"network,omitzero"`
}

// PortStatus describes a serial port that the hub is not using.
type PortStatus struct {
	Port    string `json:"port"`
	Problem string `json:"problem"`
}

// SessionStatus describes a session.
type SessionStatus struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Harness string `json:"harness"`
	Host    string `json:"host,omitempty"` // the SSH host or share, if it is not on this computer
	Folder  string `json:"folder,omitempty"`
	PID     int    `json:"pid,omitempty"`
	Details
	Caps     []string `json:"caps"`
	State    string   `json:"state"` // idle, working or asking
	Activity string   `json:"activity"`
	Recap    string   `json:"recap"`
	Outcome  Outcome  `json:"outcome,omitempty"` // how its last turn ended, unless another has started
	// Waiting names the oldest request that waits at its terminal.
	Waiting string `json:"waiting,omitempty"`
	Shown   bool   `json:"shown"` // It is among those that fit on a dial.
}

// QuestionStatus describes an open request.
type QuestionStatus struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"` // the asker's own
	Kind      Kind   `json:"kind"`
	Text      string `json:"text"` // redacted
}

// Toast shows a line of text. It is also a request of the control socket.
type Toast struct {
	Text string `json:"text"`
}

// Kind says what a card offers.
type Kind string

// The kinds.
const (
	KindApprove  Kind = "approve"  // Allow, Deny, At terminal, and perhaps Always
	KindAsk      Kind = "ask"      // the options and At terminal
	KindOversize Kind = "oversize" // Deny and At terminal
	KindTerminal Kind = "terminal" // At terminal
)

// Build identifies a hub's binary, as version.Build does.
type Build struct {
	Release   string `json:"release"`
	Committed string `json:"committed,omitempty"`
}
