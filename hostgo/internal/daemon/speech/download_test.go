package speech

import (
	"bytes"
	"context"
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sys/home"
)

var (
	weights   = bytes.Repeat([]byte("0123456789"), 100_000)
	testModel = Model{"test", 1, fmt.Sprintf("%x", sha1.Sum(weights))}
)

// breakingWriter drops the connection once it has sent some bytes.
type breakingWriter struct {
	http.ResponseWriter
	left int
	sent *atomic.Int64
}

func (w *breakingWriter) Write(data []byte) (int, error) {
	piece := data[:min(len(data), w.left)]
	w.sent.Add(int64(len(piece))) // The download may be over before Write returns.
	n, err := w.ResponseWriter.Write(piece)
	if w.left -= n; n < len(data) {
		w.ResponseWriter.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, err
}

// modelServer redirects, as the real one does, and breaks each reply after some bytes.
func modelServer(t *testing.T, content []byte, each int, resumes bool) (source string, sent *atomic.Int64) {
	sent = new(atomic.Int64)
	mux := http.NewServeMux()
	mux.Handle("/ggml-test.bin", http.RedirectHandler("/blob", http.StatusFound))
	mux.HandleFunc("/blob", func(w http.ResponseWriter, r *http.Request) {
		if !resumes {
			r.Header.Del("Range")
		}
		http.ServeContent(&breakingWriter{w, each, sent}, r, "", time.Time{}, bytes.NewReader(content))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, sent
}

func scratchHome(t *testing.T) home.Dir {
	t.Setenv("AGENT_DIAL_HOME", t.TempDir())
	dir, err := home.FromEnv()
	require.NoError(t, err)
	return dir
}

func TestADownloadGoesOnAfterEachBreak(t *testing.T) {
	dir := scratchHome(t)
	source, sent := modelServer(t, weights, 150_000, true)
	var told []int64
	require.NoError(t, testModel.Download(t.Context(), dir, source, func(size int64) { told = append(told, size) }))
	assert.True(t, testModel.IsIn(dir))
	assert.EqualValues(t, len(weights), sent.Load(), "no byte is fetched twice")
	assert.IsIncreasing(t, told)
}

func TestAnInterruptedDownloadIsNoModelAndIsTakenUpLater(t *testing.T) {
	for _, resumes := range []bool{true, false} {
		dir := scratchHome(t)
		source, _ := modelServer(t, weights, 400_000, true)
		ctx, interrupt := context.WithCancel(t.Context())
		require.ErrorContains(t, testModel.Download(ctx, dir, source, func(int64) { interrupt() }), "run this again")
		require.Empty(t, modelsIn([]string{ModelFolder(dir)}))

		source, sent := modelServer(t, weights, len(weights), resumes)
		require.NoError(t, testModel.Download(t.Context(), dir, source, func(int64) {}))
		assert.True(t, testModel.IsIn(dir))
		assert.Equal(t, resumes, sent.Load() < int64(len(weights)))
	}
}

func TestAWrongFileIsDeleted(t *testing.T) {
	for _, content := range []string{"<html>Sign in to this network</html>", strings.Repeat("x", 9<<20)} {
		dir := scratchHome(t)
		source, _ := modelServer(t, []byte(content), len(content), true)
		require.ErrorContains(t, testModel.Download(t.Context(), dir, source, func(size int64) { assert.LessOrEqual(t, size, int64(3<<20)) }), "checksum")
		_, err := os.Stat(testModel.Path(dir) + ".part")
		assert.ErrorIs(t, err, os.ErrNotExist)
		assert.NoFileExists(t, testModel.Path(dir))
	}
}

func TestAServerWithoutTheModelIsNamed(t *testing.T) {
	source, _ := modelServer(t, weights, 0, true)
	assert.ErrorContains(t, testModel.Download(t.Context(), scratchHome(t), source+"/elsewhere", func(int64) {}), "404 Not Found")
}
