//go:build cgo

package clawtest

import (
	"fmt"
	"strings"
)

// Furnish stores as many memories, skills and tools of the user's own as a request can list.
func (m *MemoryFiles) Furnish() {
	for i := range 48 {
		m.Put(fmt.Sprintf("/claw/memory/note-%02d.md", i), "About it\n\nAll of it\n")
	}
	for i := range 24 {
		m.Put(fmt.Sprintf("/root/skills/skill-%02d.lua", i), "-- Does it\n")
	}
	for i := range 16 {
		m.Put(fmt.Sprintf("/claw/tools/routine_%02d", i), `{"version":1,"description":"When asked","action":"Do it"}`)
	}
}

// Overhead returns the cost of what happens during a call. Written leaves out what the conversations, the memories
// and the user's files have grown by.
func (m *MemoryFiles) Overhead(during func()) Cost {
	kept := func() (size int) {
		for name, content := range m.All() {
			if strings.HasPrefix(name, "/claw/sessions/") || strings.HasPrefix(name, "/claw/memory/") || strings.HasPrefix(name, "/root/") {
				size += len(content)
			}
		}
		return size
	}
	before := kept()
	m.Cost()
	during()
	cost := m.Cost()
	cost.Written -= kept() - before
	return cost
}
