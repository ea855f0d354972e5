package toolcall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"agentdial/hostgo/internal/protocol"
)

// leaveEmpty is the last option of a field that is not required.
const leaveEmpty = "Leave empty"

// A Form is what an MCP server asks a person to fill in.
type Form struct {
	// Call has no Questions if a field is not simple, and its request then only says that the form waits.
	Call
	fields []field
}

// A field is one property of a form's schema.
type field struct {
	choices
	Type, Title, Description, Format, Pattern string
	Items                                     choices
	MinItems, MaxItems, MinLength, MaxLength  int

	name   string
	values []any // for each option but leaveEmpty
}

// choices are a field's values, in any of the ways that MCP has of listing them.
type choices struct {
	Enum, EnumNames []string
	OneOf, AnyOf    []struct{ Const, Title string }
}

// NewForm reads a form's schema. The simple fields are a choice, several choices, yes or no, and plain text.
func NewForm(server, message string, schema json.RawMessage) Form {
	form := Form{Call: Call{Kind: Question, Tool: server + " has a form", Subject: server + ": " + message}}
	var object struct {
		Properties json.RawMessage
		Required   []string
	}
	_ = json.Unmarshal(schema, &object)
	properties := json.NewDecoder(bytes.NewReader(object.Properties)) // A map would lose their order.
	if open, _ := properties.Token(); open != json.Delim('{') {
		return form
	}
	var items []protocol.Item
	for properties.More() {
		var f field
		key, _ := properties.Token()
		if f.name, _ = key.(string); properties.Decode(&f) != nil {
			return form
		}
		item, simple := f.item()
		if !simple {
			return form
		}
		if !slices.Contains(object.Required, f.name) {
			item.Options = append(item.Options, leaveEmpty)
		}
		items, form.fields = append(items, item), append(form.fields, f)
	}
	form.Questions = items
	return form
}

func (f *field) item() (item protocol.Item, simple bool) {
	item = protocol.Item{Key: "field " + f.name, Q: strings.TrimSpace(cmp.Or(f.Title, f.name) + "\n" + f.Description), Multi: f.Type == "array"}
	offer := func(label string, value any) {
		item.Options, f.values = append(item.Options, label), append(f.values, value)
	}
	listed := f.choices
	if item.Multi {
		listed = f.Items
	}
	for i, value := range listed.Enum {
		if i < len(listed.EnumNames) {
			offer(listed.EnumNames[i], value)
		} else {
			offer(value, value)
		}
	}
	for _, choice := range slices.Concat(listed.OneOf, listed.AnyOf) {
		offer(cmp.Or(choice.Title, choice.Const), choice.Const)
	}
	if f.Type == "boolean" {
		offer("Yes", true)
		offer("No", false)
	}
	// A field with a rule stays at the terminal, which can say that an answer breaks it.
	item.FreeText = f.Type == "string" && f.values == nil && f.Format+f.Pattern == "" && f.MinLength <= 1 && f.MaxLength == 0
	return item, item.FreeText || f.values != nil && f.MinItems <= 1 && (f.MaxItems == 0 || f.MaxItems >= len(f.values))
}

// Content returns the form as a reply fills it in, or nil if the reply does not answer it.
func (form Form) Content(reply protocol.Reply) map[string]any {
	if len(Answers(form.Questions, reply)) == 0 {
		return nil
	}
	content := map[string]any{}
	for i, f := range form.fields {
		var picked []any
		for at, value := range f.values {
			if slices.Contains(reply.Picks[i], at) {
				picked = append(picked, value)
			}
		}
		switch {
		case picked != nil && f.Type == "array":
			content[f.name] = picked
		case picked != nil:
			content[f.name] = picked[0]
		case i < len(reply.Written) && reply.Written[i] != "":
			content[f.name] = reply.Written[i]
		}
	}
	return content
}
