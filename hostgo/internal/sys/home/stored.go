package home

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/google/renameio/v2/maybe"
)

// format is the version of every file here. Fields may be added without raising it.
const format = 1

// Device is the record of the paired board, in device.json. The zero value means that there is none.
type Device struct {
	Version int    `json:"version"`
	ID      string `json:"id"`     // the board's MAC address
	Client  string `json:"client"` // this computer's id on the board
	IP      string `json:"ip"`
	Host    string `json:"host"`
	Port    int    `json:"port"`
	// Token is empty after the board was forgotten. The rest stays, so that it is not paired again unasked.
	Token string `json:"token"`
	Cert  string `json:"cert"`
}

// Device reads the record of the paired board.
func (d Dir) Device() (Device, error) {
	var device Device
	err := d.load("device.json", &device)
	return device, err
}

// SaveDevice replaces the record of the paired board.
func (d Dir) SaveDevice(device Device) error {
	device.Version = format
	return d.save("device.json", device)
}

type pause struct {
	Version int       `json:"version"`
	Until   time.Time `json:"until"`
}

// PausedUntil returns when the hub may open serial ports again. A file that cannot be read is no pause.
func (d Dir) PausedUntil() time.Time {
	var p pause
	if d.load("pause.json", &p) != nil {
		return time.Time{}
	}
	return p.Until
}

// Pause keeps this hub and later ones off the serial ports until then.
func (d Dir) Pause(until time.Time) error { return d.save("pause.json", pause{format, until}) }

// load leaves value alone if the file is missing.
func (d Dir) load(name string, value any) error {
	data, err := os.ReadFile(d.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > format {
		return fmt.Errorf("%s was written by a newer agent-dial; upgrade this one", d.Path(name))
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged (%w); mend or delete it", d.Path(name), err)
	}
	return nil
}

func (d Dir) save(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := d.Create(); err != nil {
		return err
	}
	_ = os.Chmod(d.Path(name), 0o600) // The new file takes the mode of the old one, if there is one.
	return maybe.WriteFile(d.Path(name), append(data, '\n'), 0o600)
}
