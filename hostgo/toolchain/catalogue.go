package toolchain

import (
	"bytes"
	"fmt"
	"strings"
)

const catalogueFolder = "firmware/components/agent/claw/model"

// cCatalogue builds the model catalogue into the firmware, as a string.
func cCatalogue(catalogue []byte) []byte {
	out := bytes.NewBufferString("// Code generated from models.json by `go tool mage generate`. DO NOT EDIT.\n\n" +
		"#pragma once\n\n// clang-format off\nstatic const char models_json[] =")
	for line := range strings.Lines(string(catalogue)) {
		fmt.Fprintf(out, "\n    %q", line)
	}
	out.WriteString(";\n")
	return out.Bytes()
}
