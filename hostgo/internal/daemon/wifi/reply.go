package wifi

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"agentdial/hostgo/internal/protocol/link"
)

// replyBytes bounds a reply with its headers.
const replyBytes = 64 << 10

// refusal is a reply other than 200, which sending the request again would not change.
type refusal struct{ error }

type reply struct {
	Commands []json.RawMessage
	Error    string
	err      error
}

func readReplies(conn net.Conn, replies chan<- reply, done <-chan struct{}) {
	bounded := &io.LimitedReader{R: conn}
	reader := bufio.NewReader(bounded)
	for {
		bounded.N = replyBytes
		r := readReply(reader)
		select {
		case replies <- r:
		case <-done:
			return
		}
	}
}

func readReply(reader *bufio.Reader) (r reply) {
	response, err := http.ReadResponse(reader, nil)
	if err != nil {
		return reply{err: err}
	}
	defer response.Body.Close()
	r.err = json.NewDecoder(response.Body).Decode(&r)
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized:
		r.err = refusal{errors.New("the dial no longer knows this computer; plug it in and run 'agent-dial pair'")}
	default:
		r.err = refusal{fmt.Errorf("the dial answered %d: %s", response.StatusCode, link.ToastText.Cut(r.Error))}
	}
	return r
}
