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

// The names on the device link.

func (Welcome) Type() string         { return "welcome" }
func (Ping) Type() string            { return "ping" }
func (Pong) Type() string            { return "pong" }
func (Sync) Type() string            { return "sync" }
func (Synced) Type() string          { return "synced" }
func (AgentsBegin) Type() string     { return "agents.begin" }
func (AgentsEnd) Type() string       { return "agents.end" }
func (AgentsList) Type() string      { return "agents.list" }
func (Agent) Type() string           { return "agent" }
func (AgentState) Type() string      { return "agent.state" }
func (AgentGone) Type() string       { return "agent.gone" }
func (Focus) Type() string           { return "focus" }
func (AgentOpen) Type() string       { return "agent.open" }
func (Header) Type() string          { return "question" }
func (CardGet) Type() string         { return "card.get" }
func (CardPart) Type() string        { return "card.part" }
func (CardTouch) Type() string       { return "card.touch" }
func (Choice) Type() string          { return "answer" }
func (NotifReplace) Type() string    { return "notif.replace" }
func (NotifSeen) Type() string       { return "notif.seen" }
func (VoiceBegin) Type() string      { return "voice.begin" }
func (VoiceEnd) Type() string        { return "voice.end" }
func (VoiceAbort) Type() string      { return "voice.abort" }
func (VoiceTranscript) Type() string { return "voice.transcript" }
func (VoiceError) Type() string      { return "voice.error" }
func (Toast) Type() string           { return "toast" }
func (Pair) Type() string            { return "pair" }
func (Forget) Type() string          { return "forget" }
func (ClawRequest) Type() string     { return "claw.request" }
func (ClawStop) Type() string        { return "claw.stop" }
func (ClawOut) Type() string         { return "claw.out" }
func (ShellIn) Type() string         { return "shell.in" }
func (ShellOut) Type() string        { return "shell.out" }
func (Greeting) Type() string        { return "hello" }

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
