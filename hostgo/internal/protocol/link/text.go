package link

import (
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
)

// The room that a dial has for each kind of text.
var (
	Name      = protocol.Field{Chars: limits.NameChars, Bytes: limits.NameBytes}
	Harness   = protocol.Field{Chars: limits.HarnessChars, Bytes: limits.HarnessBytes}
	Activity  = protocol.Field{Chars: limits.ActivityChars, Bytes: limits.ActivityBytes}
	Recap     = protocol.Field{Chars: limits.RecapChars, Bytes: limits.RecapBytes}
	Preview   = protocol.Field{Chars: limits.PreviewChars, Bytes: limits.PreviewBytes}
	Reply     = protocol.Field{Chars: limits.ReplyChars, Bytes: limits.ReplyBytes}
	ToastText = protocol.Field{Chars: limits.ToastChars, Bytes: limits.ToastBytes}
)
