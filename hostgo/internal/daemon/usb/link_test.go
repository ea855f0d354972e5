package usb

import (
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/frame"
)

type recorder chan any

func (r recorder) Message(m protocol.Message) { r <- m }
func (r recorder) Log(line string)            { r <- line }
func (r recorder) Audio(pcm []byte)           { r <- pcm }
func (r recorder) Refused(error)              { r <- "refused" }

func connect(t *testing.T) (*Conn, net.Conn, recorder) {
	hub, board := net.Pipe()
	conn, got := New(hub), make(recorder, 100)
	go conn.Run(got)
	t.Cleanup(conn.Close)
	return conn, board, got
}

// drain returns what the hub writes before it pauses, and how many bytes that was.
func drain(t *testing.T, board net.Conn) (messages []protocol.Message, size int) {
	var decoder frame.Decoder
	buffer := make([]byte, 4096)
	for {
		require.NoError(t, board.SetReadDeadline(time.Now().Add(time.Millisecond)))
		n, err := board.Read(buffer)
		if err != nil {
			return messages, size
		}
		size += n
		for _, f := range decoder.Feed(buffer[:n]) {
			m, err := link.ToDial.Decode(f.Payload)
			require.NoError(t, err)
			messages = append(messages, m)
		}
	}
}

var toast = protocol.Toast{Text: strings.Repeat("x", 200)}

func TestTheWindowIsNeverExceeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const window, toasts = 1000, 22
		conn, board, _ := connect(t)
		conn.SetWindow(window)
		for range toasts {
			conn.Send(toast)
		}
		for round, got := 0, 0; got < toasts; round++ {
			messages, size := drain(t, board)
			require.NotEmpty(t, messages)
			require.LessOrEqual(t, size, window)
			got += len(messages)
			sync, paused := messages[len(messages)-1].(link.Sync)
			if !paused {
				continue
			}
			got--
			if round == 1 {
				time.Sleep(syncWait - time.Millisecond) // This answer is lost.
				continue
			}
			_, _ = board.Write(encode(link.Synced{N: sync.N - 1}))
			early, _ := drain(t, board)
			require.Empty(t, early, "an old answer opens nothing")
			_, _ = board.Write(encode(link.Synced(sync)))
		}
	})
}

func TestAStalledDialCostsABoundedBacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, board, _ := connect(t)
		for sent := 0; conn.Send(toast); sent += len(toast.Text) {
			require.Less(t, sent, backlogBytes)
		}
		require.True(t, conn.Send(link.Ping{}))
		messages, _ := drain(t, board)
		require.LessOrEqual(t, len(messages), 2, "only the frame that was being written survives")
		require.Contains(t, messages, link.Ping{})
	})
}

func TestNoiseAndDamageCostOnlyThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, board, got := connect(t)
		log, _ := frame.Encode(frame.Log, []byte("AD_HEAP"))
		malformed, _ := frame.Encode(frame.JSON, []byte(`{"t":"answer",`))
		flipped := encode(link.Pong{Digest: 1})
		flipped[10] ^= 1
		for _, data := range [][]byte{[]byte("ESP-ROM:esp32s3\r\n"), log, malformed, flipped, encode(toast)[:20], encode(link.Pong{Digest: 2})} {
			_, _ = board.Write(data)
		}
		began := time.Now()
		require.Equal(t, []any{"AD_HEAP", "refused", link.Pong{Digest: 2}}, []any{<-got, <-got, <-got})
		require.Equal(t, limits.FrameQuiet, time.Since(began), "the partial frame had swallowed the pong")
		require.Equal(t, 1, conn.Corrupt())
	})
}
