package reference

import (
	"encoding/json"
	"hash/crc32"
	"strconv"

	"agentdial/hostgo/internal/protocol/limits"
)

// Action is a scenario's action, as contract/README.md lists them.
type Action struct {
	Type    string `json:"type"`
	ID      string `json:"id,omitempty"`
	Stop    bool   `json:"stop,omitempty"`
	Prompt  bool   `json:"prompt,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Quiet   bool   `json:"quiet,omitempty"`
}

// UnmarshalJSON also takes an action that is only its type.
func (a *Action) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &a.Type)
	}
	type object Action
	return json.Unmarshal(data, (*object)(a))
}

func (d *Dial) diagnose(f *fields) {
	switch f.T {
	case "diag.reset":
		*d = *New(d.now)
	case "diag.act":
		d.effects, d.heardAt = noEffects, d.now
		d.act(f.Act)
	case "diag.state":
	case "diag.button":
		if pusher, ok := map[string]gesture{"a": left, "b": right}[f.Button]; ok {
			d.effects = noEffects
			d.push(pusher, f.Down)
		}
		return
	default:
		return
	}
	d.reply.Slots = d.slots()
}

func (d *Dial) act(a Action) {
	switch g := gesture(a.Type); g {
	case left, right, enter, back, tap, answer, confirmYes, confirmNo, swipeDown, swipeUp, openRow, openSettings, next:
		if !d.wake() {
			d.onGesture(g, a.ID)
		}
	case "silence_15s":
		d.loseHub()
	case "idle_5m":
		d.asleep = d.asleep || !d.heldAwake()
	case "advance_60s":
		if d.voice.phase == routing && d.voice.reading == 0 {
			d.endVoice()
		}
	default:
		d.fromHub(d.message(a))
	}
}

// sampleCard is the card of every request that an action makes.
const sampleCard = "T11:Run commandB9:make test"

// message returns the hub's message that an action stands for.
func (d *Dial) message(a Action) *fields {
	f := &fields{ID: a.ID, Outcome: a.Outcome}
	switch a.Type {
	case "welcome":
		f.T, f.Proto, f.App = "welcome", limits.Proto, "agent-dial"
	case "agent":
		f.T, f.Name, f.Harness, f.Caps = "agent", a.ID, "diag", []string{"answer", "approve"}
		if a.Stop {
			f.Caps = append(f.Caps, "stop")
		}
		if a.Prompt {
			f.Caps = append(f.Caps, "prompt")
		}
	case "gone":
		f.T = "agent.gone"
	case "turn_started":
		f.T, f.Text = "turn.started", "$ make test"
	case "turn_done":
		f.T = "turn.done"
	case "turn_error":
		f.T, f.Message = "turn.error", "turn error"
	case "summary":
		f.T, f.Text, f.Quiet = "summary", "All tests pass.", a.Quiet
	case "question":
		d.minted++
		f.T, f.RequestID, f.Kind = "question", "diag-"+strconv.Itoa(d.minted), "approve"
		f.Size, f.CRC = int64(len(sampleCard)), crc32.ChecksumIEEE([]byte(sampleCard))
	case "waiting":
		f.T, f.Text, f.Quiet = "waiting", "$ make test", a.Quiet
	case "question_close":
		f.T = "question.close"
	case "transcript", "preview":
		f.T, f.Text, f.Preview = "voice.transcript", "Run the tests", a.Type == "preview"
	case "voice_error":
		f.T, f.Message = "voice.error", "voice error"
	}
	return f
}
