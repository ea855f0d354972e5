//go:build cgo && linux

package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// certify signs a certificate for a new key. With no issuer it signs itself.
func certify(t *testing.T, template *x509.Certificate, issuer *tls.Certificate) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	require.NoError(t, err)
	leaf, err := x509.ParseCertificate(der)
	require.NoError(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func newAuthority(t *testing.T) tls.Certificate {
	return certify(t, &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test root"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}, nil)
}

func serverCertificate(t *testing.T, authority tls.Certificate, address string, lasts time.Duration) tls.Certificate {
	return certify(t, &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test server"}, IPAddresses: []net.IP{net.ParseIP(address)},
		NotBefore: time.Now().Add(-2 * time.Hour), NotAfter: time.Now().Add(lasts),
	}, &authority)
}

// bundleOf returns ESP-IDF's form of a bundle with one root: its offset, the sizes of its name and key, and those.
func bundleOf(root *x509.Certificate) []byte {
	head := binary.LittleEndian.AppendUint32(nil, 4)
	head = binary.LittleEndian.AppendUint16(head, uint16(len(root.RawSubject)))
	head = binary.LittleEndian.AppendUint16(head, uint16(len(root.RawSubjectPublicKeyInfo)))
	return slices.Concat(head, root.RawSubject, root.RawSubjectPublicKeyInfo)
}

// imageDesk is a desk whose dial is ESP-IDF's linux image, on a pty.
type imageDesk struct {
	clawDesk
	authority tls.Certificate
	files     string
}

var ptyLine = regexp.MustCompile(`(?m)^/dev/\S+\n`)

func newImageDesk(t *testing.T) imageDesk {
	image := os.Getenv("AGENT_DIAL_LINUX_IMAGE")
	if image == "" {
		t.Skip(testenv.LeftOut + "needs the linux board's agent-dial.elf in AGENT_DIAL_LINUX_IMAGE")
	}
	authority, files, bundle := newAuthority(t), testenv.ShortDir(t), filepath.Join(t.TempDir(), "bundle")
	require.NoError(t, os.WriteFile(bundle, bundleOf(authority.Leaf), 0o600))
	command := exec.Command(image)
	command.Env = []string{"AGENT_DIAL_FILES=" + files, "AGENT_DIAL_BUNDLE=" + bundle}
	firmware := dialtest.StartProcess(t, command)
	require.Eventually(t, func() bool { return ptyLine.MatchString(firmware.Stdout.String()) }, dialtest.Patience, 10*time.Millisecond)

	rig := dialtest.New(t)
	rig.Env = append(rig.Env, "AGENT_DIAL_PORT="+strings.TrimSpace(ptyLine.FindString(firmware.Stdout.String())))
	rig.StartHub()
	rig.WaitStatus("the dial", func(s protocol.Status) bool { return len(s.Dials) == 1 })
	return imageDesk{newClawDesk(t, rig), authority, files}
}

// serve starts a TLS server, and makes a path of it the present backend's endpoint.
func (d imageDesk) serve(certificate tls.Certificate, path string, handler http.Handler) {
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	d.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	d.must("", "config", "set", "base_url", server.URL+path)
}

func (d imageDesk) serveTrusted(path string, handler http.Handler) {
	d.serve(serverCertificate(d.t, d.authority, "127.0.0.1", time.Hour), path, handler)
}

const chatPath = "/v1/chat/completions"

func TestTheImageRunsATurnOverTLS(t *testing.T) {
	desk := newImageDesk(t)
	script := strings.Repeat("print('温度')\n", 3000)
	for backend, path := range map[string]string{
		"anthropic": "/v1/messages", "openai": chatPath, "gemini": "/v1beta/models/{model}:streamGenerateContent?alt=sse",
	} {
		desk.must("", "config", "set", "backend", backend)
		desk.must(modeltest.Key, "config", "set", "key", "-")
		var mu sync.Mutex
		var clients []string
		desk.serveTrusted(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			clients = append(clients, r.RemoteAddr)
			mu.Unlock()
			desk.model.ServeHTTP(w, r)
		}))
		write := modeltest.Use("write_file", fmt.Sprintf(`{"path":"lua/%s.lua","content":%q}`, backend, script))
		write.Thinking, write.SignatureBytes = "A file, then.", 13_000
		desk.model.Script(write, modeltest.Use("list_dir", `{"path":"lua"}`), modeltest.Say("Written ✓"))

		require.Equal(t, "Written ✓\n", desk.must("", "ask", "Write the script"), backend)
		written, err := os.ReadFile(filepath.Join(desk.files, "root", "lua", backend+".lua"))
		require.NoError(t, err)
		assert.True(t, script == string(written))
		requests := desk.model.Requests()
		assert.Contains(t, requests[len(requests)-1].Last().Text, backend+".lua")
		mu.Lock()
		assert.Less(t, len(slices.Compact(clients)), 3, "no connection was used twice")
		mu.Unlock()
	}
	t.Log(desk.must("", "stats"))
}

