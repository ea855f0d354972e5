package sim

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadWAV(t *testing.T) {
	le := func(values ...any) string {
		var out []byte
		for _, value := range values {
			out, _ = binary.Append(out, binary.LittleEndian, value)
		}
		return string(out)
	}
	chunk := func(name, body string) string { return name + le(uint32(len(body))) + body + "\x00"[:len(body)%2] }
	format := func(code, channels uint16, rate uint32, bits uint16) string {
		return le(code, channels, rate, uint32(0), uint16(0), bits)
	}
	const riff, sound = "RIFF\xff\xff\xff\xffWAVE", "\x01\x00\xfe\xff"
	plain := chunk("fmt ", format(1, 1, 16000, 16))
	data := chunk("data", sound)
	extensible := func(code uint16) string {
		return chunk("fmt ", format(wavExtensible, 1, 16000, 16)+le([8]byte{}, code, [14]byte{}))
	}

	for name, c := range map[string]struct{ file, problem string }{
		"plain":             {file: riff + plain + data},
		"with tags":         {file: riff + chunk("JUNK", "odd") + plain + chunk("LIST", "x") + data + chunk("id3 ", "tags")},
		"written to a pipe": {file: riff + plain + "data\xff\xff\xff\xff" + sound},
		"cut in a sample":   {file: riff + plain + "data\x08\x00\x00\x00" + sound + "\x01"},
		"extensible":        {file: riff + extensible(1) + data},
		"extensible floats": {riff + extensible(3) + data, "floating-point"},
		"from a CD":         {riff + chunk("fmt ", format(1, 2, 44100, 16)) + data, "it is 44100 Hz, 16-bit, 2-channel"},
		"8-bit":             {riff + chunk("fmt ", format(1, 1, 16000, 8)) + data, "8-bit"},
		"MP3":               {"ID3\x04\x00\x00\x00\x00\x00\x00\x00\x00", "not a WAV file"},
		"empty":             {"", "not a WAV file"},
		"short format":      {riff + chunk("fmt ", "\x01\x00") + data, "cut short"},
		"no format":         {riff + data, "does not state its format"},
		"no data":           {riff + plain, "ends before any sound"},
		"no samples":        {riff + plain + chunk("data", ""), "no sound"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "mic.wav")
			require.NoError(t, os.WriteFile(path, []byte(c.file), 0o600))
			samples, err := ReadWAV(path)
			if c.problem != "" {
				require.ErrorContains(t, err, c.problem)
				require.ErrorContains(t, err, "ffmpeg")
				return
			}
			require.NoError(t, err)
			require.Equal(t, []int16{1, -2}, samples)
		})
	}
}
