package daemon

import (
	"errors"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
)

// recordsText is asked for each request, so that a change counts at once. A damaged file gives the safe default, and
// the commands that change it name the damage.
func (d *daemon) recordsText() bool {
	settings, err := d.Home.Settings()
	return err == nil && settings.RecordText
}

// refreshOptions tells the dials of new replies, and of a transcriber that has come or gone.
func (d *daemon) refreshOptions() {
	settings, _ := d.Home.Settings()
	_, err := speech.Find(d.Home, "en")
	options := dialview.Options{Replies: settings.Replies, NoTranscriber: errors.Is(err, speech.ErrNone)}
	d.do(func(*hub.Hub) { d.dials.SetOptions(options) })
}
