package web

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sim/frontend"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sim/svg"
)

// The dial socket's messages. assets/dial/socket.js describes the same shapes to the page.
type (
	// setup is the first message to a page.
	setup struct {
		Board scene.Board `json:"board"`
		Beep  beep        `json:"beep"`
	}

	beep struct {
		Hz    int     `json:"hz"`
		Tones int     `json:"tones"`
		Tone  float64 `json:"tone"` // seconds
		Rest  float64 `json:"rest"`
	}

	// picture is every later one.
	picture struct {
		Look     uint64       `json:"look"`
		Guard    uint32       `json:"guard"`
		Screen   string       `json:"screen"`
		Face     string       `json:"face"`
		Controls []scene.Node `json:"controls"`
		Light    int          `json:"light"`
		Beeps    int          `json:"beeps"`
		Tone     int          `json:"tone"`
		Left     bool         `json:"left"`
		Right    bool         `json:"right"`
		Typing   bool         `json:"typing"`
		Record   bool         `json:"record"`
	}

	// input is what a page sends as text. Its binary messages are PCM.
	input struct {
		Act    string       `json:"act"`
		Part   gesture.Part `json:"part"`
		X      int16        `json:"x"`
		Y      int16        `json:"y"`
		Key    gesture.Key  `json:"key"`
		Look   uint64       `json:"look"`
		SeenMs uint32       `json:"seenMs"`
	}
)

// scrollPx is how far one key or notch of the wheel drags.
const scrollPx = 120

// dialSocket is one page that shows the dial.
type dialSocket struct {
	*Page
	dial frontend.Dial
	hand frontend.Hand
}

func (p *Page) serveDial(open context.Context, socket *websocket.Conn, _ Visitor) {
	socket.SetReadLimit(limits.PCMFrameBytes) // That is also far more than any input needs.
	dial, leaveDial := p.Dial()
	if dial == nil {
		return
	}
	defer leaveDial()
	s := dialSocket{p, dial, dial.Hand()}
	defer s.hand.Release()
	defer s.discardRecording()
	open, leave := context.WithCancel(open)
	defer leave()
	go func() {
		defer leave()
		s.sendStates(open, socket)
	}()

	for {
		var in input
		switch kind, data, err := socket.Read(open); {
		case err == nil && kind == websocket.MessageBinary:
			s.record(data)
		case err == nil && json.Unmarshal(data, &in) == nil:
			s.handleInput(in)
		default:
			return
		}
	}
}

func (s dialSocket) record(pcm []byte) {
	samples := make([]int16, len(pcm)/2)
	if _, err := binary.Decode(pcm, binary.LittleEndian, samples); err == nil && s.speaker.Load() == s.hand {
		s.dial.Hear(samples)
	}
}

func (s dialSocket) discardRecording() {
	if s.speaker.Load() == s.hand {
		s.dial.Deafen()
	}
}

// sendStates sends the newest state whenever the page can take one, so a slow page skips states and slows nobody else.
func (s dialSocket) sendStates(open context.Context, socket *websocket.Conn) {
	tones := beep{limits.BeepHz, limits.BeepTones, limits.BeepTone.Seconds(), limits.BeepRest.Seconds()}
	if wsjson.Write(open, socket, setup{s.Board, tones}) != nil {
		return
	}
	for {
		state, changed := s.dial.Watch()
		shown := pictureOf(state)
		shown.Record = state.Hearing && s.speaker.Load() == s.hand
		if wsjson.Write(open, socket, shown) != nil {
			return
		}
		select {
		case <-changed:
		case <-open.Done():
			return
		}
	}
}

func pictureOf(state frontend.State) picture {
	return picture{
		Look:     state.Look,
		Guard:    state.GuardBegan,
		Screen:   state.Scene.Screen,
		Face:     svg.Face(state.Scene),
		Controls: append([]scene.Node{}, state.Scene.Controls()...),
		Light:    state.Light,
		Beeps:    state.Beeps,
		Tone:     state.Tone,
		Left:     state.Left,
		Right:    state.Right,
		Typing:   state.Typing,
	}
}

func (s dialSocket) handleInput(in input) {
	step := gesture.Step{Part: in.Part, Down: in.Act != "lift", X: int(in.X), Y: int(in.Y)}
	seen := frontend.Seen{Look: in.Look, For: time.Duration(in.SeenMs) * time.Millisecond}
	switch in.Act {
	case "press":
		s.claimMicrophone()
		s.hand.Press(step, seen)
	case "key":
		s.claimMicrophone()
		s.dial.Type(in.Key, seen)
	case "move", "lift":
		s.hand.Continue(step)
	case "release":
		s.hand.Release()
	case "deaf":
		s.discardRecording()
	default:
		s.claimMicrophone()
		s.dial.Play(gestureOf(in), seen)
	}
}

// claimMicrophone comes before input that could start a recording. A running one stays with its page.
func (s dialSocket) claimMicrophone() {
	if state, _ := s.dial.Watch(); !state.Hearing {
		s.speaker.Store(s.hand)
	}
}

// gestureOf returns the whole gesture that an input names, or none.
func gestureOf(in input) gesture.Gesture {
	switch in.Act {
	case "tap":
		return gesture.Tap(int(in.X), int(in.Y))
	case "left":
		return gesture.Left()
	case "right":
		return gesture.Right()
	case "enter":
		return gesture.Enter()
	case "back":
		return gesture.Back()
	case "hold-b":
		return gesture.HoldB()
	case "scroll-up":
		return gesture.Swipe(0, scrollPx)
	case "scroll-down":
		return gesture.Swipe(0, -scrollPx)
	case "from-top":
		return gesture.SwipeDownFromTop()
	case "from-bottom":
		return gesture.SwipeUpFromBottom()
	}
	return nil
}
