package hub

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/redact"
)

const (
	qualifierMark = " · "
	// succession is how soon after a session's end another may take its name and place, as after /clear.
	succession = 10 * time.Second
)

var (
	// nameRoom bounds the memory that a name takes. It is more than any screen shows.
	nameRoom = protocol.Field{Chars: 256, Bytes: 1024}
	taskRoom = protocol.Field{Chars: 24, Bytes: 72}
)

// Names is a set of names that are in use.
type Names map[string]bool

// Claim returns a name that fits the room, with a number after it if it is in use, and marks the result as in use.
func (n Names) Claim(wanted string, room protocol.Field) string {
	name := room.CutMiddle(wanted)
	for number := 2; n[name]; number++ {
		suffix := fmt.Sprintf(" %d", number)
		name = protocol.Field{Chars: room.Chars - len(suffix), Bytes: room.Bytes - len(suffix)}.CutMiddle(wanted) + suffix
	}
	n[name] = true
	return name
}

// naming is how a session got its Name.
type naming struct {
	ownName string // what its adapter or its folder calls it
	// storedName has no word of a prompt, and so may be written to disk. It is Name, unless nameByTask changed that.
	storedName string
	numbered   bool // Only a number tells it from another, so far.
}

// rename tells a session from those with the same name by its branch or its parent folder, or else by a number until
// its task is known. After that a name changes only if its adapter changes it.
func (h *Hub) rename(s *Session, own string) {
	if own == s.ownName {
		return
	}
	h.releaseName(s)
	s.ownName = own
	wanted := s.baseName()
	if h.names[wanted] {
		wanted += h.qualifier(s)
	}
	h.claimName(s, wanted)
}

func (h *Hub) claimName(s *Session, wanted string) {
	s.numbered = h.names[wanted]
	s.Name = h.names.Claim(wanted, nameRoom)
	s.storedName = s.Name
}

func (h *Hub) releaseName(s *Session) {
	delete(h.names, s.Name)
	delete(h.names, s.storedName)
}

func (s *Session) baseName() string {
	if s.Host != "" {
		return s.Host + ": " + s.ownName
	}
	return s.ownName
}

func (h *Hub) qualifier(s *Session) string {
	parent := func(s *Session) string {
		above, _ := splitFolder(s.Folder)
		_, name := splitFolder(above)
		return name
	}
	branch, folder := s.Branch, parent(s)
	for _, other := range h.sessions {
		if other == s || other.ownName != s.ownName || other.Host != s.Host {
			continue
		}
		if other.Branch == branch {
			branch = ""
		}
		if parent(other) == folder || other.Folder == "" {
			folder = ""
		}
	}
	if qualifier := cmp.Or(branch, folder); qualifier != "" {
		return qualifierMark + qualifier
	}
	return ""
}

// nameByTask replaces a session's number with the start of its title or prompt, once, if that tells it from the others.
// It reports whether it did.
func (h *Hub) nameByTask(s *Session) bool {
	if !s.numbered {
		return false
	}
	task := taskRoom.Cut(redact.Text(start(cmp.Or(s.Title, s.Prompt))))
	wanted := s.baseName() + qualifierMark + task
	if task == "" || h.names[wanted] {
		return false
	}
	s.Name, s.numbered = h.names.Claim(wanted, nameRoom), false
	return true
}

// succeed gives a new session the place of one that its process has just ended, and its name if that still fits.
func (h *Hub) succeed(s *Session, own string) {
	for i, ended := range h.ended {
		if ended.hasProcess && ended.process == s.process && ended.scope == s.scope && ended.Harness == s.Harness &&
			ended.Folder == s.Folder && h.Now().Sub(ended.heard) < succession {
			h.ended = append(h.ended[:i], h.ended[i+1:]...)
			if s.Order = ended.Order; ended.ownName == own && !h.names[ended.Name] && !h.names[ended.storedName] {
				s.Name, s.naming = ended.Name, ended.naming
				h.names[s.Name], h.names[s.storedName] = true, true
			}
			return
		}
	}
}

// splitFolder takes either kind of separator, since the folder may be on another host.
func splitFolder(folder string) (parent, name string) {
	folder = strings.TrimRight(folder, `/\`)
	at := strings.LastIndexAny(folder, `/\`) + 1
	return folder[:at], folder[at:]
}
