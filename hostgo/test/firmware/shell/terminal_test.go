//go:build cgo

package shell_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client/shell"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
	"agentdial/hostgo/internal/testkit/modeltest"
)

const (
	up, down, right, left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	home, forwardDelete   = "\x1b[H", "\x1b[3~"
)

func TestLineEditingAndHistory(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		terminal := rig.Terminal(40, 16)
		require.Equal(t, "Agent Dial shell. Try help, or exit.\r\n\r~ $ \x1b[K", terminal.Type(""))
		for _, step := range [][2]string{
			{"echo aé工" + left + "\x7f" + right + "b\r\n", "a工b"},
			{"xcho one two\x17" + home + forwardDelete + "e\x05three\x1b[200~\r", "one three"},
			{"lost\x03gone\x15echo abc" + left + left + "\x0b\r", "a"},
			{up + up + up + down + "!\r", "one three!"},
			{"echo -n open\r", "open"},
			{" echo private\r", "private"},
			{"claw config set web.trusted a.test > /dev/null; history | tail -n 1\r", "  5  echo -n open"},
			{"echo " + strings.Repeat("x", 600) + "\r", "sh: a line has 511 bytes at most"},
			{"cat > f\rone\rtwo\r\x04wc -l < f\r", "2"},
		} {
			require.True(t, strings.HasSuffix(terminal.Type(step[0]), "\n"+step[1]+"\r\n\r~ $ \x1b[K"), "%q", step)
		}
		require.Equal(t, "\r~ $ "+strings.Repeat("y", 35)+"\x1b[K", terminal.Type(strings.Repeat("y", 50)), "a long line scrolls")
		terminal.Type("\x15exit 3\r")
		require.Equal(t, 3, <-terminal.Ended)
	})
}

func TestCompletion(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/my notes/é1;.txt", "first\n")
		rig.Files.Put("/root/my notes/é2.txt", "")
		terminal := rig.Terminal(80, 24)
		require.Contains(t, terminal.Type("true; gunz\t"), "$ true; gunzip \x1b")
		require.Contains(t, terminal.Type("\x15cat m\t\t"), `$ cat my\ notes/é`+"\x1b")
		require.Contains(t, terminal.Type("\t"), "\né1;.txt  é2.txt\r\n")
		require.Contains(t, terminal.Type("1\t\r"), "\nfirst\r\n")
		require.NotContains(t, terminal.Type("cat /claw/\t\t"), "tmp")
	})
}

func TestCtrlCStopsACommandThatRunsOrWaits(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		terminal := rig.Terminal(80, 24)
		terminal.Type("sleep 100; touch ran\rtouch ahead\r")
		require.Contains(t, terminal.Type("\x03"), "^C\r\n")
		require.Contains(t, terminal.Type("echo $?\r"), "\n130\r\n")

		other := rig.Send(protocol.ClawScript, "shell sleep 10")
		require.Contains(t, terminal.Type("touch queued"), "$ touch queued", "typing goes on during another job")
		terminal.Type("\r")
		require.Contains(t, terminal.Type("\x03"), "^C\r\n")
		require.Empty(t, other.Wait().Failure)
		require.Empty(t, rig.Shell("ls"))
	})
}

func TestMoreWaitsAfterEachScreen(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/f", "1\n2\n3\n4\n5\n6\n7\n8\n")
		terminal := rig.Terminal(40, 4)
		const more, erase = "\x1b[7m--More--\x1b[m", "\r\x1b[K"
		require.Contains(t, terminal.Type("cat f | more\r"), "\n1\r\n2\r\n3\r\n"+more)
		require.Equal(t, erase+"4\r\n"+more, terminal.Type("\r"))
		require.Equal(t, erase+"5\r\n6\r\n7\r\n"+more, terminal.Type(" "))
		require.Equal(t, erase+"\r~ $ \x1b[K", terminal.Type("q"))
	})
}

func TestChattingWithTheAgent(t *testing.T) {
	withModel(t, func(t *testing.T, rig *clawtest.Rig, model *modeltest.Model) {
		model.Script(modeltest.Say("Fine."))
		terminal := rig.Terminal(80, 24)
		require.Contains(t, terminal.Type("claw\rHow's it > going?\r"), "\nFine.\r\n\rclaw> ")
		require.Equal(t, "How's it > going?", model.Requests()[0].Last().Text)
		require.Contains(t, terminal.Type("/stats\r"), "turns: 1")
		require.Contains(t, terminal.Type("exit\r"), "~ $ ")
	})
}

