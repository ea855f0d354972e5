package home

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const sessionsFolder = "sessions"

// Session is what the next hub needs to show a session that has only hooks, and so no connection to announce it
// again. It holds no activity line, recap or request's text.
type Session struct {
	Version int `json:"version"`
	// Hello announces the session, as on the adapter socket.
	Hello json.RawMessage `json:"hello"`
	// Started tells the harness's process from a later one with its id.
	Started uint64    `json:"started,omitempty"`
	Heard   time.Time `json:"heard,omitzero"`
	Since   time.Time `json:"since,omitzero"`   // when its turn began, if it works
	Stopped time.Time `json:"stopped,omitzero"` // when its turn was stopped, if that is pending
	Name    string    `json:"name,omitempty"`   // as it was told from others with the name in Hello
	Waits   []Wait    `json:"waits,omitempty"`
	Outcome string    `json:"outcome,omitempty"` // of its last turn
	Unseen  time.Time `json:"unseen,omitzero"`   // when that failed or ended on a question, if nobody has looked
}

// Wait is a request that waits at a session's terminal.
type Wait struct {
	RequestID string    `json:"requestId"`
	Tag       string    `json:"tag,omitempty"`
	Hold      bool      `json:"hold,omitempty"`
	Since     time.Time `json:"since"`
}

func sessionFile(id string) string {
	return filepath.Join(sessionsFolder, hex.EncodeToString([]byte(id))+".json")
}

// SaveSession does not wait for the disk, as a hook waits for it and only the hub's death has to be outlasted.
func (d Dir) SaveSession(id string, session Session) error {
	session.Version = format
	data, err := json.Marshal(session)
	if err != nil {
		return err
	}
	// Unlike MkdirAll, this does not bring back a hub's folder that was deleted.
	if err := os.Mkdir(d.Path(sessionsFolder), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	draft := d.Path(sessionsFolder, "draft")
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, d.Path(sessionFile(id)))
}

// DropSession deletes what SaveSession wrote.
func (d Dir) DropSession(id string) error { return os.Remove(d.Path(sessionFile(id))) }

// Sessions returns the sessions that were saved. One that cannot be read is left for its next hook to announce.
func (d Dir) Sessions() []Session {
	var sessions []Session
	files, _ := os.ReadDir(d.Path(sessionsFolder)) // With no folder there are none.
	for _, file := range files {
		var session Session
		if filepath.Ext(file.Name()) == ".json" && d.load(filepath.Join(sessionsFolder, file.Name()), &session) == nil {
			sessions = append(sessions, session)
		}
	}
	return sessions
}
