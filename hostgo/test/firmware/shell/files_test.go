//go:build cgo

package shell_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/client/shell"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/testkit/clawtest"
)

func noise(size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return string(content)
}

func TestFileCommands(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/sd/there", "")
		rig.Shell("mkdir -p a/b/c; echo one > a/b/x.txt; touch a/.y a/b/x.txt; cp -r a d; mv d/b e; mv a/b/x.txt e/z; chmod +x e/z; sync")
		require.Equal(t, ".\n./a\n./a/.y\n./a/b\n./a/b/c\n./d\n./d/.y\n./e\n./e/c\n./e/x.txt\n./e/z\n", rig.Shell("find"))
		require.Equal(t, "e/x.txt\n/root/a/b/c\n", rig.Shell("find e/ -name '*.txt' -type f; find /root/a -type d -name c"))
		require.Equal(t, "d         0 c\n-         4 x.txt\n-         4 z\n.y\nb\n", rig.Shell("ls -l e; ls -a a; ls d"))
		require.Equal(t, "1\te\n0\te/c\n1\t.\n", rig.Shell("du e; du -s"))
		require.Equal(t, "/root: 8192 KB, 1 used, 8191 free\n", rig.Shell("df"))
		for line, complaint := range map[string]string{
			"cp -r a a/b": "itself", "mv e/z e/z": "itself", "cp a f": "cp -r", "rm a": "rm -r", "rmdir a": "not an empty", "mkdir a": "exists",
			"cp e/z e/x.txt f": "only go into a folder", "mv a e/z": "in the way", "rm -r /root": "not allowed", "rm -r ''": "a path has",
			"cd e/z": "not a folder", "ls none": "no such file", "ln e/z l": "no", "chmod 400 e/z": "no permissions", "cat a": "in the way",
		} {
			requireRefused(t, rig, line, complaint)
		}
		rig.Shell("mv e /sd; rm -rf a none; rm d/.y; rmdir d; sed -i s/one/two/ /sd/e/z")
		require.Empty(t, rig.Shell("ls -a"))
		require.Equal(t, map[string]string{"there": "", "e/x.txt": "one\n", "e/z": "two\n"}, filesIn(rig, "/sd"))
	})
}

func TestFilesLargerThanMemoryStreamOrAreRefused(t *testing.T) {
	withDial(t, claw.Options{ArenaBytes: 48 << 10}, func(t *testing.T, rig *clawtest.Rig) {
		big := strings.Repeat("a line of text\n", 20_000)
		rig.Files.Put("/root/big", big)
		rig.Files.Put("/root/wide", strings.Repeat("x", 2049))
		require.Equal(t, "  19999 b\n", rig.Shell("gzip < big | gunzip | sed s/a/b/ | grep ^b | cut -d ' ' -f 1 | tail -n +2 | uniq -c"))
		require.Equal(t, "2049\n", rig.Shell("head wide | tail | tr x y | wc -c"))
		require.Equal(t, clawtest.Outcome{Out: "text\n"}, rig.TryShell("tail -c 5", big[:3000]))
		requireRefused(t, rig, "grep x wide", "a line of more than 2048 bytes")
		requireRefused(t, rig, "sort big | uniq > big", "does not fit in the 48 KB")
		require.Equal(t, big, filesIn(rig, "/root")["big"])
	})
	withDial(t, claw.Options{ArenaBytes: 10 << 10}, func(t *testing.T, rig *clawtest.Rig) {
		requireRefused(t, rig, "gzip", "this needs 40 KB, and 10 KB are free")
	})
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/old", "b\na\n")
		rig.Files.Put("/root/big", noise(6000))
		before := rig.Files.All()
		rig.Files.Resize(10_000)
		for _, line := range []string{"cat big > old", "cat big >> old", "cp big old", "cat big | head -1 > old", "gzip big"} {
			requireRefused(t, rig, line, "the storage is full")
		}
		for _, line := range []string{"cat none > old", "typo > old", "cat none | cat > old", "gunzip < old > old"} {
			requireRefused(t, rig, line, "/root/old was left as it was")
		}
		require.ErrorContains(t, shell.Push(t.Context(), rig.ShellLink(), []byte(noise(6000)), "old", "."), "the storage has room for 3996")
		require.Equal(t, before, rig.Files.All())

		require.Equal(t, "a\nb\n", rig.Shell("sort old > old; cat old"))
		require.Empty(t, rig.Shell("grep z old > old; cat old"), "finding nothing is no failure")
		require.Contains(t, rig.Shell("typo > old 2>&1; cat old"), "no such command")
	})
}

