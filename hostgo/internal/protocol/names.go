//revive:disable:exported Every method here implements Message.

package protocol

// The names on the adapter socket.

func (Hello) Type() string         { return "hello" }
func (Mailbox) Type() string       { return "mailbox" }
func (TurnStarted) Type() string   { return "turn.started" }
func (TurnDone) Type() string      { return "turn.done" }
func (TurnError) Type() string     { return "turn.error" }
func (Summary) Type() string       { return "summary" }
func (Bye) Type() string           { return "bye" }
func (TurnSend) Type() string      { return "turn.send" }
func (TurnStop) Type() string      { return "turn.stop" }
func (Error) Type() string         { return "error" }
func (Question) Type() string      { return "question" }
func (Answer) Type() string        { return "answer" }
func (QuestionClose) Type() string { return "question.close" }
func (Receipt) Type() string       { return "receipt" }
func (AnswerLate) Type() string    { return "answer.late" }

// The names on the control socket.

func (StatusGet) Type() string   { return "status" }
func (Attach) Type() string      { return "attach" }
func (Monitor) Type() string     { return "monitor" }
func (BoardPair) Type() string   { return "pair" }
func (BoardForget) Type() string { return "forget" }
func (PortsRescan) Type() string { return "rescan" }
func (Share) Type() string       { return "share" }
func (Tunnel) Type() string      { return "tunnel" }
func (ClawJob) Type() string     { return "claw" }
func (ShellAttach) Type() string { return "shell" }
func (Quit) Type() string        { return "quit" }
func (OK) Type() string          { return "ok" }
func (Traffic) Type() string     { return "traffic" }
func (Status) Type() string      { return "status" }

func (Toast) Type() string    { return "toast" }
func (ClawOut) Type() string  { return "claw.out" }
func (ShellIn) Type() string  { return "shell.in" }
func (ShellOut) Type() string { return "shell.out" }
