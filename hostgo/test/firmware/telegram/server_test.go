//go:build cgo

package telegram

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

const (
	bot   int64 = 7000000001
	token       = "7000000001:made-up_TOKEN"
)

// call is a request's body, with the members of every method that the dial uses.
type call struct {
	Offset, Limit, Timeout int64
	AllowedUpdates         []string `json:"allowed_updates"`
	Chat                   int64    `json:"chat_id"`
	Topic                  int      `json:"message_thread_id"`
	Message                int      `json:"message_id"`
	Press                  string   `json:"callback_query_id"`
	Text, Action           string
	Preview                struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
	Markup struct {
		Rows [][]struct {
			Text string
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

type update struct {
	id   int64
	body string
}

// refusal is a reply in place of a method's own. With no code, the connection breaks after the request arrived.
type refusal struct {
	code int
	body string
}

// server is the Bot API, in front of a model. It fails the test on a request that Telegram would refuse, and on a
// second connection while one is open.
type server struct {
	t       *testing.T
	model   http.RoundTripper
	offline atomic.Bool

	mu       sync.Mutex
	arrived  chan struct{}
	open     int
	lastID   int64
	updates  []update
	polls    []time.Time
	sent     []call
	pressed  []string
	refusals map[string][]refusal
	members  int             // of any group
	upgraded map[int64]int64 // groups' new ids
	offset   int64           // of the last poll
}

// deliver queues an update, given its members after update_id.
func (s *server) deliver(members string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	s.updates = append(s.updates, update{s.lastID, fmt.Sprintf(`{%s,"update_id":%d}`, members, s.lastID)})
	close(s.arrived)
	s.arrived = make(chan struct{})
}

func (s *server) refuse(method string, refusals ...refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[method] = refusals
}

// closer notes the end of a connection.
type closer struct {
	io.ReadCloser
	done func()
}

func (c closer) Close() error {
	c.done()
	return c.ReadCloser.Close()
}

func (s *server) connect(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open += change
	assert.LessOrEqual(s.t, s.open, 1, "two connections at once")
}

func (s *server) RoundTrip(r *http.Request) (response *http.Response, err error) {
	if s.offline.Load() {
		return nil, &net.OpError{Op: "dial", Err: errors.New("network is unreachable")}
	}
	s.connect(1)
	if r.URL.Host == "api.telegram.org" {
		response, err = s.serve(r)
	} else {
		response, err = s.model.RoundTrip(r)
	}
	if err != nil {
		s.connect(-1)
		return nil, err
	}
	response.Body = closer{response.Body, sync.OnceFunc(func() { s.connect(-1) })}
	return response, nil
}

// respond gives its body a byte at a time, so that every token is split.
func respond(code int, body string) (*http.Response, error) {
	return &http.Response{StatusCode: code, Header: http.Header{}, Body: io.NopCloser(iotest.OneByteReader(strings.NewReader(body)))}, nil
}

func (s *server) serve(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	var c call
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.DisallowUnknownFields()
	assert.NoError(s.t, decoder.Decode(&c))
	assert.True(s.t, utf8.Valid(body))
	assert.Equal(s.t, "application/json", r.Header.Get("Content-Type"))
	method, known := strings.CutPrefix(r.URL.Path, "/bot"+token+"/")

	s.mu.Lock()
	defer s.mu.Unlock()
	if method == "getUpdates" || !known {
		s.polls = append(s.polls, time.Now())
	}
	if !known {
		return respond(401, `{"ok":false,"error_code":401,"description":"Unauthorized"}`)
	}
	if waiting := s.refusals[method]; len(waiting) > 0 {
		s.refusals[method] = waiting[1:]
		if waiting[0].code == 0 {
			return nil, errors.New("connection reset")
		}
		return respond(waiting[0].code, waiting[0].body)
	}
	if method == "getUpdates" {
		return s.poll(r, c)
	}
	if to, upgraded := s.upgraded[c.Chat]; upgraded {
		return respond(400, fmt.Sprintf(`{"ok":false,"error_code":400,"description":"Bad Request: group chat was upgraded to a supergroup chat",`+
			`"parameters":{"migrate_to_chat_id":%d}}`, to))
	}
	return respond(200, `{"ok":true,"result":`+s.perform(method, c)+`}`)
}

func (s *server) poll(r *http.Request, c call) (*http.Response, error) {
	assert.Equal(s.t, []string{"message", "callback_query"}, c.AllowedUpdates)
	assert.LessOrEqual(s.t, c.Timeout, int64(50))
	// The server slows a client that asks the same again.
	if last := len(s.polls) - 2; last >= 0 && c.Offset == s.offset && time.Since(s.polls[last]) < 3*time.Second {
		c.Timeout = max(c.Timeout, 3)
	}
	s.offset = c.Offset
	s.updates = slices.DeleteFunc(s.updates, func(u update) bool { return u.id < c.Offset })
	if arrived := s.arrived; len(s.updates) == 0 {
		s.mu.Unlock()
		select {
		case <-arrived:
		case <-time.After(time.Duration(c.Timeout) * time.Second):
		case <-r.Context().Done():
		}
		s.mu.Lock()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	if len(s.updates) == 0 {
		return respond(200, `{"ok":true,"result":[]}`)
	}
	return respond(200, `{"ok":true,"result":[`+s.updates[0].body+`]}`)
}

func (s *server) perform(method string, c call) string {
	switch method {
	case "sendMessage":
		assert.NotEmpty(s.t, strings.TrimSpace(c.Text))
		assert.LessOrEqual(s.t, len(utf16.Encode([]rune(c.Text))), 4096)
		s.sent = append(s.sent, c)
		return fmt.Sprintf(`{"message_id":%d,"chat":{"id":%d},"text":%s}`, len(s.sent), c.Chat, quote(c.Text))
	case "getMe":
		return fmt.Sprintf(`{"id":%d,"is_bot":true,"first_name":"Dial","username":"Dial_bot"}`, bot)
	case "getChatMemberCount":
		return fmt.Sprint(s.members)
	case "editMessageReplyMarkup":
		s.sent[c.Message-1].Markup.Rows = nil
	case "answerCallbackQuery":
		assert.Equal(s.t, "4382bfdwdsb323b2d9", c.Press)
		s.pressed = append(s.pressed, c.Text)
	default:
		assert.Equal(s.t, "sendChatAction", method)
	}
	return "true"
}

// quote writes a string as Telegram does, with all but ASCII escaped.
func quote(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < ' ' || unit > '~' || unit == '"' || unit == '\\' {
			fmt.Fprintf(&out, `\u%04x`, unit)
		} else {
			out.WriteByte(byte(unit))
		}
	}
	return `"` + out.String() + `"`
}