func TestAppendingKeepsWhatTheCommandItselfAdded(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Files.Put("/root/1.sh", "sh 2.sh >> log\necho one")
		rig.Files.Put("/root/2.sh", "sh 3.sh >> log\necho two")
		rig.Files.Put("/root/3.sh", "echo inmost >> log\necho three")
		require.Equal(t, "old\ninmost\nthree\ntwo\none\n", rig.Shell("echo old > log; sh 1.sh >> log; cat log"))
	})
}

func TestASlipLosesNoFile(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for _, name := range []string{"/root/a/x", "/root/b/x", "/root/c/d/y", "/sd/there"} {
			rig.Files.Put(name, name)
		}
		before := filesIn(rig, "/root")
		rig.Files.FailListing("/root/c/d")
		for line, complaint := range map[string]string{
			"mv a/x b/x c": "replace each other", "cp a/x b/x c": "replace each other", "mv c /sd": "mv: /root/c/d: ",
			"cd a; rm -rf ./$UNSET": "never removed", "cd c/d; rm -r ..": "never removed",
			// A FAT card takes these for the folder itself, and for a replacement that is under way.
			"mv a A/inner": "in the way", "cp a/x .DRAFT0": "not valid",
		} {
			requireRefused(t, rig, line, complaint)
			require.Equal(t, before, filesIn(rig, "/root"), line)
		}
	})
}

func TestAPowerCutLeavesTheOldFileOrTheNew(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		fresh := noise(700)
		rig.Files.Put("/root/new", fresh)
		for changes, cut := 0, true; cut; changes++ {
			rig.Files.Put("/root/file", "old")
			rig.Files.CutAfter(changes, clawtest.Tear)
			rig.TryShell("cat new | cat > file", "")
			cut = rig.Files.Off()
			rig.Reboot()
			files := filesIn(rig, "/root")
			require.Contains(t, []string{"old", fresh}, files["file"])
			require.Len(t, files, 2)
			require.True(t, cut || files["file"] == fresh)
		}
	})
}

func TestAPowerCutOrFullStorageLeavesNoHalfOfAnAddition(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for _, added := range []string{noise(20), noise(700)} {
			rig.Files.Put("/root/new", added)
			for changes, cut := 0, true; cut; changes++ {
				rig.Files.Put("/root/a file", "old")
				rig.Files.CutAfter(changes, clawtest.Tear)
				rig.TryShell("cat new >> 'a file'", "")
				cut = rig.Files.Off()
				rig.Reboot()
				require.Contains(t, []string{"old", "old" + added}, filesIn(rig, "/root")["a file"], changes)
			}
			require.Equal(t, "old"+added, filesIn(rig, "/root")["a file"])
		}
		rig.Files.Put("/root/a file", "old")
		used, _ := rig.Files.Usage()
		rig.Files.Resize(used + 1000)
		requireRefused(t, rig, "cat new >> 'a file'", "storage is full")
		require.Equal(t, "old", filesIn(rig, "/root")["a file"])
	})
}

func TestPushAndPullAreExactAndChecked(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		for _, size := range []int{0, 1, 383, 384, 385, 50_000} {
			content := []byte(noise(size))
			require.NoError(t, shell.Push(t.Context(), rig.ShellLink(), content, "-it's; $a *.bin", "new/"))
			pulled, err := shell.Pull(t.Context(), rig.ShellLink(), "new/-it's; $a *.bin")
			require.NoError(t, err)
			require.Equal(t, content, pulled)
		}
		rig.Files.Put("/root/old", "old")
		require.Contains(t, rig.TryShell("receive 00000000 3 old .", "new").Err, "left as it was")

		// The computer's side fails, or its client is killed, half way.
		link := rig.ShellLink()
		_, err := shell.Run(t.Context(), link, "cat > old", shell.Streams{In: iotest.TimeoutReader(strings.NewReader(noise(5000))), Out: io.Discard, Err: io.Discard})
		require.ErrorIs(t, err, iotest.ErrTimeout)
		link.Close()
		time.Sleep(time.Second)
		require.Equal(t, "old", rig.Shell("cat old"))

		_, err = shell.Pull(t.Context(), rig.ShellLink(), "none")
		require.ErrorContains(t, err, "Cannot read /root/none")
	})
}

func gzipped(t *testing.T, content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	writer.Header = gzip.Header{Name: "name", Comment: "comment", Extra: []byte{0, 1, 2}}
	_, err := io.WriteString(writer, content)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return packed.String()
}

