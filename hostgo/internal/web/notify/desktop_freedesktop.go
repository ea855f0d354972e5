//go:build !darwin && !windows

package notify

import (
	"errors"
	"maps"
	"sync"

	freedesktop "github.com/esiqveland/notify"
	"github.com/godbus/dbus/v5"
)

// Desktop shows notices through the session bus, which can also take them back.
type Desktop struct {
	// Clicked is told the session of a notice that the person has clicked.
	Clicked func(session string)

	bus    *dbus.Conn
	server freedesktop.Notifier
	mu     sync.Mutex
	ids    map[string]uint32 // by session
}

// connect is left until there is a notice, since at login the bus may come after us.
func (d *Desktop) connect() (err error) {
	if d.bus != nil && d.bus.Connected() {
		return nil
	}
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil {
		d.server, err = freedesktop.New(bus, freedesktop.WithOnAction(d.onAction))
	}
	if err != nil {
		return errors.Join(err, bus.Close())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.bus, d.ids = bus, map[string]uint32{}
	return nil
}

func (d *Desktop) onAction(action *freedesktop.ActionInvokedSignal) {
	d.mu.Lock()
	ids := maps.Clone(d.ids)
	d.mu.Unlock()
	for session, id := range ids {
		if id == action.ID {
			go d.Clicked(session)
		}
	}
}

// Show shows a notice. The name goes in the summary, which no server reads as markup.
func (d *Desktop) Show(notice Notice) error {
	d.Withdraw(notice.Session)
	if err := d.connect(); err != nil {
		return err
	}
	id, err := d.server.SendNotification(freedesktop.Notification{
		AppName: "Agent Dial", Summary: notice.Title, Body: notice.Body,
		Actions: []freedesktop.Action{freedesktop.NewDefaultAction("Open")}, ExpireTimeout: freedesktop.ExpireTimeoutSetByNotificationServer,
	})
	if err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.ids[notice.Session] = id
	}
	return err
}

// Withdraw takes a notice back.
func (d *Desktop) Withdraw(session string) {
	d.mu.Lock()
	id, shown := d.ids[session]
	delete(d.ids, session)
	d.mu.Unlock()
	if shown {
		_, _ = d.server.CloseNotification(id) // It fails if the person has already closed it.
	}
}
