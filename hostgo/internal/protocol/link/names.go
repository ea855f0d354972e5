//revive:disable:exported Every method here implements protocol.Message.

package link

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
func (TextGet) Type() string         { return "text.get" }
func (TextPart) Type() string        { return "text.part" }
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
func (Pair) Type() string            { return "pair" }
func (Forget) Type() string          { return "forget" }
func (ClawRequest) Type() string     { return "claw.request" }
func (ClawCard) Type() string        { return "claw.card" }
func (ClawStop) Type() string        { return "claw.stop" }
func (Greeting) Type() string        { return "hello" }
func (Waiting) Type() string         { return "waiting" }
func (Overview) Type() string        { return "overview" }
func (VoiceSend) Type() string       { return "voice.send" }
func (TerminalShow) Type() string    { return "terminal.show" }
