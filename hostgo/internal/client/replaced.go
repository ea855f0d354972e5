package client

import (
	"os"
	"time"
)

const replacedPoll = time.Second

// leaveIfReplaced hangs up once another socket has taken the place of the stream's. When a network vanishes, sshd
// can hold the old tunnel's connections open for hours, though a new tunnel is already up.
func (s *stream) leaveIfReplaced(path string, original os.FileInfo) {
	time.AfterFunc(replacedPoll, func() {
		if s.closed.Load() {
			return
		}
		if now, err := os.Stat(path); err == nil && !os.SameFile(original, now) {
			_ = s.Close()
			return
		}
		s.leaveIfReplaced(path, original)
	})
}
