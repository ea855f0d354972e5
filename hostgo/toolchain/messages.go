package toolchain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// deviceField is a field of a hub's message, as the firmware's reader sees it.
type deviceField struct {
	key    string
	kind   string // a key of cTypes
	detail bool   // It is one of link.Details, which the dial stores for each session.
}

var (
	cTypes = map[string]string{"TEXT": "span_t", "NUMBER": "int64_t", "OPTIONAL": "optional_t", "FLAG": "bool"}
	kinds  = map[any]string{"string": "TEXT", "base64": "TEXT", "integer": "NUMBER", "boolean": "FLAG"}

	// untabled fields are lists, which message.c reads by hand, and those that a dial has no use for.
	untabled = []string{"caps", "rows", "answer", "at", "digest", "host", "prompt", "tag"}
	// identity is the fields of an agent message that are not details.
	identity = []string{"id", "name", "harness", "rev", "before"}

	capital = regexp.MustCompile("[A-Z]")
)

// deviceFields lists the fields of every message from a hub to a dial. The reader has one table for them all, so a
// key must have the same type wherever it appears.
func deviceFields(contract []byte) ([]deviceField, error) {
	var directions map[string]map[string]map[string]any
	if err := json.Unmarshal(contract, &directions); err != nil {
		return nil, fmt.Errorf("contract/messages.json: %w", err)
	}
	fields := map[string]deviceField{}
	for t, message := range directions["hub_to_dial"] {
		for key, shape := range message {
			if key = strings.TrimSuffix(key, "?"); slices.Contains(untabled, key) {
				continue
			}
			field := deviceField{key: key, kind: kinds[fmt.Sprint(shape)], detail: t == "agent" && !slices.Contains(identity, key)}
			if field.detail && field.kind == "NUMBER" {
				field.kind = "OPTIONAL"
			}
			if other, seen := fields[key]; field.kind == "" || seen && other != field {
				return nil, fmt.Errorf("a dial cannot read %q in %s: use a string, an integer or a boolean, under a key that no other message uses differently", key, t)
			}
			fields[key] = field
		}
	}
	// Grouping by type leaves no padding in the C struct.
	return slices.SortedFunc(maps.Values(fields), func(a, b deviceField) int {
		return strings.Compare(a.kind+a.key, b.kind+b.key)
	}), nil
}

func cMessages(contract []byte) ([]byte, error) {
	fields, err := deviceFields(contract)
	var members, table, details, detailTable bytes.Buffer
	for _, f := range fields {
		name := strings.ToLower(capital.ReplaceAllString(f.key, "_$0"))
		fmt.Fprintf(&members, " \\\n    %s %s;", cTypes[f.kind], name)
		fmt.Fprintf(&table, " \\\n    FIELD(%q, %s, %s),", f.key, f.kind, name)
		if !f.detail {
			continue
		}
		fmt.Fprintf(&detailTable, " \\\n    DETAIL(%s, %s),", f.kind, name)
		if f.kind == "TEXT" {
			fmt.Fprintf(&details, "    char %s[LIMIT_%s_BYTES + 1];\n", name, strings.ToUpper(name))
		} else {
			fmt.Fprintf(&details, "    %s %s;\n", cTypes[f.kind], name)
		}
	}
	return fmt.Appendf(nil, messagesHeader, &details, &detailTable, &members, &table), err
}

const messagesHeader = "// Code generated from contract/messages.json by `go tool mage generate`. DO NOT EDIT.\n" + `// clang-format off

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "contract_limits.h"

// A figure from 0 to 65535 that may be unknown.
typedef struct {
    uint16_t value;
    bool known;
} optional_t;

// What a dial shows about a session besides its turns. A text is empty when it is unknown.
typedef struct {
%s} dial_details_t;

#define DETAIL_FIELDS%s

// The fields of every message from a hub, as members of message_t and as rows of its reader's table.
#define MESSAGE_MEMBERS%s

#define MESSAGE_FIELDS%s
`
