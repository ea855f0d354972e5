package checker

import (
	"encoding/json"
	"fmt"
	"io"

	"agentdial/hostgo/internal/protocol/link/frame"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/testkit/reference"
)

// link asks a dial for its state after each frame.
type link struct {
	stream  io.ReadWriter
	decoder frame.Decoder
	buffer  []byte
	recent  map[string]*heard
}

func newLink(stream io.ReadWriter) *link {
	return &link{stream: stream, buffer: make([]byte, 4096), recent: map[string]*heard{}}
}

// unmodelled names the messages that the reference does not send: greetings, the radio's state and a card's traffic.
var unmodelled = map[string]bool{"hello": true, "card.get": true, "card.touch": true, "wifi.state": true}

// exchange sends a frame and then diag.dump, whose reply shows that the dial has said all that the frame led to.
func (l *link) exchange(payload string) (seen observation, err error) {
	if err := l.send(payload, `{"t":"diag.dump"}`); err != nil {
		return seen, fmt.Errorf("writing to the dial: %w", err)
	}
	for done := false; !done; {
		n, err := l.stream.Read(l.buffer)
		if n == 0 && err != nil {
			return seen, fmt.Errorf("waiting for the dial's diag.dump: %w", err)
		}
		for _, f := range l.decoder.Feed(l.buffer[:n]) {
			if f.Type != frame.JSON {
				continue
			}
			m, err := l.decode(f.Payload)
			if err != nil {
				return seen, err
			}
			seen.add(m)
			done = done || m.T == "diag.dump"
		}
	}
	return seen, nil
}

func (l *link) send(payloads ...string) error {
	var frames []byte
	for _, payload := range payloads {
		encoded, err := frame.Encode(frame.JSON, []byte(payload))
		if err != nil {
			return err
		}
		frames = append(frames, encoded...)
	}
	_, err := l.stream.Write(frames)
	return err
}

// heard holds any message from a dial.
type heard struct {
	reference.Message
	reference.Slots
	Sessions []reference.Session
	Rows     []string
	Nodes    []scene.Node
}

// remembered is how many decoded payloads a link keeps. Most steps change nothing, so most payloads are repeats.
const remembered = 512

func (l *link) decode(payload []byte) (*heard, error) {
	if m, ok := l.recent[string(payload)]; ok {
		return m, nil
	}
	m := new(heard)
	if err := json.Unmarshal(payload, m); err != nil {
		return nil, fmt.Errorf("the dial sent %q: %w", payload, err)
	}
	if len(l.recent) == remembered {
		clear(l.recent)
	}
	l.recent[string(payload)] = m
	return m, nil
}

func (o *observation) add(m *heard) {
	switch {
	case m.T == "diag.dump":
		o.Dump = reference.Dump{Status: m.Status, Digest: m.Digest, Sessions: m.Sessions, Rows: m.Rows}
	case m.T == "diag.state":
		o.Reply.Slots = m.Slots
	case m.T == "diag.scene":
		o.Scene = scene.Scene{Screen: string(m.Screen), Nodes: m.Nodes}
	case !unmodelled[m.T]:
		o.Reply.Messages = append(o.Reply.Messages, m.Message)
	}
}
