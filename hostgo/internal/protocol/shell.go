package protocol

// ShellAttach asks the hub for a way to a dial's shell. After the OK the client sends ShellIn and gets ShellOut, whose
// N is the hub's concern. The session closes when the client leaves.
type ShellAttach struct {
	Dial string `json:"dial,omitempty"` // as in a ClawJob
}

// The kinds of ShellIn.
const (
	ShellOpen   = "open" // starts a session with a screen of X columns and Y rows
	ShellRun    = "run"  // starts one that runs the text as a line, on streams of bytes
	ShellData   = "data"
	ShellEOF    = "eof"
	ShellResize = "resize"
	ShellClose  = "close"
)

// ShellIn goes to a shell. Offset counts the bytes of input before it, and Size those of output that have been taken.
type ShellIn struct {
	N      uint32 `json:"n"`
	Kind   string `json:"kind"`
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
	X      int    `json:"x,omitempty"`
	Y      int    `json:"y,omitempty"`
	Text   []byte `json:"text,omitempty"`
}

// The kinds of ShellOut.
const (
	ShellStdout = "out"
	ShellStderr = "err"
	ShellEnd    = "end"
	ShellFailed = "failed" // The text says why the session ended with no status.
)

// ShellOut comes from a shell. Offset counts the bytes of output before it, and input may be sent up to Room.
type ShellOut struct {
	N      uint32 `json:"n"`
	Kind   string `json:"kind"`
	Offset uint32 `json:"offset"`
	Room   uint32 `json:"room"`
	Status int    `json:"status"`
	Text   []byte `json:"text"`
}

// Last reports whether the session ends with this message.
func (o ShellOut) Last() bool { return o.Kind == ShellEnd || o.Kind == ShellFailed }
