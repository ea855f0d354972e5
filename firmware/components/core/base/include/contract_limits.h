// Code generated from contract/limits.json by `go tool mage generate`. DO NOT EDIT.

#pragma once

// Activity line, in bytes.
#define LIMIT_ACTIVITY_BYTES 140

// Activity line, in characters.
#define LIMIT_ACTIVITY_CHARS 60

// Longest line that the hub reads from an adapter.
#define LIMIT_ADAPTER_LINE_BYTES 10485760

// Most that the hub keeps of a prompt, an agent's answer or a person's reply.
#define LIMIT_ANSWER_BYTES 262144

// Idle time on the battery after which the panel dims to a quarter.
#define LIMIT_BATTERY_DIM_MS 15000

// Charge at which it warns again.
#define LIMIT_BATTERY_EMPTY_PERCENT 5

// Charge at which the dial first warns.
#define LIMIT_BATTERY_LOW_PERCENT 15

// Idle time on the battery after which the panel sleeps.
#define LIMIT_BATTERY_SLEEP_MS 60000

// Least time between two cues.
#define LIMIT_BEEP_GAP_MS 1000

// Pitch of the cue's square tones.
#define LIMIT_BEEP_HZ 2000

// Rest between tones.
#define LIMIT_BEEP_REST_MS 60

// Length of one tone.
#define LIMIT_BEEP_TONE_MS 80

// Tones in the cue.
#define LIMIT_BEEP_TONES 3

// Where the bottom band starts.
#define LIMIT_BOTTOM_BAND_Y 400

// Branch, in bytes.
#define LIMIT_BRANCH_BYTES 35

// Branch, in characters.
#define LIMIT_BRANCH_CHARS 24

// Lowest brightness, in percent.
#define LIMIT_BRIGHTNESS_FLOOR 20

// Largest encoded card.
#define LIMIT_CARD_BYTES 9216

// Wait before a dial asks again for a part of a card.
#define LIMIT_CARD_RETRY_MS 1000

// Least time between two reports that a card is being touched.
#define LIMIT_CARD_TOUCH_MS 2000

// Overlap of both pushers that is Back.
#define LIMIT_CHORD_BACK_MS 600

// Least overlap of both pushers that is Enter.
#define LIMIT_CHORD_ENTER_MS 80

// The second pusher joins a chord within this time.
#define LIMIT_CHORD_JOIN_MS 80

// Longest prompt or command for the resident agent.
#define LIMIT_CLAW_JOB_BYTES 4096

// A lone pusher clicks if it is released within this time.
#define LIMIT_CLICK_MS 2000

// Longest id of a paired computer.
#define LIMIT_CLIENT_BYTES 16

// Longest detail that can be allowed from the dial.
#define LIMIT_DETAIL_BYTES 8192

// Largest JSON payload that a hub sends to a dial.
#define LIMIT_DEVICE_JSON_BYTES 2047

// How long an open request waits for a dial to come back.
#define LIMIT_DIAL_RETURN_MS 20000

// Most that the hub keeps of one line, or of a text that it has no room for.
#define LIMIT_EXCERPT_BYTES 4096

// Largest body of a request to the exchange.
#define LIMIT_EXCHANGE_BODY_BYTES 12288

// Wi-Fi clients that a dial serves at once.
#define LIMIT_EXCHANGE_CLIENTS 3

// Longest name of a Wi-Fi client.
#define LIMIT_EXCHANGE_NAME_BYTES 63

// TCP port on which a board serves the exchange.
#define LIMIT_EXCHANGE_PORT 47838

// Requests that a dial holds for Wi-Fi clients that are not hubs.
#define LIMIT_EXCHANGE_REQUESTS 8

// Longest that the exchange holds a reply back for want of a command.
#define LIMIT_EXCHANGE_WAIT_MS 10000

// Largest frame payload.
#define LIMIT_FRAME_PAYLOAD_BYTES 8192

// Quiet after which a partial frame is abandoned.
#define LIMIT_FRAME_QUIET_MS 250

// A dial abandons a partial frame after this long, even while bytes arrive.
#define LIMIT_FRAME_STUCK_MS 2000

// Time between a dial's greetings once it is welcomed.
#define LIMIT_GREET_LINKED_MS 15000

// Time between a dial's greetings until it is welcomed.
#define LIMIT_GREET_MS 2000

// Input on a card counts only if it began this long after the card appeared.
#define LIMIT_GUARD_MS 500

// Harness name, in bytes.
#define LIMIT_HARNESS_BYTES 22

// Harness name, in characters.
#define LIMIT_HARNESS_CHARS 11

// How long an untouched request may hide the terminal's own dialog.
#define LIMIT_HOLD_MS 15000

// Longest a hook takes when the hub is absent or wedged.
#define LIMIT_HOOK_BUDGET_MS 250

// Largest payload that a hook reads from its harness.
#define LIMIT_HOOK_PAYLOAD_BYTES 67108864

// Time with no session and no dial after which a hub exits.
#define LIMIT_HUB_IDLE_MS 300000

// Open requests that a hub holds at once.
#define LIMIT_HUB_REQUESTS 512

// Sessions that a hub holds at once.
#define LIMIT_HUB_SESSIONS 1024

