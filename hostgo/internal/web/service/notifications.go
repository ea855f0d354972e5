package service

import (
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web"
	"agentdial/hostgo/internal/web/notify"
)

// closeWait is how long a desktop has to take our notices back before the server leaves without that.
const closeWait = time.Second

// notify follows the hub and sends notifications, until the server stops. It counts as a screen only while a phone
// is subscribed, since only then can it reach someone who can answer.
func (s *service) notify() {
	notifier := notify.New(&sinks{service: s, desktop: notify.Desktop{Clicked: s.showSession}})
	for s.ctx.Err() == nil {
		desk, changed := s.watch()
		screen := hasSubscriber(desk)
		ctx, detach := context.WithCancel(s.ctx)
		var following sync.WaitGroup
		following.Go(func() { client.Reattach(ctx, func() bool { return s.follow(ctx, notifier, screen) }) })
		for s.ctx.Err() == nil && hasSubscriber(desk) == screen {
			notifier.Configure(desk.Notifications)
			select {
			case <-changed:
			case <-s.ctx.Done():
			}
			desk, changed = s.watch()
		}
		detach()
		following.Wait()
	}
	closing, closed := context.WithTimeout(context.Background(), closeWait)
	go func() {
		defer closed()
		notifier.Close()
	}()
	<-closing.Done()
}

func hasSubscriber(desk home.Desk) bool {
	return slices.ContainsFunc(desk.Devices, func(device home.PairedDevice) bool { return device.Push.Endpoint != "" })
}

func (s *service) follow(ctx context.Context, notifier *notify.Notifier, screen bool) (attached bool) {
	if _, err := os.Stat(s.Hub.Home.DeskSocket()); err != nil {
		s.stop() // The folder was deleted, which also ended the hub. No command could reach this server again.
		return false
	}
	link, err := s.Hub.Desk(ctx, protocol.DeskAttach{Name: "notifications", Screen: screen})
	if err != nil {
		return false
	}
	defer link.Close()
	defer notifier.Reset()
	for {
		m, err := link.Receive(ctx)
		if err != nil {
			return true
		}
		if update, isUpdate := m.(protocol.DeskUpdate); isUpdate {
			notifier.Update(update)
		}
	}
}

func (s *service) showSession(id string) {
	if err := web.LaunchBrowser(s.address() + "#session=" + url.QueryEscape(id)); err != nil {
		s.Log.Warn("no browser opened", "error", err)
	}
}

// sinks is the desktop and every subscribed phone.
type sinks struct {
	*service
	desktop notify.Desktop
	warned  sync.Once // A server has no desktop, and needs telling only once.
}

func (s *sinks) Show(notice notify.Notice) {
	desk := s.desk()
	for _, device := range desk.Devices {
		if device.Push.Endpoint != "" {
			go s.push(desk, device, notice)
		}
	}
	if desk.Notifications.DesktopOff {
		return
	}
	if err := s.desktop.Show(notice); err != nil {
		s.warned.Do(func() { s.Log.Warn("the desktop shows no notifications", "error", err) })
	}
}

// Withdraw leaves phones alone: their browsers end a subscription whose pushes show nothing. The page clears those.
func (s *sinks) Withdraw(session string) { s.desktop.Withdraw(session) }

func (s *sinks) push(desk home.Desk, device home.PairedDevice, notice notify.Notice) {
	err := notify.Push(s.ctx, desk, device.Push, notice)
	if errors.Is(err, notify.ErrUnsubscribed) {
		err = s.change(func(desk *home.Desk) {
			if i := slices.IndexFunc(desk.Devices, named(device.Name)); i >= 0 && desk.Devices[i].Push == device.Push {
				desk.Devices[i].Push = home.Push{}
			}
		})
	}
	if err != nil {
		s.Log.Warn("a phone was not notified", "device", device.Name, "error", err)
	}
}
