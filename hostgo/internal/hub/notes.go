package hub

import (
	"slices"

	"agentdial/hostgo/internal/protocol/limits"
)

// notes is what an adapter left in a session's mailbox, oldest first.
type notes []note

type note struct{ key, value string }

func (n *notes) merge(changes map[string]string) {
	*n = slices.DeleteFunc(*n, func(old note) bool {
		_, changed := changes[old.key]
		return changed
	})
	for key, value := range changes {
		if value != "" {
			*n = appendNewest(*n, note{key, value}, limits.Notes)
		}
	}
}

func (n notes) all() map[string]string {
	all := make(map[string]string, len(n))
	for _, note := range n {
		all[note.key] = note.value
	}
	return all
}

// appendNewest adds to a list that drops its oldest entry when it is full.
func appendNewest[T any](list []T, entry T, most int) []T {
	if len(list) == most {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, entry)
}