func TestVi(t *testing.T) {
	withDial(t, claw.Options{ArenaBytes: 8 << 10}, func(t *testing.T, rig *clawtest.Rig) {
		terminal := rig.Terminal(40, 16)
		const text = "one two\n\té工 x\nthree\n"
		for _, c := range []struct{ before, keys, after string }{
			{"", "iab\rc\x7f\x7fd\x1b", "abd\n"},
			{text, "wD", "one \n\té工 x\nthree\n"},
			{text, "j0l2xp", "one two\n\t é工x\nthree\n"},
			{text, "ddGp", "\té工 x\nthree\none two\n"},
			{text, "2yyGP", "one two\n\té工 x\none two\n\té工 x\nthree\n"},
			{text, "9ddu", text},
			{text, "9dd", ""},
			{text, "cwsix\x1b$rO", "six twO\n\té工 x\nthree\n"},
			{text, "/t\rnA!\x1bggJ", "one two é工 x\nthree!\n"},
			{text, ":2\rI>\x1bOup\x1bGodown" + left + "_\x1b", "one two\nup\n\t>é工 x\nthree\ndow_n\n"},
			{"\uFEFFa\r\nb\r\n", "onew\x1b", "\uFEFFa\r\nnew\r\nb\r\n"},
			{"\x00\xff\x1b\r\n\nend", "Gx", "\x00\xff\x1b\r\n\nnd\n"},
		} {
			rig.Files.Put("/root/f", c.before)
			terminal.Type("vi f\r" + c.keys + ":wq\r")
			assert.Equal(t, c.after, filesIn(rig, "/root")["f"], "%q", c.keys)
		}

		rig.Files.Put("/root/f", text)
		require.Contains(t, terminal.Type("vi f\r"), "\x1b[1;1H\x1b[Kone two\x1b[2;1H\x1b[K        é工 x\x1b[3;1H\x1b[Kthree\x1b[4;1H\x1b[K~")
		require.Contains(t, terminal.Type("j$"), "\x1b[2;13H")
		require.Contains(t, terminal.Type("x:q\r"), "Not saved")
		rig.Files.Resize(1)
		require.Contains(t, terminal.Type(":wq\r"), "Cannot write /root/f")
		rig.Files.Resize(1 << 20)
		require.Contains(t, terminal.Type("\x03"), "the changes are in /root/f.save1")
		require.Equal(t, map[string]string{"f": text, "f.save1": "one two\n\té工 \nthree\n"}, filesIn(rig, "/root"))

		rig.Files.Put("/root/big", strings.Repeat("x", 4096))
		require.Contains(t, terminal.Type("vi big\r"), "too large: there is memory for 4 KB")
	})
}

// lossy drops one message that carries bytes, in one direction.
type lossy struct {
	shell.Link
	in, out int // which of them, from 1
}

func (l *lossy) Send(ctx context.Context, in protocol.ShellIn) error {
	if len(in.Text) > 0 {
		if l.in--; l.in == 0 {
			return nil
		}
	}
	return l.Link.Send(ctx, in)
}

func (l *lossy) Receive(ctx context.Context) (protocol.ShellOut, error) {
	out, err := l.Link.Receive(ctx)
	if len(out.Text) > 0 {
		if l.out--; l.out == 0 {
			return l.Link.Receive(ctx)
		}
	}
	return out, err
}

func TestALostMessageIsNoticed(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/old", noise(500))
		for _, c := range []struct {
			line, want string
			loss       lossy
		}{
			{"cat > old", "does not answer", lossy{in: 1}},
			{"cat > old", "input was lost", lossy{in: 2}},
			{"cat > old", "input was lost", lossy{in: 3}},
			{"cat old", "output was lost", lossy{out: 1}},
		} {
			link := rig.ShellLink()
			c.loss.Link = link
			_, err := shell.Run(t.Context(), &c.loss, c.line, shell.Streams{In: strings.NewReader(noise(700)), Out: io.Discard, Err: io.Discard})
			require.ErrorContains(t, err, c.want)
			link.Close()
		}
		require.Equal(t, noise(500), rig.Shell("cat old"))
	})
}

func TestSessionsAreLimitedAndEndWithTheLink(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Terminal(80, 24).Type("")
		second := rig.Terminal(80, 24)
		second.Type("cat > never\r")
		_, err := shell.Run(t.Context(), rig.ShellLink(), "true", shell.Streams{})
		require.ErrorContains(t, err, "two shells open")
		second.Link.Close()
		require.Empty(t, rig.Shell("ls"))

		// This client says no more, as when the cable is pulled, and its command's output fills up.
		rig = clawtest.Start(t, claw.Options{})
		rig.Files.Put("/root/big", noise(50_000))
		require.NoError(t, rig.ShellLink().Send(t.Context(), protocol.ShellIn{Kind: protocol.ShellRun, Text: []byte("cat big; touch ran")}))
		time.Sleep(time.Minute)
		require.Equal(t, "big\n", rig.Shell("ls"))
	})
}

func TestASessionThatHasToWaitIsTold(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		const waiting = "sh: waiting for another command or turn to end. Ctrl-C gives up."
		first := rig.Terminal(80, 24)
		require.NotContains(t, first.Type("true\rtrue\rsleep 5\r"), waiting)
		require.Equal(t, clawtest.Outcome{Out: "late\n", Err: waiting + "\n"}, rig.TryShell("echo late", ""))

		first.Type("sleep 5\r")
		_, err := shell.Pull(t.Context(), rig.ShellLink(), "none")
		require.Regexp(t, "^Cannot read /root/none", err)

		first.Type("sleep 5\r")
		second := rig.Terminal(80, 24)
		require.Contains(t, second.Type("echo late | tr l L\r"), waiting+"\r\n")
		require.Contains(t, first.Type("\x03"), "^C")
		require.Contains(t, second.Type(""), "Late")
	})
}
