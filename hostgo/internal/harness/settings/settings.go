// Package settings adds command hooks to a harness's settings and takes them out again, leaving every other byte
// as it was. In JSON it knows the layout that Claude Code, Codex, Gemini CLI and Qwen Code share:
//
//	{"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "..."}]}]}}
package settings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// A Hook is a command that a harness runs on an event.
type Hook struct {
	Event   string
	Command string
	Timeout int // in the harness's own unit
	Async   bool
	// Matcher names the one tool that it runs for. Only a TOMLEditor has that.
	Matcher string
}

// Traces are what Remove cannot tell from a file that holds the hooks: which of its parts were there before, empty.
type Traces struct {
	// Absent means that there was no file.
	Absent bool `json:"absent,omitempty"`
	// Blank is the content of a file that held no JSON.
	Blank *string `json:"blank,omitempty"`
	// Empty maps the JSON pointer of each empty object or array to the space inside it.
	Empty map[string]string `json:"empty,omitempty"`
}

// An Editor changes the hooks whose command it owns.
type Editor struct {
	Owns func(command string) bool
	Layout
}

// Layout says how a harness reads its file.
type Layout struct {
	// Comments says that it takes comments and trailing commas.
	Comments bool
	// ByPosition says that it knows a hook by its place. Remove then leaves an empty group in front of the user's own,
	// and Add fills that again.
	ByPosition bool
}

// Add returns settings with the hooks after the user's own. Nil stands for a file that does not exist.
func (e Editor) Add(data []byte, hooks []Hook) ([]byte, Traces, error) {
	doc, err := e.parse(data)
	if err != nil {
		return nil, Traces{}, err
	}
	traces := tracesOf(data, doc)
	if member(doc.top, "hooks") == nil {
		doc.appendMember(doc.top, 0, "hooks", &hujson.Object{})
	}
	events, isObject := member(doc.top, "hooks").(*hujson.Object)
	if !isObject {
		return nil, Traces{}, errors.New(`its "hooks" must be an object`)
	}
	for _, hook := range hooks {
		if member(events, hook.Event) == nil {
			doc.appendMember(events, 1, hook.Event, &hujson.Array{})
		}
		groups, isArray := member(events, hook.Event).(*hujson.Array)
		if !isArray {
			return nil, Traces{}, fmt.Errorf(`its "hooks.%s" must be a list`, hook.Event)
		}
		if at := slices.IndexFunc(groups.Elements, isVacant); e.ByPosition && at >= 0 && at < len(groups.Elements)-1 {
			groups.Elements[at].Value = hook.group()
		} else {
			doc.appendElement(groups, 2, hook.group())
		}
	}
	return doc.bytes(), traces, nil
}

// Remove returns settings without the owned hooks. Given the traces from Add, it undoes Add byte for byte.
func (e Editor) Remove(data []byte, traces Traces) ([]byte, error) {
	doc, err := e.parse(data)
	if err != nil {
		return nil, err
	}
	if len(e.list(doc)) == 0 {
		return data, nil
	}
	events := member(doc.top, "hooks").(*hujson.Object)
	deleteMembers(events, func(event hujson.ObjectMember) bool {
		groups, isArray := event.Value.Value.(*hujson.Array)
		if !isArray || len(groups.Elements) == 0 {
			return false
		}
		e.removeFrom(groups)
		return len(groups.Elements) == 0 && !traces.restore("/hooks/"+text(event.Name.Value), &groups.AfterExtra)
	})
	if len(events.Members) == 0 && !traces.restore("/hooks", &events.AfterExtra) {
		deleteMembers(doc.top, func(m hujson.ObjectMember) bool { return m.Value.Value == hujson.ValueTrimmed(events) })
	}
	if len(doc.top.Members) == 0 && doc.root.IsStandard() {
		switch {
		case traces.Absent:
			return nil, nil
		case traces.Blank != nil:
			return []byte(*traces.Blank), nil
		}
		traces.restore("", &doc.top.AfterExtra)
	}
	return doc.bytes(), nil
}

// List returns the owned hooks.
func (e Editor) List(data []byte) ([]Hook, error) {
	doc, err := e.parse(data)
	if err != nil {
		return nil, err
	}
	return e.list(doc), nil
}

func (e Editor) parse(data []byte) (*document, error) {
	doc, err := parse(data)
	if err == nil && !e.Comments && !doc.root.IsStandard() {
		return nil, errors.New("it has a comment or a trailing comma, for which the harness ignores the whole file")
	}
	return doc, err
}

