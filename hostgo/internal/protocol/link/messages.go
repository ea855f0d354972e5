// Package link holds the messages of the device link, with the encoding of cards, the digest and the sizes of a dial's
// text.
package link

import (
	"fmt"
	"strings"

	"agentdial/hostgo/internal/protocol"
)

// Product is what a hub and a dial call themselves in their greetings.
const Product = "agent-dial"

// The vocabularies of the device link, without the diagnostics, which a hub never sends.
var (
	ToDial = protocol.Vocabulary{
		Welcome{}, Ping{}, Sync{}, AgentsBegin{}, Agent{}, AgentState{}, AgentsEnd{}, AgentGone{}, Focus{},
		protocol.TurnStarted{}, protocol.TurnDone{}, protocol.TurnError{}, protocol.Summary{}, Header{}, protocol.QuestionClose{}, CardPart{},
		Waiting{}, Overview{}, TextPart{},
		NotifReplace{}, NotifSeen{}, VoiceTranscript{}, VoiceError{}, protocol.Toast{}, Pair{}, Forget{},
		ClawRequest{}, ClawStop{}, protocol.ShellIn{}, protocol.WiFi{},
	}
	FromDial = protocol.Vocabulary{
		Greeting{}, Pong{}, Synced{}, AgentsList{}, Focus{}, AgentOpen{}, CardGet{}, CardTouch{}, Choice{},
		protocol.TurnSend{}, protocol.TurnStop{}, VoiceBegin{}, VoiceEnd{}, VoiceAbort{}, VoiceSend{}, TerminalShow{},
		protocol.ClawOut{}, ClawCard{}, TextGet{}, protocol.ShellOut{}, protocol.WiFiState{},
	}
)

// Welcome opens the link.
type Welcome struct {
	Proto int    `json:"proto"`
	App   string `json:"app"`
	Host  Host   `json:"host"`
	Time  int64  `json:"time,omitempty"` // seconds since 1970
	Zone  string `json:"zone,omitempty"` // as ZoneRule gives it
	// Owner is the same on both links of one computer to its paired dial.
	Owner string `json:"owner,omitempty"`
}

// Host describes the hub's computer.
type Host struct {
	Name string `json:"name"`
}

// Ping asks for a Pong.
type Ping struct {
	Digest uint32 `json:"digest"`
}

// Pong carries the digest of what the dial holds.
type Pong struct {
	Digest   uint32 `json:"digest"`
	Reserved int    `json:"reserved,omitempty"` // places that the dial keeps for other sources of sessions
	// Revs covers what the digest leaves out: it is the Overview's Rev plus each session's Revs. Firmware 0.1 has none.
	Revs *uint32 `json:"revs,omitempty"`
	// Done is the sum of RowDigest over the done rows.
	Done uint32 `json:"done"`
	// Seen and Stops repeat what the person did, until the hub confirms it.
	Seen  []string `json:"seen,omitempty"`
	Stops []Stop   `json:"stops,omitempty"`
}

// Stop is a turn that the person stopped.
type Stop struct {
	ID  string `json:"id"`
	Age uint32 `json:"age"` // milliseconds
}

// Sync asks for a Synced, which shows that the dial has read all that came before.
type Sync struct {
	N uint32 `json:"n"`
}

// Synced answers a Sync.
type Synced struct {
	N uint32 `json:"n"`
}

// AgentsBegin starts a roster.
type AgentsBegin struct{}

// AgentsEnd ends a roster.
type AgentsEnd struct {
	Total int `json:"total"`
}

// AgentsList asks for a snapshot.
type AgentsList struct{}

// Agent is a session, new or changed.
type Agent struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Harness string   `json:"harness"`
	Caps    []string `json:"caps,omitzero"`
	// Before is the session in front of which a new one goes. Without it a new one goes last.
	Before string `json:"before,omitempty"`
	Details
	// Rev stands for the Details in a Pong. A dial only repeats it, so it need not know every detail.
	Rev uint32 `json:"rev,omitempty"`
}

// AgentState sets a session's turn silently.
type AgentState struct {
	ID      string `json:"id"`
	Working bool   `json:"working"`
	Elapsed int64  `json:"elapsed"` // milliseconds
	Text    string `json:"text"`
	Recap   string `json:"recap"`
	// Asking is true with an open Header or Waiting. False closes either.
	Asking bool `json:"asking"`
	// Outcome is how an idle session's last turn ended, or OutcomeStopping.
	Outcome protocol.Outcome `json:"outcome,omitempty"`
}

// OutcomeStopping is a turn that the person has stopped, and whose harness has yet to end it.
const OutcomeStopping protocol.Outcome = "stopping"

// Waiting says that a session is blocked on the person at its terminal. It takes the place of the session's Header,
// and a Header takes its place. A QuestionClose with no RequestID ends it.
type Waiting struct {
	ID   string `json:"id"`
	Text string `json:"text"`           // what for, cut to Preview
	Age  int64  `json:"age,omitempty"`  // milliseconds
	More int    `json:"more,omitempty"` // how many other things it waits for
	// Quiet leaves out the beep and the waking, for a request that the person has just handed back.
	Quiet bool `json:"quiet,omitempty"`
}

