package harness

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/process"
)

// claimsVariable holds the process id of an ACP proxy, a space, and the folder of its Claims.
const claimsVariable = "AGENT_DIAL_ACP"

// AnySession stands for a session that is being opened, whose hooks run before the proxy learns its id.
const AnySession = ""

var errProxied = errors.New("an ACP proxy reports this session")

// Claims is a folder with a mark for each session that an ACP proxy reports. The agent's own hooks and plugins stand
// back for those, and only those: another agent that it starts keeps its tile.
type Claims string

// Variable returns the environment entry by which the agent's hooks find this process's claims.
func (c Claims) Variable() string {
	return claimsVariable + "=" + strconv.Itoa(os.Getpid()) + " " + string(c)
}

// Set claims a session or gives it up. If that fails the session only has two tiles.
func (c Claims) Set(session string, claimed bool) {
	if c == "" {
		return
	}
	if claimed {
		_ = os.WriteFile(c.mark(session), nil, 0o600)
	} else {
		_ = os.Remove(c.mark(session))
	}
}

func (c Claims) mark(session string) string {
	return filepath.Join(string(c), Fingerprint([]byte(session)))
}

func isProxied(session string) bool {
	owner, folder, found := strings.Cut(os.Getenv(claimsVariable), " ")
	if !found {
		return false
	}
	pid, _ := strconv.Atoi(owner)
	_, running := process.Find(pid) // A harness's background server may outlive the proxy that started it.
	return running && slices.ContainsFunc([]string{AnySession, session}, func(id string) bool {
		_, err := os.Stat(Claims(folder).mark(id))
		return err == nil
	})
}

// unlessProxied returns a way to the hub that drops the messages about claimed sessions.
func unlessProxied(tell func(...protocol.Message)) func(...protocol.Message) {
	if os.Getenv(claimsVariable) == "" {
		return tell
	}
	return func(messages ...protocol.Message) {
		tell(slices.DeleteFunc(slices.Clone(messages), func(m protocol.Message) bool {
			_, session, _ := strings.Cut(reflect.ValueOf(m).FieldByName("ID").String(), ":")
			return isProxied(session)
		})...)
	}
}
