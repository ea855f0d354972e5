package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// A part is a file and its place in flash.
type part struct {
	offset int
	file   string
}

// A firmware is what a build made. Its otadata is blank, which makes the bootloader start the first app slot.
type firmware struct {
	bootloader, table, otadata, app part
	partitions                      table
}

func readFirmware(dir string) (firmware, error) {
	var f firmware
	list := filepath.Join(dir, "flasher_args.json")
	data, err := os.ReadFile(list)
	if err != nil {
		return f, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		return f, fmt.Errorf("%s: %w", list, err)
	}
	for name, into := range map[string]*part{"bootloader": &f.bootloader, "partition-table": &f.table, "otadata": &f.otadata, "app": &f.app} {
		var entry struct{ Offset, File string }
		_ = json.Unmarshal(entries[name], &entry) // It then has no offset.
		offset, err := strconv.ParseInt(entry.Offset, 0, 32)
		if err != nil {
			return f, fmt.Errorf("%s lists no %s, so this is no build for a board", list, name)
		}
		*into = part{int(offset), filepath.Join(dir, entry.File)}
		if _, err := os.Stat(into.file); err != nil {
			return f, err
		}
	}
	if data, err = os.ReadFile(f.table.file); err != nil {
		return f, err
	}
	if f.partitions = parseTable(data); len(f.partitions) == 0 {
		return f, fmt.Errorf("%s is no partition table; delete %s and try again", f.table.file, dir)
	}
	return f, nil
}

const tableBytes = 0xC00

// A partition is one entry of ESP-IDF's partition table, as it lies in flash.
type partition struct {
	Magic         uint16
	Type, Subtype uint8
	Offset, Size  uint32
	Label         [16]byte
	Flags         uint32
}

const (
	partitionMagic = 0x50AA
	typeData       = 1
	subtypeNVS     = 2
)

func (p partition) end() int    { return int(p.Offset) + int(p.Size) }
func (p partition) isNVS() bool { return p.Type == typeData && p.Subtype == subtypeNVS }

// String quotes the label, which comes from the board.
func (p partition) String() string {
	label, _, _ := bytes.Cut(p.Label[:], []byte{0})
	return fmt.Sprintf("%-12q %6d KB at %#x", label, p.Size/1024, p.Offset)
}

// A table lists partitions. It is empty for a blank board.
type table []partition

func parseTable(data []byte) table {
	var partitions table
	for entries := bytes.NewReader(data); ; {
		var p partition
		if binary.Read(entries, binary.LittleEndian, &p) != nil || p.Magic != partitionMagic {
			return partitions
		}
		partitions = append(partitions, p)
	}
}
