package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentdial/hostgo/internal/harness"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/limits"
	"agentdial/hostgo/internal/protocol/link"
)

// span is a flag's length of time: a number of seconds, or a duration such as 5m.
type span time.Duration

func (s *span) String() string {
	if *s == 0 {
		return "0"
	}
	return time.Duration(*s).String()
}

func (s *span) Type() string { return "time" }

func (s *span) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("give seconds, such as 30, or a time such as 5m or 1h30m")
	}
	*s = span(d)
	return nil
}

// explainDash is for commands that take a person's text, which may look like a flag.
func explainDash(_ *cobra.Command, err error) error {
	if _, isKnownFlag := errors.AsType[*pflag.InvalidValueError](err); isKnownFlag {
		return err
	}
	return fmt.Errorf("%w; put -- before text that starts with a dash", err)
}

// sessionFlags name the session that a script appears as.
type sessionFlags struct{ id, name string }

func (f *sessionFlags) add(cmd *cobra.Command, defaultID string) {
	cmd.Flags().StringVar(&f.id, "id", "", "the session to appear as (default: "+defaultID+")")
	cmd.Flags().StringVar(&f.name, "name", "", "the name on its tile (default: the id, or else this folder's name)")
}

// hello announces the session. An id with no harness in front gets cli:, so that ask and event agree on it.
func (f *sessionFlags) hello(defaultID string) (protocol.Hello, error) {
	hello := protocol.Hello{ID: f.id, Name: f.name, Cwd: workingFolder(), Details: harness.Locate(workingFolder())}
	if f.id == "" {
		hello.ID = defaultID
	} else {
		hello.DefaultName = f.id[strings.IndexByte(f.id, ':')+1:]
	}
	if !strings.Contains(hello.ID, ":") {
		hello.ID = "cli:" + hello.ID
	}
	if !protocol.ValidID(hello.ID) {
		return hello, usageErrorf("--id takes up to %d printable ASCII characters; put other text in --name", limits.IDBytes-len("cli:"))
	}
	return hello, nil
}

func workingFolder() string {
	folder, _ := os.Getwd() // A script in a deleted folder still gets a tile.
	return folder
}

// folderID is the same for every command that runs in one folder.
func folderID() string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(workingFolder()))) }

// validText refuses what JSON would silently change, as the person would then see, and the script get back, other text.
func validText(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return usageErrorf("%q is not UTF-8; convert it with iconv", link.Name.Cut(text))
		}
	}
	return nil
}
