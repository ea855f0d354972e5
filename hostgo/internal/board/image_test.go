//go:build unix && cgo

package board

import (
	"bytes"
	"crypto/md5"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/board/image"
)

func entry(label string, kind, subtype uint8, offset, size uint32) image.Partition {
	p := image.Partition{Magic: 0x50AA, Type: kind, Subtype: subtype, Offset: offset, Size: size}
	copy(p.Label[:], label)
	return p
}

// These have the real tables' beginnings, on a smaller flash.
var (
	ourTable = image.Table{
		entry("nvs", 1, 2, 0x9000, 0x5000), entry("otadata", 1, 0, 0xE000, 0x2000),
		entry("app0", 0, 0x10, 0x10000, 0x70000), entry("files", 1, 0x83, 0x80000, 0x80000),
	}
	olderTable = image.Table{
		ourTable[0], ourTable[1], entry("app0", 0, 0x10, 0x10000, 0x30000), entry("app1", 0, 0x11, 0x40000, 0x30000), ourTable[3],
	}
	esptemberTable = append(slices.Clone(ourTable[:3]), entry("ffat", 1, 0x81, 0x80000, 0x80000))
	factoryTable   = image.Table{
		entry("nvs", 1, 2, 0x9000, 0x4000), entry("otadata", 1, 0, 0xD000, 0x2000), entry("ota_0\x1b[2J", 0, 0x10, 0x20000, 0x60000),
	}
)

func encodeTable(partitions image.Table) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, partitions)
	sum := md5.Sum(data)
	data = slices.Concat(data, []byte{0xEB, 0xEB}, blank(14), sum[:])
	return append(data, blank(image.TableBytes-len(data))...)
}

// makeProgram returns a program of one segment, with names at offsets in the file.
func makeProgram(names map[int]string) []byte {
	data := make([]byte, 0x200)
	data[0], data[1] = 0xE9, 1
	binary.LittleEndian.PutUint32(data[28:], 0x1F4-32)
	for at, name := range names {
		copy(data[at:], name)
	}
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func makeApp(board string) []byte {
	return makeProgram(map[int]string{0x30: "0.2.0", 0x50: "agent-dial", 0x120: board})
}

var ourBootloader = makeProgram(nil)

func makeImage(board string) []byte {
	data := blank(0x10000)
	copy(data, ourBootloader)
	copy(data[image.TableOffset:], encodeTable(ourTable))
	return append(data, makeApp(board)...)
}

func TestAnImageNamesItsBoardAndVersion(t *testing.T) {
	firmware, err := image.Parse(makeImage("sticks3"))
	require.NoError(t, err)
	assert.Equal(t, "sticks3 0.2.0", firmware.Board+" "+firmware.Version)
	assert.Equal(t, ourTable, firmware.Partitions)
}

func TestNoDamagedByteOfAnImageGoesUnnoticed(t *testing.T) {
	data := makeImage("stopwatch")
	entries := len(ourTable) * 32
	for _, span := range [][2]int{
		{0, len(ourBootloader)}, {0x8000, 0x8000 + entries}, {0x8000 + entries + 16, 0x8000 + entries + 32}, {0x10000, len(data)},
	} {
		for at := span[0]; at < span[1]; at++ {
			data[at] ^= 0x81
			_, err := image.Parse(data)
			require.Error(t, err, "a change at %#x", at)
			data[at] ^= 0x81
			_, err = image.Parse(data[:at])
			require.Error(t, err, "a cut at %#x", at)
		}
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	for says, data := range map[string][]byte{
		"no whole image":     append(makeApp("stopwatch"), blank(0x10000)...),
		"release's firmware": bytes.Repeat([]byte("<html>"), 0x4000),
		"agent-dial restore": append(makeImage("stopwatch"), blank(0x1000)...),
		"0.2 or later":       makeImage(""),
	} {
		_, err := image.Parse(data)
		assert.ErrorContains(t, err, says)
	}
}

func TestAnImageFitsOnlyItsOwnBoard(t *testing.T) {
	for name := range knownBoards {
		firmware, err := image.Parse(makeImage(name))
		require.NoError(t, err)
		for other, found := range knownBoards {
			if err := checkFit(firmware, found); other == name {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, "use agent-dial-"+other+".bin")
			}
		}
	}
	assert.ErrorContains(t, checkFit(image.Image{Board: "stopwatch", Partitions: ourTable}, chip{flashBytes: 1 << 19}), "too little")
	assert.NoError(t, checkFit(image.Image{Board: "homemade"}, knownBoards["sticks3"]))
}
