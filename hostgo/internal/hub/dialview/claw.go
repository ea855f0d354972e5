package dialview

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"agentdial/hostgo/internal/hub"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
)

// virtualName stands for the port of a dial that has none.
const virtualName = "virtual"

// ClawJob is a client's job on a dial's resident agent. The hub passes on only its text and its stop: the agent's
// questions are answered on the dial.
type ClawJob struct {
	dial   *Dial
	n      uint32
	client hub.Peer
	pieces int
}

func (d *Dial) name() string { return cmp.Or(d.socket.Port, virtualName) }

// dialForClaw picks the one dial on a cable that has this name, or any name if it is empty.
func (v *View) dialForClaw(name string) (*Dial, error) {
	var found *Dial
	var names []string
	for _, d := range v.dials {
		if d.socket.WiFi == "" && d.greeting.Linked && !d.behind && (name == "" || name == d.name() || name == d.greeting.MAC) {
			found, names = d, append(names, d.name())
		}
	}
	switch len(names) {
	case 0:
		return nil, errors.New(protocol.ClawNoDial)
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("several dials are attached: choose one with --dial (%s)", strings.Join(names, ", "))
}

// newRequestNumber does not count from the start, since a dial may still be answering an earlier hub's request.
func (v *View) newRequestNumber() uint32 {
	n, _ := strconv.ParseUint(v.env.Random(4), 16, 32) // Four bytes always fit.
	return uint32(n)
}

// StartClaw sends a job to a dial. The client gets an OK, and then the job's output up to its end.
func (v *View) StartClaw(job protocol.ClawJob, client hub.Peer) (*ClawJob, error) {
	n := v.newRequestNumber()
	if err := job.Check(); err != nil {
		return nil, err
	}
	d, err := v.dialForClaw(job.Dial)
	if err != nil {
		return nil, err
	}
	started := &ClawJob{dial: d, n: n, client: client}
	d.clawJobs = append(d.clawJobs, started)
	client.Send(protocol.OK{})
	v.send(d, link.ClawRequests(job, n)...)
	return started, nil
}

// StopClaw stops a job that has not ended, and tells its client no more.
func (v *View) StopClaw(job *ClawJob) {
	if d := job.dial; d != nil {
		job.forget()
		v.send(d, link.ClawStop{N: job.n})
	}
}

func (j *ClawJob) forget() { j.dial.clawJobs, j.dial = without(j.dial.clawJobs, j), nil }

func (j *ClawJob) fail(why string) {
	j.client.Send(protocol.ClawOut{N: j.n, Kind: protocol.ClawEnd, Text: why})
}

func (v *View) passClawOut(d *Dial, out protocol.ClawOut) {
	for _, job := range d.clawJobs {
		if job.n != out.N {
			continue
		}
		if out.Index != 0 {
			job.pieces++
		}
		if out.Index != 0 && out.Index != job.pieces {
			job.fail("Part of the output was lost on the way from the dial. `agent-dial claw session show` has it all.")
			v.StopClaw(job)
			return
		}
		if job.client.Send(out); out.Kind == protocol.ClawEnd {
			job.forget()
		}
		return
	}
}

// failClawJobs ends the jobs of a dial that has gone or restarted.
func (d *Dial) failClawJobs() {
	for len(d.clawJobs) > 0 {
		d.clawJobs[0].fail("The dial was unplugged or restarted before claw had finished.")
		d.clawJobs[0].forget()
	}
}

func (v *View) recordClawCard(d *Dial, card link.ClawCard) {
	at := v.hub.Now()
	if card.Time > 0 {
		at = time.Unix(card.Time, 0)
	}
	v.hub.RecordResident(card.N, at, card.Text, protocol.Decision(card.Kind), d.name())
}
