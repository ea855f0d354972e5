package service

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"time"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web"
	"agentdial/hostgo/internal/web/notify"
)

const (
	mostMuted = 256
	pushBytes = 4096
)

// settings is what a page is told. assets/desk/link.js has the same shape.
type settings struct {
	home.Notifications
	// Devices is all of them for a page on this computer. A phone learns only of itself.
	Devices []listedDevice `json:"devices"`
	// PushKey is set where Web Push can work: for a phone behind a tunnel, which has a certificate that it trusts.
	PushKey string `json:"pushKey,omitempty"`
}

func (settings) Type() string { return "settings" }

type listedDevice struct {
	Name       string    `json:"name"`
	Phone      bool      `json:"phone"`
	Paired     time.Time `json:"paired"`
	Subscribed bool      `json:"subscribed"`
	You        bool      `json:"you"`
}

// settingsChange has one of its fields set.
type settingsChange struct {
	Desktop      *bool
	Quiet        *[2]string
	Mute, Unmute string
	Revoke       string
	Push         *home.Push // empty to unsubscribe
}

func deviceOf(v web.Visitor, desk home.Desk) int {
	return slices.IndexFunc(desk.Devices, func(device home.PairedDevice) bool { return visitorName(device) == v.Name })
}

// Watch implements web.Settings.
func (s *service) Watch(v web.Visitor) (protocol.Message, <-chan struct{}) {
	desk, changed := s.watch()
	told, you := settings{Notifications: desk.Notifications, Devices: []listedDevice{}}, deviceOf(v, desk)
	for i, device := range desk.Devices {
		if you >= 0 && (i == you || !desk.Devices[you].Phone) {
			told.Devices = append(told.Devices, listedDevice{device.Name, device.Phone, device.Paired, device.Push.Endpoint != "", i == you})
		}
	}
	if you >= 0 && desk.Devices[you].Phone && desk.Phone.URL != "" {
		told.PushKey = desk.PushPublicKey
	}
	return told, changed
}

// Change implements web.Settings.
func (s *service) Change(v web.Visitor, request []byte) error {
	var c settingsChange
	if err := json.Unmarshal(request, &c); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	you := deviceOf(v, s.stored)
	if you < 0 {
		return errors.New("this device is not paired")
	}
	if err := c.check(s.stored.Devices[you], s.stored.Phone); err != nil {
		return err
	}
	return s.changeLocked(func(desk *home.Desk) {
		c.apply(&desk.Notifications)
		if c.Push != nil {
			desk.Devices[you].Push = *c.Push
		}
		desk.Devices = slices.DeleteFunc(desk.Devices, named(c.Revoke))
	})
}

func (c settingsChange) check(by home.PairedDevice, phone home.Phone) error {
	if c.Quiet != nil && *c.Quiet != [2]string{} {
		for _, clock := range c.Quiet {
			if _, err := time.Parse(notify.ClockFormat, clock); err != nil {
				return errors.New("quiet hours need two times, such as 22:00 and 07:00")
			}
		}
	}
	if c.Push != nil && *c.Push != (home.Push{}) {
		endpoint, err := url.Parse(c.Push.Endpoint)
		if err != nil || endpoint.Scheme != "https" || len(c.Push.Endpoint+c.Push.Keys.Auth+c.Push.Keys.P256dh) > pushBytes ||
			!by.Phone || phone.URL == "" {
			return errors.New("only a phone behind a tunnel can subscribe, and only to an https:// service")
		}
	}
	switch {
	case c.Mute != "" && !protocol.ValidID(c.Mute):
		return errors.New("there is no such session")
	case c.Revoke != "" && by.Phone && c.Revoke != by.Name:
		return errors.New("a phone can unpair only itself")
	}
	return nil
}

func (c settingsChange) apply(to *home.Notifications) {
	if c.Desktop != nil {
		to.DesktopOff = !*c.Desktop
	}
	if c.Quiet != nil {
		to.QuietFrom, to.QuietUntil = c.Quiet[0], c.Quiet[1]
	}
	to.Muted = slices.DeleteFunc(slices.Clone(to.Muted), func(id string) bool { return id == c.Mute || id == c.Unmute })
	if c.Mute != "" {
		to.Muted = append(to.Muted[max(len(to.Muted)+1-mostMuted, 0):], c.Mute)
	}
}