// TerminalShow asks the hub to bring up a session's terminal. The hub says in a toast what came of it.
type TerminalShow struct {
	ID string `json:"id"`
}

// AgentGone takes a session off the dial.
type AgentGone struct {
	ID string `json:"id"`
}

// Focus moves a dial's focus, or reports that the person did.
type Focus struct {
	ID string `json:"id"`
}

// AgentOpen reports that a request or a inbox row brought a session up.
type AgentOpen struct {
	ID     string `json:"id"`
	Reason string `json:"reason,omitempty"`
}

// Header is the device link's "question": it describes a session's oldest open request.
type Header struct {
	ID        string        `json:"id"`
	RequestID string        `json:"requestId"`
	Kind      protocol.Kind `json:"kind"`
	Text      string        `json:"text"`
	Size      int           `json:"size"`
	CRC       uint32        `json:"crc"`
	More      int           `json:"more"`
	Age       int64         `json:"age,omitempty"` // milliseconds
}

// CardGet asks for one CardPart.
type CardGet struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"`
	Offset    int    `json:"offset"`
}

// CardPart carries a card's bytes from Offset.
type CardPart struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"`
	Offset    int    `json:"offset"`
	Text      string `json:"text"`
}

// CardTouch reports that the person is handling a card.
type CardTouch struct {
	ID        string `json:"id"`
	RequestID string `json:"requestId"`
}

// Choice is the device link's "answer": what the person did with a card.
type Choice struct {
	ID        string            `json:"id"`
	RequestID string            `json:"requestId"`
	CRC       uint32            `json:"crc"`
	Decision  protocol.Decision `json:"decision"`
	// These are as in a protocol.Reply.
	Picks   [][]int  `json:"picks,omitempty"`
	Written []string `json:"written,omitempty"`
	Text    string   `json:"text,omitempty"`
	Stop    bool     `json:"stop,omitempty"`
}

// NotifReplace replaces the hub's done rows, oldest first.
type NotifReplace struct {
	Rows []Row `json:"rows"`
}

// Row is a done row of the inbox.
type Row struct {
	ID  string `json:"id"`
	Age int64  `json:"age"` // milliseconds
}

// NotifSeen clears a done row.
type NotifSeen struct {
	ID string `json:"id"`
}

// VoiceBegin starts a recording. A routed recording has no ID.
type VoiceBegin struct {
	ID string `json:"id,omitempty"`
	// RequestID says that the words are a reply to that request, and are no prompt.
	RequestID string `json:"requestId,omitempty"`
	Lang      string `json:"lang"`
	Rate      int    `json:"sr"`
	// Resident says that a routed recording may fall to the dial's own agent.
	Resident bool `json:"resident,omitempty"`
	// Confirm says that the words may go to a session only after a VoiceSend.
	Confirm bool `json:"confirm,omitempty"`
}

// VoiceEnd ends a recording.
type VoiceEnd struct{}

// VoiceSend says that a recording's words were on screen for their time, and the person let them go.
type VoiceSend struct{}

// VoiceAbort discards a recording, at any time before VoiceSend. Why is "back" or "limit".
type VoiceAbort struct {
	Why string `json:"why"`
}

// VoiceTranscript gives a recording's words and where they went.
type VoiceTranscript struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// RequestID repeats the VoiceBegin's. The words are then whole, and come back in a Choice if the person sends them.
	RequestID string `json:"requestId,omitempty"`
	// Preview means that the words have not been sent yet. The dial answers with VoiceSend or VoiceAbort.
	Preview bool `json:"preview,omitempty"`
}

// VoiceError says why a recording came to nothing.
type VoiceError struct {
	Message string `json:"message"`
}

// Pair adds a computer to a board.
type Pair struct {
	Client string `json:"client"`
	Token  string `json:"token"`
}

// Forget revokes a computer.
type Forget struct {
	Client string `json:"client,omitempty"`
}

// Greeting is the device link's "hello".
type Greeting struct {
	Firmware string `json:"fw"`
	Product  string `json:"product"`
	Proto    int    `json:"proto"`
	Hardware string `json:"hw"`
	MAC      string `json:"mac"`
	WiFi     any    `json:"wifi,omitempty"` // The hub does not read it, so its shape never costs a greeting.
	IP       string `json:"ip"`
	Paired   bool   `json:"paired"`
	Key      string `json:"key"`
	Linked   bool   `json:"linked"`
	Window   int    `json:"window"`
	Reserved int    `json:"reserved,omitempty"` // as in a Pong
}

// HostName returns the name under which the dial with this MAC address advertises itself.
func HostName(mac string) string {
	digits := strings.ToLower(strings.ReplaceAll(mac, ":", ""))
	return fmt.Sprintf("%s-%s.local", Product, digits[max(len(digits)-4, 0):])
}
