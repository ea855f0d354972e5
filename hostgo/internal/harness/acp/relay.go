package acp

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/protocol/limits"
)

// A relay carries lines one way, with the proxy's own in between. It writes outside the lock, because a side that is
// not reading may be waiting for the other relay.
type relay struct {
	to io.Writer
	// inspect sees each whole line under the lock, and reports whether it goes on.
	inspect func(line string) bool

	mu   *sync.Mutex
	last chan struct{} // closed when all that has a place in the queue is written

	line []string // the pieces so far
	size int
	// release is set in the middle of a line that is too long to hold, and gives up its place.
	release func()
}

func newRelay(to io.Writer, mu *sync.Mutex, inspect func(string) bool) *relay {
	r := &relay{to: to, inspect: inspect, mu: mu, last: make(chan struct{})}
	close(r.last)
	return r
}

// queue takes the next place in the output. It needs the lock.
func (r *relay) queue() (ready <-chan struct{}, release func()) {
	ready, done := r.last, make(chan struct{})
	r.last = done
	return ready, func() { close(done) }
}

// Write takes any piece of the stream.
func (r *relay) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		r.line, r.size = append(r.line, string(piece)), r.size+len(piece)
		whole := piece[len(piece)-1] == '\n'
		if whole || r.release != nil || r.size > limits.HookPayloadBytes {
			if err := r.forward(whole); err != nil {
				return 0, err
			}
		}
	}
	return len(data), nil
}

// flush passes on a last line that has no line break, and waits for the proxy's own.
func (r *relay) flush() { _ = r.forward(true) }

func (r *relay) forward(ends bool) error {
	text := strings.Join(r.line, "")
	r.line, r.size = nil, 0
	if r.release == nil {
		r.mu.Lock()
		ready, release := r.queue() // What the line sets off comes after it.
		if ends && !r.inspect(text) {
			text = ""
		}
		r.mu.Unlock()
		<-ready
		r.release = release
	}
	var err error
	if text != "" {
		_, err = io.WriteString(r.to, text)
	}
	if ends || err != nil {
		r.release()
		r.release = nil
	}
	return err
}

type object = map[string]any

// send adds a message of the proxy's own. It needs the lock, and does not wait.
func (r *relay) send(message object) {
	message["jsonrpc"] = "2.0"
	ready, release := r.queue()
	go func() {
		defer release()
		<-ready
		_ = json.NewEncoder(r.to).Encode(message) // The next forwarded line meets the same error.
	}()
}

func (r *relay) notify(method string, params object) {
	r.send(object{"method": method, "params": params})
}

// A message is a JSON-RPC line, cut into its members and not decoded: most of a large one is never looked at.
type message struct {
	method                      string
	id, params, result, failure gjson.Result
}

// parse returns the zero message for a line that holds no object.
func parse(line string) (m message) {
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "method":
			m.method = value.Str
		case "id":
			m.id = value
		case "params":
			m.params = value
		case "result":
			m.result = value
		case "error":
			m.failure = value
		}
		return true
	})
	return m
}

func (m message) isReply() bool {
	return m.method == "" && m.id.Exists() && (m.result.Exists() || m.failure.Exists())
}

// keyOf is the same for a request's id however its reply escapes it. Numbers stay text, so none loses a digit.
func keyOf(id gjson.Result) string {
	if id.Type == gjson.String {
		return `"` + id.Str
	}
	return strings.Clone(id.Raw)
}

// textOf returns a string that does not keep its whole line in memory.
func textOf(from gjson.Result, path string) string { return strings.Clone(from.Get(path).Str) }
