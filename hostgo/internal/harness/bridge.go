package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

// A Bridged harness loads a script of the dial's, which runs `agent-dial bridge NAME` for as long as it lives. The
// script only passes on events and carries out orders, each a line of JSON; what they mean is the Translator's job.
type Bridged interface {
	Name() string
	Translator(to Bridge) Translator
}

// A Bridge is a Translator's way to both sides.
type Bridge struct {
	// Tell sends messages to the hub, as client.Keeper.Send does.
	Tell func(...protocol.Message)
	// Order sends a value to the script.
	Order func(any)
	// Own makes a session this process's. If another has it open, it gets a tile of its own.
	Own func(*Session)
}

// A Translator stands between one script and the hub. Its methods are never called at the same time. If it is also an
// io.Closer, it is closed when the script has gone.
type Translator interface {
	// FromScript takes one event, which is a JSON object.
	FromScript(event []byte) error
	// FromHub takes a TurnStop, TurnSend, Answer or QuestionClose.
	FromHub(protocol.Message)
}

// RunBridge serves a script until its events end. An event that cannot be used is reported to faults and skipped.
func RunBridge(h Bridged, hub client.Client, events io.Reader, orders, faults io.Writer) error {
	noteFired(hub.Home, h.Name())
	var mu sync.Mutex
	var translator Translator
	keeper := hub.Keep(func(m protocol.Message) {
		mu.Lock()
		defer mu.Unlock()
		translator.FromHub(m)
	})
	defer keeper.Close()
	// A script that no longer reads has gone, and its events end too.
	order := func(order any) { _ = json.NewEncoder(orders).Encode(order) }
	owned := ownership{hub.Home, map[string]*flock.Flock{}}
	defer owned.release()
	translator = h.Translator(Bridge{unlessProxied(keeper.Send), order, owned.take})

	for lines := bufio.NewReader(events); ; {
		event, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		mu.Lock()
		err = translator.FromScript(bytes.TrimPrefix(event, []byte(byteOrderMark)))
		mu.Unlock()
		if err != nil {
			fmt.Fprintf(faults, "agent-dial bridge %s: %v\n", h.Name(), err)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if closer, ok := translator.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
