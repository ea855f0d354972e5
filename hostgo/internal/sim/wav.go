package sim

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"agentdial/hostgo/internal/protocol/limits"
)

// recordingBytes is the longest recording. Nothing past it could ever be heard.
const recordingBytes = int64(limits.Recording/time.Second) * limits.PCMRateHz * 2

// The format codes of a WAV file that matter here. An extensible file gives its real code later in the chunk.
const (
	wavPCM        = 1
	wavExtensible = 0xfffe
)

// ReadWAV returns the samples of a WAV file that holds what the board's microphone gives: 16 kHz, 16-bit mono PCM.
func ReadWAV(path string) ([]int16, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	samples, err := decodeWAV(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; the microphone needs 16 kHz, 16-bit mono PCM, "+
			"such as `ffmpeg -i FILE -ar 16000 -ac 1 -c:a pcm_s16le mic.wav` makes", path, err)
	}
	return samples, nil
}

func decodeWAV(in io.Reader) ([]int16, error) {
	var riff [12]byte
	if _, err := io.ReadFull(in, riff[:]); err != nil || string(riff[:4]) != "RIFF" || string(riff[8:]) != "WAVE" {
		return nil, errors.New("it is not a WAV file")
	}
	formatErr := errors.New("it does not state its format")
	for {
		var chunk struct {
			Name [4]byte
			Size uint32
		}
		if binary.Read(in, binary.LittleEndian, &chunk) != nil {
			return nil, errors.New("it ends before any sound")
		}
		// A chunk is padded to an even size. One that was written to a pipe claims more than it has.
		body := io.LimitReader(in, int64(chunk.Size)+int64(chunk.Size%2))
		switch string(chunk.Name[:]) {
		case "fmt ":
			formatErr = checkFormat(body)
		case "data":
			if formatErr != nil {
				return nil, formatErr
			}
			return readSamples(body)
		}
		if _, err := io.Copy(io.Discard, body); err != nil {
			return nil, err
		}
	}
}

func checkFormat(chunk io.Reader) error {
	var format struct {
		Code, Channels uint16
		Rate, _        uint32
		_, Bits        uint16
	}
	if binary.Read(chunk, binary.LittleEndian, &format) != nil {
		return errors.New("its format is cut short")
	}
	var extension struct {
		_    [8]byte
		Code uint16
	}
	if format.Code == wavExtensible && binary.Read(chunk, binary.LittleEndian, &extension) == nil {
		format.Code = extension.Code
	}
	if format.Code != wavPCM {
		return errors.New("its samples are compressed or floating-point")
	}
	if format.Rate != limits.PCMRateHz || format.Bits != 16 || format.Channels != 1 {
		return fmt.Errorf("it is %d Hz, %d-bit, %d-channel", format.Rate, format.Bits, format.Channels)
	}
	return nil
}

func readSamples(chunk io.Reader) ([]int16, error) {
	data, err := io.ReadAll(io.LimitReader(chunk, recordingBytes))
	if err != nil {
		return nil, err
	}
	if len(data) < 2 {
		return nil, errors.New("it holds no sound")
	}
	samples := make([]int16, len(data)/2)
	_, err = binary.Decode(data, binary.LittleEndian, samples)
	return samples, err
}
