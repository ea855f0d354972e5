//go:build cgo && unix

package bench

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

// A stepper stands before a model and holds back each reply, so that a harness runs one tool at a time. Harnesses that
// take turns in that way meet the same load, and the model's own time is left out.
type stepper struct {
	*modeltest.Model
	b       *testing.B
	url     string
	asked   chan time.Time // when each request of the turn arrived
	release chan struct{}
}

func newStepper(b *testing.B) *stepper {
	s := &stepper{Model: modeltest.Start(b), b: b, asked: make(chan time.Time, 1), release: make(chan struct{})}
	server := httptest.NewServer(s)
	b.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *stepper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	arrived := time.Now()
	body, _ := io.ReadAll(r.Body) // The model refuses a part of one.
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply := httptest.NewRecorder()
	s.Model.ServeHTTP(reply, r)
	if gjson.GetBytes(body, "tools.0").Exists() { // A side call, such as one for a title, offers none.
		s.asked <- arrived
		select {
		case <-s.release:
		case <-r.Context().Done():
		}
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // The next step notices a harness that has gone.
}

// step returns the time from a reply to the next request.
func (s *stepper) step() time.Duration {
	began := time.Now()
	s.release <- struct{}{}
	return s.awaitRequest().Sub(began)
}

func (s *stepper) awaitRequest() (arrived time.Time) {
	select {
	case arrived = <-s.asked:
	case <-time.After(dialtest.Patience):
		s.b.Fatal("the harness sent the model no request")
	}
	return arrived
}
