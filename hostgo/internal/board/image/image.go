// Package image reads and checks a firmware image: one file, as `idf.py merge-bin` writes it, in which the bootloader,
// the partition table and the app lie at their offsets in flash.
package image

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
)

// An Image is Agent Dial's firmware for one board.
type Image struct {
	Board, Version string
	Partitions     Table

	// OTAData is blank, which makes the bootloader start the first app slot.
	Bootloader, Table, OTAData, App Part
}

// A Part is some bytes and their place in flash.
type Part struct {
	Offset int
	Data   []byte
}

// The layout of a program, from ESP-IDF's esp_app_format.h and esp_app_desc.h. The board's name is our addition.
const (
	programMagic       = 0xE9
	headerBytes        = 24
	segmentHeaderBytes = 8
	versionAt          = 0x30
	projectAt          = 0x50
	boardAt            = 0x120
	nameBytes          = 32
)

const whereImagesAre = "use one from a release's firmware folder, such as agent-dial-stopwatch.bin"

var errDamaged = errors.New("it is damaged, or was not downloaded whole")

// Read refuses a file unless every checksum in it is right.
func Read(file string) (Image, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return Image{}, fmt.Errorf("%w; %s", err, whereImagesAre)
	}
	image, err := Parse(data)
	if err != nil {
		return Image{}, fmt.Errorf("%s cannot be flashed: %w", file, err)
	}
	return image, nil
}

// Parse is [Read] for a file's contents.
func Parse(data []byte) (Image, error) {
	if len(data) < TableOffset+TableBytes || data[0] != programMagic || nameAt(data, projectAt) == "agent-dial" {
		return Image{}, errors.New("it is no whole image; " + whereImagesAre)
	}
	image := Image{Table: Part{TableOffset, data[TableOffset:][:TableBytes]}}
	var err error
	if image.Bootloader.Data, err = cutProgram(data[:TableOffset]); err != nil {
		return Image{}, fmt.Errorf("the bootloader's checksum is wrong: %w", err)
	}
	if image.Partitions = ParseTable(image.Table.Data); !tableIsWhole(image.Table.Data) {
		return Image{}, fmt.Errorf("the partition table's checksum is wrong: %w", errDamaged)
	}
	app, otadata := image.Partitions.find(typeApp, subtypeFirstSlot), image.Partitions.find(typeData, subtypeOTA)
	if app.Size == 0 || otadata.Size == 0 {
		return Image{}, errors.New("it is not Agent Dial")
	}
	image.OTAData = Part{int(otadata.Offset), bytes.Repeat([]byte{0xFF}, int(otadata.Size))}
	image.App.Offset = int(app.Offset)
	if image.App.Data, err = cutProgram(data[min(image.App.Offset, len(data)):min(app.End(), len(data))]); err != nil {
		return Image{}, fmt.Errorf("the app's checksum is wrong: %w", err)
	}
	image.Version, image.Board = nameAt(image.App.Data, versionAt), nameAt(image.App.Data, boardAt)
	switch {
	case len(data) > image.App.Offset+len(image.App.Data):
		return Image{}, errors.New("it holds more than firmware; a backup is written with `agent-dial restore`")
	case nameAt(image.App.Data, projectAt) != "agent-dial" || image.Board == "":
		return Image{}, errors.New("it is not Agent Dial 0.2 or later")
	}
	return image, nil
}

// cutProgram returns the program that data starts with, which ends in its SHA-256.
func cutProgram(data []byte) ([]byte, error) {
	if len(data) < headerBytes || data[0] != programMagic {
		return nil, errDamaged
	}
	end, size := int64(headerBytes), int64(len(data))
	for range data[1] {
		if end+segmentHeaderBytes > size {
			return nil, errDamaged
		}
		end += segmentHeaderBytes + int64(binary.LittleEndian.Uint32(data[end+4:]))
	}
	end = (end | 15) + 1 // Padding and a one-byte checksum fill a block of 16.
	if end+sha256.Size > size || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, errDamaged
	}
	return data[:end+sha256.Size], nil
}

// nameAt returns a terminated text of printable ASCII, or "" if there is none.
func nameAt(data []byte, offset int) string {
	if len(data) < offset+nameBytes {
		return ""
	}
	name, _, ended := bytes.Cut(data[offset:][:nameBytes], []byte{0})
	if !ended || slices.ContainsFunc(name, func(b byte) bool { return b <= ' ' || b > '~' }) {
		return ""
	}
	return string(name)
}
