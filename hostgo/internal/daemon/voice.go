package daemon

import (
	"context"
	"errors"

	"agentdial/hostgo/internal/daemon/speech"
	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/hub/dialview"
)

// transcribe works on a take outside the lock. The transcriber is chosen anew each time, so a change needs no restart.
func (d *daemon) transcribe(sound dialview.Sound) {
	d.tasks.Go(func() {
		ctx, cancel := context.WithTimeout(d.ctx, speech.Patience(sound.PCM))
		defer cancel()
		var words, fault string
		lang := speech.Language(d.Home, sound.Lang)
		transcriber, err := speech.Find(d.Home, lang)
		if err == nil {
			words, err = transcriber.Run(ctx, d.Home, sound.PCM, lang)
		}
		if errors.Is(err, speech.ErrNone) {
			fault = dialview.NoTranscriber
		} else if err != nil {
			fault = err.Error()
		}
		d.do(func(*hub.Hub) { d.dials.Transcribed(sound, words, fault) })
	})
}