func (e Editor) list(doc *document) []Hook {
	var hooks []Hook
	for _, event := range eventsOf(doc) {
		for _, group := range elements(event.Value.Value) {
			for _, entry := range elements(field(group, "hooks")) {
				if !e.owns(entry) {
					continue
				}
				timeout, _ := field(entry, "timeout").(hujson.Literal)
				hooks = append(hooks, Hook{
					Event: text(event.Name.Value), Command: text(field(entry, "command")),
					Timeout: int(timeout.Int()), Async: text(field(entry, "async")) == "true",
				})
			}
		}
	}
	return hooks
}

func (e Editor) owns(entry hujson.Value) bool { return e.Owns(text(field(entry, "command"))) }

// Places lists where the owned hooks are, or else the others, as EVENT:GROUP:HOOK.
func (e Editor) Places(data []byte, owned bool) (places []string) {
	doc, err := e.parse(data)
	if err != nil {
		return nil
	}
	for _, event := range eventsOf(doc) {
		for i, group := range elements(event.Value.Value) {
			for j, entry := range elements(field(group, "hooks")) {
				if e.owns(entry) == owned {
					places = append(places, fmt.Sprint(text(event.Name.Value), ":", i, ":", j))
				}
			}
		}
	}
	return places
}

func (e Editor) removeFrom(groups *hujson.Array) {
	emptied := map[hujson.ValueTrimmed]bool{}
	for _, group := range groups.Elements {
		if e.emptyGroup(group) {
			emptied[group.Value] = true
		} else if e.ByPosition {
			clear(emptied) // They hold this one's place.
		}
	}
	deleteElements(groups, func(group hujson.Value) bool {
		object, isObject := group.Value.(*hujson.Object)
		return isObject && emptied[object]
	})
}

// isVacant reports whether a group has nothing but an empty list of hooks.
func isVacant(group hujson.Value) bool {
	entries, isArray := field(group, "hooks").(*hujson.Array)
	return isArray && len(entries.Elements) == 0 && len(group.Value.(*hujson.Object).Members) == 1
}

// emptyGroup takes the owned hooks out of a group, and reports whether they were all that it held.
func (e Editor) emptyGroup(group hujson.Value) bool {
	entries, isArray := field(group, "hooks").(*hujson.Array)
	if !isArray || len(entries.Elements) == 0 {
		return false
	}
	deleteElements(entries, e.owns)
	return len(entries.Elements) == 0
}

func (h Hook) group() hujson.ValueTrimmed {
	entry := `"type": "command", "command": ` + string(hujson.String(h.Command))
	if h.Timeout != 0 {
		entry += fmt.Sprintf(`, "timeout": %d`, h.Timeout)
	}
	if h.Async {
		entry += `, "async": true`
	}
	// Nothing looks inside the group before it is written, and a literal is written as it stands.
	return hujson.Literal(`{ "hooks": [{ ` + entry + ` }] }`)
}

func tracesOf(data []byte, doc *document) Traces {
	if data == nil {
		return Traces{Absent: true}
	}
	if isBlank(data) {
		return Traces{Blank: new(string(data))}
	}
	empty := map[string]string{}
	note := func(pointer string, value hujson.ValueTrimmed) {
		if object, ok := value.(*hujson.Object); ok && len(object.Members) == 0 {
			empty[pointer] = string(object.AfterExtra)
		}
		if array, ok := value.(*hujson.Array); ok && len(array.Elements) == 0 {
			empty[pointer] = string(array.AfterExtra)
		}
	}
	note("", doc.top)
	note("/hooks", member(doc.top, "hooks"))
	for _, event := range eventsOf(doc) {
		note("/hooks/"+text(event.Name.Value), event.Value.Value)
	}
	return Traces{Empty: empty}
}

// restore gives a container that is empty again its old inside, and reports whether it was there before Add.
func (t Traces) restore(pointer string, inside *hujson.Extra) bool {
	space, existed := t.Empty[pointer]
	if existed {
		*inside = hujson.Extra(space)
	}
	return existed
}

func eventsOf(doc *document) []hujson.ObjectMember {
	if events, isObject := member(doc.top, "hooks").(*hujson.Object); isObject {
		return events.Members
	}
	return nil
}

func elements(value hujson.ValueTrimmed) []hujson.Value {
	if array, isArray := value.(*hujson.Array); isArray {
		return array.Elements
	}
	return nil
}

func field(value hujson.Value, key string) hujson.ValueTrimmed {
	if object, isObject := value.Value.(*hujson.Object); isObject {
		return member(object, key)
	}
	return nil
}