func TestGzipSpeaksTheFormat(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		content := noise(3000) + strings.Repeat("again ", 3000)
		rig.Files.Put("/root/f", content)
		require.Equal(t, "f.gz\n", rig.Shell("gzip f; ls"))
		reader, err := gzip.NewReader(strings.NewReader(filesIn(rig, "/root")["f.gz"]))
		require.NoError(t, err)
		require.NoError(t, iotest.TestReader(reader, []byte(content)))

		packed := gzipped(t, content)
		rig.Files.Put("/root/f.gz", packed+gzipped(t, "")+gzipped(t, "more"))
		require.Equal(t, content+"more", rig.Shell("gunzip -k f.gz; cat f"))
		requireRefused(t, rig, "gunzip f.gz", "exists already")
		for bad, complaint := range map[string]string{
			"text": "not in gzip format", packed[:len(packed)/2]: "cut short", packed[:len(packed)-1]: "cut short",
			packed[:100] + "x" + packed[101:]: "damaged", packed + "x": "after its end",
		} {
			rig.Files.Put("/root/bad.gz", bad)
			requireRefused(t, rig, "gunzip bad.gz", complaint)
			require.Equal(t, "bad.gz\nf\nf.gz\n", rig.Shell("ls"))
		}
	})
}

// web answers for any host without a socket, and notes the URLs.
type web struct{ asked []string }

func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	w.asked = append(w.asked, request.URL.String())
	recorder := httptest.NewRecorder()
	if to := request.URL.Query().Get("to"); to != "" {
		recorder.Header().Set("Location", to)
		recorder.Code = http.StatusFound
	} else if request.URL.Path == "/none" {
		recorder.Code = http.StatusNotFound
	}
	recorder.Body.WriteString(noise(5000))
	response := recorder.Result()
	if request.URL.Path == "/cut" {
		response.Body = io.NopCloser(io.MultiReader(response.Body, iotest.ErrReader(io.ErrUnexpectedEOF)))
	}
	return response, nil
}

func TestWget(t *testing.T) {
	web := &web{}
	withDial(t, claw.Options{HTTP: web}, func(t *testing.T, rig *clawtest.Rig) {
		require.Equal(t, clawtest.Outcome{Err: "/root/f.bin: 5000 bytes\n"}, rig.TryShell("wget 'https://a.test/d/f.bin?x=/y'", ""))
		for to, want := range map[string]string{"g": "a.test/d/g", "/g": "a.test/g", "//b.test/g": "b.test/g", "https://b.test": "b.test"} {
			require.Equal(t, noise(5000), rig.Shell("wget -O - 'https://a.test/d/f?to="+to+"'"))
			require.Equal(t, "https://"+want, web.asked[len(web.asked)-1])
		}
		rig.Files.Put("/root/old", "old")
		for url, complaint := range map[string]string{
			"https://a.test/none old": "status 404", "https://a.test/cut old": "broke", "https://a.test/old": "exists already",
			"'https://a.test/?to=http://a.test/' old": "not secure", "a.test": "give a URL", "https://a.test@b.test/": "give a URL",
		} {
			requireRefused(t, rig, "wget "+url, complaint)
		}
		require.Equal(t, map[string]string{"f.bin": noise(5000), "old": "old"}, filesIn(rig, "/root"))
	})
}

func TestANameThatIsTooLongIsReportedAndKept(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		longest := strings.Repeat("n", 63)
		card := map[string]string{"d/a": "1", "d/in/" + longest: "2", "d/in/" + longest + "n": "3", "d/z": "4"}
		for name, content := range card {
			rig.Files.Put("/sd/"+name, content)
		}
		for _, line := range []string{"cp -r /sd/d copy", "mv /sd/d moved", "ls /sd/d/in", "find /sd", "du -s /sd"} {
			requireRefused(t, rig, line, "/sd/d/in: it holds a name of over 63 bytes")
		}
		require.Equal(t, card, filesIn(rig, "/sd"))
		require.Equal(t, map[string]string{"a": "1", "in/" + longest: "2", "z": "4"}, filesIn(rig, "/root/copy"))
		require.Contains(t, rig.TryShell("cat /sd/d/in/*", "").Err, "the pattern may miss a file in /sd/d/in")
		requireRefused(t, rig, "rm -r /sd/d", "a name of over 63 bytes")
	})
}

func TestOnlyAFolderEndsInASlash(t *testing.T) {
	withDial(t, claw.Options{}, func(t *testing.T, rig *clawtest.Rig) {
		rig.Shell("echo old > file; mkdir folder/")
		for _, line := range []string{"echo x > file/", "echo x >> file/.", "echo x > new/", "rm file/", "mv file/ folder/", "sed -i s/o/x/ file/"} {
			requireRefused(t, rig, line, "slash")
		}
		require.Contains(t, rig.Try(`tool write_file {"path":"file/","content":"x"}`).Failure, "slash")
		require.Equal(t, map[string]string{"file": "old\n"}, filesIn(rig, "/root"))
	})
}
