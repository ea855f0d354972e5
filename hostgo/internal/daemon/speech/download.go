package speech

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/sys/home"
)

// ModelSource is where whisper.cpp's makers publish its models.
const ModelSource = "https://huggingface.co/ggerganov/whisper.cpp/resolve/main"

const (
	// stallTimeout is how long a download may bring nothing before it is taken up again.
	stallTimeout = 30 * time.Second
	// fruitlessTries is how many tries in a row may get no further.
	fruitlessTries = 3
)

// Model is a whisper.cpp model that can be downloaded.
type Model struct {
	Name string
	MiB  int64 // rounded
	SHA1 string
}

// Models lists those that know every language, from the smallest. The sizes and checksums are the ones in whisper.cpp's
// models/README.md, which gives only SHA-1.
var Models = []Model{
	{"tiny", 75, "bd577a113a864445d4c299885e0cb97d4ba92b5f"},
	{"base", 142, "465707469ff3a37a2b9b8d8f89f2f99de7299dac"},
	{"small", 466, "55356645c2b361a969dfd0ef2c5a50d530afd8d5"},
	{"large-v3-turbo-q5_0", 547, "e050f7970618a659205450ad97eb95a18d69c9ee"},
}

// Path returns where the model is kept.
func (m Model) Path(dir home.Dir) string {
	return filepath.Join(ModelFolder(dir), "ggml-"+m.Name+".bin")
}

// IsIn reports whether the model is there, and whole.
func (m Model) IsIn(dir home.Dir) bool { return m.matches(m.Path(dir)) }

func (m Model) matches(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha1.New()
	_, err = io.Copy(sum, file)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == m.SHA1
}

// Download fetches the model from a folder on a web server, going on from whatever an earlier try left. The file gets
// its name only once its checksum is right. Progress is told the bytes so far.
func (m Model) Download(ctx context.Context, dir home.Dir, source string, progress func(int64)) error {
	if err := os.MkdirAll(ModelFolder(dir), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(ModelFolder(dir), "download.lock"))
	if locked, err := lock.TryLock(); err != nil || !locked {
		return errors.Join(errors.New("another voice setup is downloading a model"), err)
	}
	defer lock.Close()

	part := m.Path(dir) + ".part"
	address := strings.TrimSuffix(source, "/") + "/" + filepath.Base(m.Path(dir))
	for furthest, fruitless := int64(0), 0; ; {
		size, err := m.fetchRest(ctx, address, part, progress)
		if err == nil {
			break
		}
		if fruitless++; size > furthest {
			furthest, fruitless = size, 0
		}
		if fruitless == fruitlessTries || ctx.Err() != nil {
			return fmt.Errorf("the download stopped at %d of %d MiB: %w; run this again to go on from there", size>>20, m.MiB, err)
		}
		time.Sleep(time.Duration(fruitless) * 300 * time.Millisecond)
	}
	if !m.matches(part) {
		return errors.Join(fmt.Errorf("%s did not have the checksum of the %s model, and was deleted; run this again", address, m.Name), os.Remove(part))
	}
	return os.Rename(part, m.Path(dir))
}

// fetchRest appends what a file lacks, and returns its size.
func (m Model) fetchRest(ctx context.Context, address, path string, progress func(int64)) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if size, err = file.Seek(0, io.SeekEnd); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing came for %v", stallTimeout)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return size, err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", size))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return size, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusRequestedRangeNotSatisfiable:
		return size, nil // It is all here.
	case http.StatusOK: // This server sends only whole files.
		if size, err = file.Seek(0, io.SeekStart); errors.Join(err, file.Truncate(0)) != nil {
			return 0, fmt.Errorf("cannot empty %s", path)
		}
	default:
		return size, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	// More than this is some other file, which the checksum then refuses.
	body := io.LimitReader(response.Body, (m.MiB+2)<<20-size)
	_, err = io.Copy(writerFunc(func(bytes []byte) (int, error) {
		n, err := file.Write(bytes)
		size += int64(n)
		stall.Reset(stallTimeout)
		progress(size)
		return n, err
	}), body)
	return size, err
}

type writerFunc func([]byte) (int, error)

func (write writerFunc) Write(bytes []byte) (int, error) { return write(bytes) }
