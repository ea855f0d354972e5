package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/sys/home"
)

const (
	// The rest of the budget is for starting and ending the process.
	hubTimeout = limits.HookBudget * 4 / 5
	// Through a tunnel, reaching the hub takes two round trips.
	distantTimeout = 1500 * time.Millisecond
)

// endingSignals lack SIGPIPE, which also comes of a write to a hub that has died. A hook then asks the next one.
var endingSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT}

// RunHook is the whole of a hook process, after which the caller exits with 0. A harness reads any other status as an
// order to block, and hands stray output to the model, so faults go to standard error and no further.
func RunHook(h Hooked, args []string) {
	// These two are detached, so nobody would read of a fault.
	if slices.Equal(args, []string{deliverEvent}) {
		_ = deliver(context.Background(), os.Stdin)
		return
	} else if slices.Equal(args, []string{acceptedEvent}) {
		_ = awaitAccepted(context.Background(), os.Stdin)
		return
	}
	// A hook that does not wait is gone within its budget anyway, and listening for signals costs it two threads.
	signal.Ignore(endingSignals...)
	signal.Ignore(syscall.SIGPIPE)
	if dir, err := home.FromEnv(); err == nil {
		noteFired(dir, h.Name())
	}
	if err := runHook(context.Background(), h, args, os.Stdin, os.Stdout); err != nil && !errors.Is(err, errProxied) {
		fmt.Fprintf(os.Stderr, "agent-dial %s: %v\n", h.Name(), err)
	}
}

// UntilSignal returns a context that ends when the process is told to. A hook must use it to wait for a person.
func UntilSignal(ctx context.Context) context.Context {
	ctx, stop := signal.NotifyContext(ctx, endingSignals...)
	_ = stop // The handlers must stay until the process is gone.
	return ctx
}

func runHook(ctx context.Context, h Hooked, args []string, stdin io.Reader, stdout io.Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if len(args) == 0 {
		return errors.New("expected the name of a hook event; `agent-dial install` sets the hooks up")
	}
	decision, err := h.Hook(ctx, args[0], func(payload any) error { return readPayload(ctx, stdin, payload) })
	if decision == nil {
		return err
	}
	return errors.Join(err, json.NewEncoder(stdout).Encode(decision))
}

// HookClient returns a client that gives up on an absent or wedged hub within the hook's budget.
func HookClient() (client.Client, error) {
	hub, err := client.FromEnv()
	if hub.Timeout = hubTimeout; os.Getenv(client.DistantVariable) == "1" {
		hub.Timeout = distantTimeout
	}
	return hub, err
}

// SessionID returns the dial's id for one of a harness's sessions.
func SessionID(harness, session string) string {
	id := harness + ":" + session
	if len(id) > limits.IDBytes || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return harness + ":" + Fingerprint([]byte(session))
	}
	return id
}

// Fingerprint returns a short name that is the same for equal parts, in every process.
func Fingerprint(parts ...[]byte) string {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write(part)
		hash.Write([]byte{0})
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