// Silence after which a dial gives up on a hub.
#define LIMIT_HUB_SILENCE_MS 15000

// Most text that a hub keeps whole, over all requests, prompts and answers.
#define LIMIT_HUB_TEXT_BYTES 67108864

// Longest session id, or request id on the device link.
#define LIMIT_ID_BYTES 47

// Deepest nesting in a frame or an adapter line.
#define LIMIT_JSON_DEPTH 32

// How long a key is held before it repeats, where it types.
#define LIMIT_KEY_DELAY_MS 500

// Time between a held key's repeats.
#define LIMIT_KEY_REPEAT_MS 70

// Largest LOG payload.
#define LIMIT_LOG_LINE_BYTES 511

// Permission mode, in bytes.
#define LIMIT_MODE_BYTES 17

// Model's name, in bytes.
#define LIMIT_MODEL_BYTES 19

// Session or host name, in bytes.
#define LIMIT_NAME_BYTES 117

// Session or host name, in characters.
#define LIMIT_NAME_CHARS 39

// Longest mailbox note with its key, and longest request id or tag from an adapter.
#define LIMIT_NOTE_BYTES 256

// Notes in a session's mailbox.
#define LIMIT_NOTES 64

// How long a dial confirms an answer.
#define LIMIT_NOTICE_MS 4000

// Options in one question.
#define LIMIT_OPTIONS 6

// Length of the mark by which a dial knows one hub on both of its links.
#define LIMIT_OWNER_BYTES 16

// Computers that a dial stays paired with.
#define LIMIT_PAIRINGS 4

// Largest PCM payload.
#define LIMIT_PCM_FRAME_BYTES 1024

// Sample rate of a recording.
#define LIMIT_PCM_RATE_HZ 16000

// Time between a hub's pings.
#define LIMIT_PING_MS 5000

// Time between a hub's looks for a board.
#define LIMIT_PORT_SCAN_MS 2000

// Silence after which a hub reopens a port.
#define LIMIT_PORT_SILENCE_MS 20000

// A request's line in the inbox, in bytes.
#define LIMIT_PREVIEW_BYTES 160

// A request's line in the inbox, in characters.
#define LIMIT_PREVIEW_CHARS 80

// Version of the frame format and of the messages.
#define LIMIT_PROTO 1

// Questions in one request.
#define LIMIT_QUESTIONS 4

// Name of a plan's limit, in bytes.
#define LIMIT_QUOTA_BYTES 15

// Percentage of a plan's limit at which a dial warns.
#define LIMIT_QUOTA_WARNING 90

// Recap, in bytes.
#define LIMIT_RECAP_BYTES 340

// Recap, in characters.
#define LIMIT_RECAP_CHARS 160

// Longest recording.
#define LIMIT_RECORDING_MS 600000

// How long the release command frees the port.
#define LIMIT_RELEASE_MS 30000

// One-tap replies of the person's own.
#define LIMIT_REPLIES 3

// One-tap reply, in bytes.
#define LIMIT_REPLY_BYTES 40

// One-tap reply, in characters.
#define LIMIT_REPLY_CHARS 20

// Most text that the hub keeps of one request.
#define LIMIT_REQUEST_BYTES 5242880

// Longest wait for a recording to start a turn.
#define LIMIT_ROUTING_MS 60000

// Most that a session's branch, title, terminal and usage take as JSON.
#define LIMIT_SESSION_DETAILS_BYTES 8192

// Sessions on a dial at once.
#define LIMIT_SESSIONS 16

// Longest line of the shell.
#define LIMIT_SHELL_LINE_BYTES 511

// Idle time after which the panel sleeps.
#define LIMIT_SLEEP_MS 300000

// Longest name of a Wi-Fi network.
#define LIMIT_SSID_BYTES 32

// Least travel of a swipe.
#define LIMIT_SWIPE_PX 55

// A tap lasts less than this.
#define LIMIT_TAP_MS 2000

// Most travel of a tap.
#define LIMIT_TAP_PX 30

// Toast or shown transcript, in bytes.
#define LIMIT_TOAST_BYTES 255

// Toast or shown transcript, in characters.
#define LIMIT_TOAST_CHARS 120

// How long a toast shows.
#define LIMIT_TOAST_MS 2200

// Length of a pairing token.
#define LIMIT_TOKEN_BYTES 64

// Height of the top band on other screens.
#define LIMIT_TOP_BAND_PX 90

// Height of the top band on a tile.
#define LIMIT_TOP_BAND_TILE_PX 44

// Further time for each of their characters.
#define LIMIT_TRANSCRIPT_CHAR_MS 30

// Longest time for which they are shown.
#define LIMIT_TRANSCRIPT_MOST_MS 5000

// Least time for which a recording's words are shown.
#define LIMIT_TRANSCRIPT_MS 2500

// Longest prompt that can be typed on a dial's keyboard.
#define LIMIT_TYPED_BYTES 400

// Time for which a request of a session with no terminal waits untouched.
#define LIMIT_UNATTENDED_MS 300000

// Longest Wi-Fi password.
#define LIMIT_WIFI_PASS_BYTES 64

// Longest spoken or typed reply on a card.
#define LIMIT_WORDS_BYTES 900
