package modeltest

import (
	"context"
	"io"
	"net/http"
	"sync"
)

// pipeWriter hands a handler's response to the client as it is written.
type pipeWriter struct {
	*io.PipeWriter
	response *http.Response
	once     sync.Once
	started  chan struct{}
}

func (w *pipeWriter) Header() http.Header { return w.response.Header }

func (w *pipeWriter) WriteHeader(status int) {
	w.once.Do(func() {
		w.response.StatusCode = status
		close(w.started)
	})
}

func (w *pipeWriter) Write(bytes []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(bytes)
}

// responseBody tells the handler when the client has gone.
type responseBody struct {
	io.Reader
	leave context.CancelFunc
}

func (b responseBody) Close() error {
	b.leave()
	return nil
}

// RoundTrip serves a request to any host, in this process.
func (m *Model) RoundTrip(r *http.Request) (*http.Response, error) {
	ctx, leave := context.WithCancel(r.Context())
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	w := &pipeWriter{
		PipeWriter: writer,
		response:   &http.Response{Header: http.Header{}, Body: responseBody{reader, leave}, Request: r},
		started:    make(chan struct{}),
	}
	served := r.Clone(ctx)
	served.Host = r.URL.Host
	go func() {
		m.ServeHTTP(w, served)
		w.WriteHeader(http.StatusOK)
		writer.CloseWithError(context.Cause(ctx))
	}()
	<-w.started
	return w.response, nil
}
