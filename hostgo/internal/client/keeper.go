package client

import (
	"context"
	"sync"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

const (
	shortestGap = 100 * time.Millisecond
	longestGap  = 2 * time.Second
	// closeTimeout is how long Close waits for a hub that is slow to take the last messages.
	closeTimeout = 3 * time.Second
)

// A Keeper is the connection of an adapter that lives as long as its sessions. It remembers them, their turns and
// their open requests, and gives all that to each new hub with whatever ended meanwhile, so its user sees neither an
// absent hub nor a restart.
type Keeper struct {
	client Client
	handle func(protocol.Message)

	mu      sync.Mutex
	queue   []protocol.Message
	closing bool
	wake    chan struct{}
	cancel  context.CancelFunc
	done    chan struct{}

	// The rest belongs to the keeper's goroutine.
	snapshot snapshot
	conn     *Conn // nil while there is no hub
	awaited  int   // Mailboxes that conn has yet to bring
	refusal  error // the hub's latest
	retry    <-chan time.Time
	gap      time.Duration
}

// Keep returns a Keeper, which connects at its first Hello. It calls handle, on one goroutine, with each TurnStop,
// TurnSend, Answer and QuestionClose. The handler may call Send, and should return soon.
func (c Client) Keep(handle func(protocol.Message)) *Keeper {
	ctx, cancel := context.WithCancel(context.Background())
	k := &Keeper{client: c, handle: handle, wake: make(chan struct{}, 1), cancel: cancel, done: make(chan struct{})}
	go k.run(ctx)
	return k
}

// Send queues an adapter's messages, for any number of sessions. It never blocks, and any goroutine may call it.
//
// A Hello replaces the one that is kept for its session, so it should be whole. A Question needs a RequestID that is
// never used again. It ends with one Answer or one QuestionClose to the handler, unless a QuestionClose with that id
// withdraws it first; if an answer then still arrives, the dials are told that it came late. A Question with no Wait
// stays until a dial comes, and one with a Wait is handed back when no hub can be reached. One that waits
// at the terminal is told to each new hub until it is withdrawn or its turn ends.
func (k *Keeper) Send(messages ...protocol.Message) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.queue = append(k.queue, messages...)
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Close delivers what is queued and hangs up, which ends the sessions that have neither a PID nor a TTL. The handler
// is not called after it returns, and must not call it.
func (k *Keeper) Close() {
	k.mu.Lock()
	k.closing = true
	k.mu.Unlock()
	k.Send()
	defer time.AfterFunc(closeTimeout, k.cancel).Stop()
	<-k.done
}

func (k *Keeper) run(ctx context.Context) {
	defer close(k.done)
	defer k.cancel()
	for k.step(ctx) {
		continue
	}
	if k.conn != nil {
		_ = k.conn.Finish(ctx) // Nobody is left to tell of a refusal.
	}
}

// step waits for one event and handles it. It returns false once the keeper is closed or the context has ended.
func (k *Keeper) step(ctx context.Context) bool {
	var incoming <-chan protocol.Message
	if k.conn != nil {
		incoming = k.conn.incoming
	}
	select {
	case <-ctx.Done():
		return false
	case <-k.retry:
		k.deliver(ctx, nil)
	case m, open := <-incoming:
		if open {
			k.receive(m)
		} else {
			k.lose()
		}
	case <-k.wake:
		k.mu.Lock()
		batch, closing := k.queue, k.closing
		k.queue = nil
		k.mu.Unlock()
		if len(batch) > 0 {
			k.deliver(ctx, batch)
		}
		return !closing
	}
	return true
}

// deliver sends a batch, after the whole snapshot if the hub is new.
func (k *Keeper) deliver(ctx context.Context, batch []protocol.Message) {
	before := k.snapshot.messages()
	ended := k.snapshot.apply(batch)
	batch = append(batch, k.snapshot.probe()...)
	if k.await(hellos(batch)); k.conn != nil && k.conn.Send(ctx, batch...) != nil {
		k.lose()
	}
	if k.conn == nil && !k.connect(ctx, append(before, batch...)) {
		ended = append(ended, k.snapshot.giveUp()...)
	}
	for _, m := range ended {
		k.handle(m)
	}
}

func (k *Keeper) connect(ctx context.Context, messages []protocol.Message) bool {
	k.retry = nil
	for i, m := range messages {
		hello, isHello := m.(protocol.Hello)
		if !isHello {
			continue
		}
		conn, _, err := k.client.Open(ctx, hello, messages[i+1:]...)
		if err == nil {
			k.conn, k.gap, k.awaited = conn, 0, 0
			k.await(hellos(messages[i+1:]))
			conn.listen()
			return true
		}
		k.retryLater()
		break
	}
	return false
}

// await changes the number of Mailboxes that are due. With none, the hub has read all that was sent.
func (k *Keeper) await(more int) {
	if k.awaited += more; k.awaited == 0 && k.conn != nil {
		k.snapshot.unconfirmed = nil
	}
}

func hellos(messages []protocol.Message) (count int) {
	for _, m := range messages {
		if _, isHello := m.(protocol.Hello); isHello {
			count++
		}
	}
	return count
}

func (k *Keeper) retryLater() {
	k.gap = min(max(2*k.gap, shortestGap), longestGap)
	k.retry = time.After(k.gap)
}

func (k *Keeper) receive(m protocol.Message) {
	switch m := m.(type) {
	case protocol.Mailbox:
		k.await(-1)
	case protocol.Error:
		k.refusal = m
		k.receive(protocol.QuestionClose{ID: m.ID, RequestID: m.RequestID, Reason: protocol.ReasonClosed})
	case protocol.Answer:
		if k.snapshot.forget(m.ID, m.RequestID, protocol.ReasonClosed) {
			k.Send(protocol.Receipt{ID: m.ID, RequestID: m.RequestID})
			k.handle(m)
		} else {
			k.Send(protocol.AnswerLate{ID: m.ID, RequestID: m.RequestID})
		}
	case protocol.QuestionClose:
		if m.Reason == protocol.ReasonTerminal {
			k.Send(protocol.Receipt{ID: m.ID, RequestID: m.RequestID})
		}
		if k.snapshot.forget(m.ID, m.RequestID, m.Reason) {
			k.handle(m)
		}
	case protocol.TurnStop:
		k.snapshot.setTurn(m.ID, nil)
		k.handle(m)
	case protocol.TurnSend:
		k.handle(m)
	}
}

func (k *Keeper) lose() {
	_ = k.conn.stream.Close()
	for m := range k.conn.incoming {
		k.receive(m)
	}
	k.conn = nil
	k.snapshot.waitUntil(time.Now().Add(limits.DialReturn))
	k.retryLater()
}
