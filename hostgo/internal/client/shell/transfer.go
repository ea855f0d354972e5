package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"strings"
	"sync"
)

// waitNotice comes first from a dial that was busy, and is no reason for a failure.
var waitNotice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^sh: waiting .*\n`) })

// Quote makes any text one word of a line.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// quotePath leaves a leading ~/ for the dial's shell to expand.
func quotePath(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return "~/" + Quote(strings.TrimPrefix(path[1:], "/"))
	}
	return Quote(path)
}

// sum describes content as the shell's crc32 does.
func sum(content []byte) string {
	return fmt.Sprintf("%08x %d", crc32.ChecksumIEEE(content), len(content))
}

// carry runs a line for a transfer. If it fails, the error is what it said.
func carry(ctx context.Context, link Link, line string, in io.Reader) ([]byte, error) {
	var out, complaint bytes.Buffer
	status, err := Run(ctx, link, line, Streams{In: in, Out: &out, Err: &complaint})
	if err == nil && status != 0 {
		_, why, _ := strings.Cut(waitNotice().ReplaceAllString(complaint.String(), ""), ": ") // after the command's name
		if why == "" {
			why = "stopped on the dial"
		}
		err = errors.New(strings.TrimSpace(why))
	}
	return out.Bytes(), err
}

// Push stores a file on the dial, whole or not at all. If to is a folder, it goes in there under this name.
func Push(ctx context.Context, link Link, content []byte, name, to string) error {
	_, err := carry(ctx, link, fmt.Sprintf("receive %s %s %s", sum(content), Quote(name), quotePath(to)), bytes.NewReader(content))
	return err
}

// Pull returns a file of the dial's, checked against the sum that the dial read. One line does both, so nothing can
// change the file in between.
func Pull(ctx context.Context, link Link, from string) ([]byte, error) {
	out, err := carry(ctx, link, fmt.Sprintf("crc32 < %[1]s && cat < %[1]s", quotePath(from)), nil)
	if err != nil {
		return nil, err
	}
	announced, content, _ := bytes.Cut(out, []byte(" -\n"))
	if string(announced) != sum(content) {
		return nil, errors.New("the file was damaged on the way from the dial: try again")
	}
	return content, nil
}
