// Code generated from contract/limits.json by `go tool mage generate`. DO NOT EDIT.

// Package limits holds the contract's sizes and timings.
package limits

import "time"

const (
	// Activity line, in bytes.
	ActivityBytes = 140
	// Activity line, in characters.
	ActivityChars = 60
	// Longest line that the hub reads from an adapter.
	AdapterLineBytes = 10485760
	// Most that the hub keeps of a prompt, an agent's answer or a person's reply.
	AnswerBytes = 262144
	// Idle time on the battery after which the panel dims to a quarter.
	BatteryDim = 15000 * time.Millisecond
	// Charge at which it warns again.
	BatteryEmptyPercent = 5
	// Charge at which the dial first warns.
	BatteryLowPercent = 15
	// Idle time on the battery after which the panel sleeps.
	BatterySleep = 60000 * time.Millisecond
	// Least time between two cues.
	BeepGap = 1000 * time.Millisecond
	// Pitch of the cue's square tones.
	BeepHz = 2000
	// Rest between tones.
	BeepRest = 60 * time.Millisecond
	// Length of one tone.
	BeepTone = 80 * time.Millisecond
	// Tones in the cue.
	BeepTones = 3
	// Where the bottom band starts.
	BottomBandY = 400
	// Branch, in bytes.
	BranchBytes = 35
	// Branch, in characters.
	BranchChars = 24
	// Lowest brightness, in percent.
	BrightnessFloor = 20
	// Largest encoded card.
	CardBytes = 9216
	// Wait before a dial asks again for a part of a card.
	CardRetry = 1000 * time.Millisecond
	// Least time between two reports that a card is being touched.
	CardTouch = 2000 * time.Millisecond
	// Overlap of both pushers that is Back.
	ChordBack = 600 * time.Millisecond
	// Least overlap of both pushers that is Enter.
	ChordEnter = 80 * time.Millisecond
	// The second pusher joins a chord within this time.
	ChordJoin = 80 * time.Millisecond
	// Longest prompt or command for the resident agent.
	ClawJobBytes = 4096
	// A lone pusher clicks if it is released within this time.
	Click = 2000 * time.Millisecond
	// Longest id of a paired computer.
	ClientBytes = 16
	// Longest detail that can be allowed from the dial.
	DetailBytes = 8192
	// Largest JSON payload that a hub sends to a dial.
	DeviceJSONBytes = 2047
	// How long an open request waits for a dial to come back.
	DialReturn = 20000 * time.Millisecond
	// Most that the hub keeps of one line, or of a text that it has no room for.
	ExcerptBytes = 4096
	// Largest body of a request to the exchange.
	ExchangeBodyBytes = 12288
	// Wi-Fi clients that a dial serves at once.
	ExchangeClients = 3
	// Longest name of a Wi-Fi client.
	ExchangeNameBytes = 63
	// TCP port on which a board serves the exchange.
	ExchangePort = 47838
	// Requests that a dial holds for Wi-Fi clients that are not hubs.
	ExchangeRequests = 8
	// Longest that the exchange holds a reply back for want of a command.
	ExchangeWait = 10000 * time.Millisecond
	// Largest frame payload.
	FramePayloadBytes = 8192
	// Quiet after which a partial frame is abandoned.
	FrameQuiet = 250 * time.Millisecond
	// A dial abandons a partial frame after this long, even while bytes arrive.
	FrameStuck = 2000 * time.Millisecond
	// Time between a dial's greetings once it is welcomed.
	GreetLinked = 15000 * time.Millisecond
	// Time between a dial's greetings until it is welcomed.
	Greet = 2000 * time.Millisecond
	// Input on a card counts only if it began this long after the card appeared.
	Guard = 500 * time.Millisecond
	// Harness name, in bytes.
	HarnessBytes = 22
	// Harness name, in characters.
	HarnessChars = 11
	// How long an untouched request may hide the terminal's own dialog.
	Hold = 15000 * time.Millisecond
	// Longest a hook takes when the hub is absent or wedged.
	HookBudget = 250 * time.Millisecond
	// Largest payload that a hook reads from its harness.
	HookPayloadBytes = 67108864
	// Time with no session and no dial after which a hub exits.
	HubIdle = 300000 * time.Millisecond
	// Open requests that a hub holds at once.
	HubRequests = 512
	// Sessions that a hub holds at once.
	HubSessions = 1024
	// Silence after which a dial gives up on a hub.
	HubSilence = 15000 * time.Millisecond
	// Most text that a hub keeps whole, over all requests, prompts and answers.
	HubTextBytes = 67108864
	// Longest session id, or request id on the device link.
	IDBytes = 47
	// Deepest nesting in a frame or an adapter line.
	JSONDepth = 32
	// How long a key is held before it repeats, where it types.
	KeyDelay = 500 * time.Millisecond
	// Time between a held key's repeats.
	KeyRepeat = 70 * time.Millisecond
	// Largest LOG payload.
	LogLineBytes = 511
	// Permission mode, in bytes.
	ModeBytes = 17
	// Model's name, in bytes.
	ModelBytes = 19
	// Session or host name, in bytes.
	NameBytes = 117
	// Session or host name, in characters.
	NameChars = 39
	// Longest mailbox note with its key, and longest request id or tag from an adapter.
	NoteBytes = 256
	// Notes in a session's mailbox.
	Notes = 64
	// How long a dial confirms an answer.
	Notice = 4000 * time.Millisecond
	// Options in one question.
	Options = 6
	// Length of the mark by which a dial knows one hub on both of its links.
	OwnerBytes = 16
	// Computers that a dial stays paired with.
	Pairings = 4
	// Largest PCM payload.
	PCMFrameBytes = 1024
	// Sample rate of a recording.
	PCMRateHz = 16000
	// Time between a hub's pings.
	Ping = 5000 * time.Millisecond
	// Time between a hub's looks for a board.
	PortScan = 2000 * time.Millisecond
	// Silence after which a hub reopens a port.
	PortSilence = 20000 * time.Millisecond
	// A request's line in the inbox, in bytes.
	PreviewBytes = 160
	// A request's line in the inbox, in characters.
	PreviewChars = 80
	// Version of the frame format and of the messages.
	Proto = 1
	// Questions in one request.
	Questions = 4
	// Name of a plan's limit, in bytes.
	QuotaBytes = 15
	// Percentage of a plan's limit at which a dial warns.
	QuotaWarning = 90
	// Recap, in bytes.
	RecapBytes = 340
	// Recap, in characters.
	RecapChars = 160
	// Longest recording.
	Recording = 600000 * time.Millisecond
	// How long the release command frees the port.
	Release = 30000 * time.Millisecond
	// One-tap replies of the person's own.
	Replies = 3
	// One-tap reply, in bytes.
	ReplyBytes = 40
	// One-tap reply, in characters.
	ReplyChars = 20
	// Most text that the hub keeps of one request.
	RequestBytes = 5242880
	// Longest wait for a recording to start a turn.
	Routing = 60000 * time.Millisecond
	// Most that a session's branch, title, terminal and usage take as JSON.
	SessionDetailsBytes = 8192
	// Sessions on a dial at once.
	Sessions = 16
	// Longest line of the shell.
	ShellLineBytes = 511
	// Idle time after which the panel sleeps.
	Sleep = 300000 * time.Millisecond
	// Longest name of a Wi-Fi network.
	SsidBytes = 32
	// Least travel of a swipe.
	SwipePx = 55
	// A tap lasts less than this.
	Tap = 2000 * time.Millisecond
	// Most travel of a tap.
	TapPx = 30
	// Toast or shown transcript, in bytes.
	ToastBytes = 255
	// Toast or shown transcript, in characters.
	ToastChars = 120
	// How long a toast shows.
	Toast = 2200 * time.Millisecond
	// Length of a pairing token.
	TokenBytes = 64
	// Height of the top band on other screens.
	TopBandPx = 90
	// Height of the top band on a tile.
	TopBandTilePx = 44
	// Further time for each of their characters.
	TranscriptChar = 30 * time.Millisecond
	// Longest time for which they are shown.
	TranscriptMost = 5000 * time.Millisecond
	// Least time for which a recording's words are shown.
	Transcript = 2500 * time.Millisecond
	// Longest prompt that can be typed on a dial's keyboard.
	TypedBytes = 400
	// Time for which a request of a session with no terminal waits untouched.
	Unattended = 300000 * time.Millisecond
	// Longest Wi-Fi password.
	WifiPassBytes = 64
	// Longest spoken or typed reply on a card.
	WordsBytes = 900
)
