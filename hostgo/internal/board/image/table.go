package image

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"fmt"
)

// Where the partition table lies in flash.
const (
	TableOffset = 0x8000
	TableBytes  = 0xC00
)

// A Partition is one entry of ESP-IDF's partition table, as it lies in flash.
type Partition struct {
	Magic         uint16
	Type, Subtype uint8
	Offset, Size  uint32
	Label         [16]byte
	Flags         uint32
}

const (
	entryBytes     = 32
	partitionMagic = 0x50AA

	typeApp, typeData = 0, 1

	subtypeFirstSlot = 0x10
	subtypeOTA       = 0
	subtypeNVS       = 2
	subtypeLittleFS  = 0x83
)

// End returns the offset just after it.
func (p Partition) End() int { return int(p.Offset) + int(p.Size) }

// String quotes the label, which comes from the board.
func (p Partition) String() string {
	label, _, _ := bytes.Cut(p.Label[:], []byte{0})
	return fmt.Sprintf("%-12q %6d KB at %#x", label, p.Size/1024, p.Offset)
}

// A Table lists partitions. It is empty for a blank board.
type Table []Partition

// ParseTable reads entries for as long as there are any.
func ParseTable(data []byte) Table {
	var partitions Table
	for entries := bytes.NewReader(data); ; {
		var p Partition
		if binary.Read(entries, binary.LittleEndian, &p) != nil || p.Magic != partitionMagic {
			return partitions
		}
		partitions = append(partitions, p)
	}
}

// NVS returns the partition of settings and pairings, or a zero one.
func (t Table) NVS() Partition { return t.find(typeData, subtypeNVS) }

// Files returns the partition of the agent's files, or a zero one.
func (t Table) Files() Partition { return t.find(typeData, subtypeLittleFS) }

// End returns how much flash the table needs.
func (t Table) End() (end int) {
	for _, p := range t {
		end = max(end, p.End())
	}
	return end
}

func (t Table) find(kind, subtype uint8) Partition {
	for _, p := range t {
		if p.Type == kind && p.Subtype == subtype {
			return p
		}
	}
	return Partition{}
}

// tableIsWhole checks the entry after the partitions, which ends in their MD5.
func tableIsWhole(data []byte) bool {
	end := len(ParseTable(data)) * entryBytes
	return end+entryBytes <= len(data) && md5.Sum(data[:end]) == [md5.Size]byte(data[end+entryBytes-md5.Size:])
}
