package toolchain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const generatedFromLimits = "// Code generated from contract/limits.json by `go tool mage generate`. DO NOT EDIT.\n\n"

type limit struct {
	Value int
	Doc   string
}

// Generate rewrites contract/messages.json from the Go types, and the sources that come from the contract and the
// model catalogue. The types use the limits, so those are written first.
func Generate(root string) error {
	if err := writeGenerated(root); err != nil {
		return err
	}
	if err := commandIn(root, "go", "test", "./hostgo/internal/protocol", "-run", "TheContract", "-update").Run(); err != nil {
		return err
	}
	return writeGenerated(root)
}

func writeGenerated(root string) error {
	files, err := generatedFiles(root)
	if err != nil {
		return err
	}
	for path, text := range files {
		if err := os.WriteFile(filepath.Join(root, path), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generatedFiles returns what each generated file should hold, by its path under root.
func generatedFiles(root string) (map[string][]byte, error) {
	data, err := os.ReadFile(filepath.Join(root, "contract", "limits.json"))
	if err != nil {
		return nil, err
	}
	var limits map[string]limit
	if err := json.Unmarshal(data, &limits); err != nil {
		return nil, fmt.Errorf("contract/limits.json: %w", err)
	}
	goSource, err := goLimits(limits)
	if err != nil {
		return nil, err
	}
	catalogue, err := os.ReadFile(filepath.Join(root, catalogueFolder, "models.json"))
	if err != nil {
		return nil, err
	}
	messages, err := os.ReadFile(filepath.Join(root, "contract", "messages.json"))
	if err == nil {
		messages, err = cMessages(messages)
	}
	if err != nil {
		return nil, err
	}
	return map[string][]byte{
		"firmware/components/core/dial/include/contract_messages.h": messages,
		catalogueFolder + "/models_json.h":                          cCatalogue(catalogue),
		"firmware/components/core/base/include/contract_limits.h":   cLimits(limits),
		"hostgo/internal/protocol/limits/limits.go":                 goSource,
	}, nil
}

func cLimits(limits map[string]limit) []byte {
	out := bytes.NewBufferString(generatedFromLimits + "#pragma once\n")
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		fmt.Fprintf(out, "\n// %s\n#define LIMIT_%s %d\n", limits[name].Doc, strings.ToUpper(name), limits[name].Value)
	}
	return out.Bytes()
}

func goLimits(limits map[string]limit) ([]byte, error) {
	out := bytes.NewBufferString(generatedFromLimits +
		"// Package limits holds the contract's sizes and timings.\npackage limits\n\nimport \"time\"\n\nconst (\n")
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		stem, isTime := strings.CutSuffix(name, "_ms")
		fmt.Fprintf(out, "// %s\n%s = %d", limits[name].Doc, goName(stem), limits[name].Value)
		if isTime {
			out.WriteString(" * time.Millisecond")
		}
		out.WriteString("\n")
	}
	out.WriteString(")\n")
	return format.Source(out.Bytes())
}

func goName(snake string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(snake, "_") {
		switch word {
		case "id", "json", "pcm":
			name.WriteString(strings.ToUpper(word))
		default:
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return name.String()
}