func TestTheImageSendsNothingToAServerItCannotTrust(t *testing.T) {
	desk := newImageDesk(t)
	for name, certificate := range map[string]tls.Certificate{
		"another authority": serverCertificate(t, newAuthority(t), "127.0.0.1", time.Hour),
		"another address":   serverCertificate(t, desk.authority, "127.0.0.2", time.Hour),
		"expired":           serverCertificate(t, desk.authority, "127.0.0.1", -time.Hour),
	} {
		desk.serve(certificate, chatPath, desk.model)
		assert.Contains(t, desk.fails("", "ask", "Hello"), "certificate is not trusted", name)
	}
	assert.Empty(t, desk.model.Requests())
}

func TestTheImageReportsWhatTheServerDid(t *testing.T) {
	desk := newImageDesk(t)
	desk.serveTrusted(chatPath, desk.model)
	desk.must("", "config", "set", "timeout_ms", "2000")
	for want, reply := range map[string]modeltest.Reply{
		"refused the key (HTTP 401)": modeltest.Fail(401, "No"),
		"an HTML page":               {Status: 200, Header: http.Header{"Content-Type": {"text/html"}}, Body: "<p>Sign in"},
		"redirects":                  {Status: 307, Header: http.Header{"Location": {chatPath}}},
		"wait of 90 s":               {Status: 429, Header: http.Header{"Retry-After": {"90"}}},
		"silent for 2000 ms":         modeltest.Hang(""),
	} {
		desk.model.Script(reply)
		assert.Contains(t, desk.fails("", "ask", "Hello"), want)
	}
}

func TestTheImageStreamsAnAnswerAndStopsIt(t *testing.T) {
	desk := newImageDesk(t)
	desk.model.Script(modeltest.Hang("So far"))
	asking := desk.start("", "ask", "Hello")
	awaitOutput(t, &asking.Stdout, "So far")
	asking.Interrupt()
	asking.Wait()
	assert.Equal(t, modeltest.Finished+"\n", desk.must("", "ask", "Again"))
}

// Gemini has no end marker, so only HTTP's own framing tells a whole reply from one that broke off.
func TestTheImageTellsABodysEndFromABrokenConnection(t *testing.T) {
	desk := newImageDesk(t)
	desk.must("", "config", "set", "backend", "gemini")
	body := modeltest.Stream("gemini", modeltest.Say("Hi"))
	for response, exit := range map[string]int{
		"Connection: close\r\n\r\n" + body:                                         0,
		fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body)+1, body):             exitFailed,
		fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s", len(body), body): exitFailed,
	} {
		desk.serveTrusted("/raw", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if connection, _, err := http.NewResponseController(w).Hijack(); assert.NoError(t, err) {
				fmt.Fprint(connection, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n"+response)
				connection.Close()
			}
		}))
		assert.Equal(t, exit, desk.start("", "ask", "Hello").Wait(), response[:20])
	}
}
