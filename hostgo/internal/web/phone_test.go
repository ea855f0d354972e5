//go:build linux && cgo

package web

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/harnesstest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// startComputer runs the page's server in a network namespace of its own, at 10.77.0.1 as the test sees it.
func startComputer(t *testing.T, rig *dialtest.Rig) {
	ip, nsenter := testenv.NeedProgram(t, "ip"), testenv.NeedProgram(t, "nsenter")
	if !harnesstest.Isolated() {
		testenv.Lacks(t, "the right to make network namespaces")
	}
	server := rig.Command("open", "--foreground")
	server.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	process := dialtest.StartProcess(t, server)
	inside := nsenter + " -n -t " + strconv.Itoa(server.Process.Pid) + " " + ip
	for _, line := range []string{
		ip + " link add phone type veth peer name computer netns " + strconv.Itoa(server.Process.Pid),
		ip + " link set phone addrgenmode none", // An IPv6 address would come a second later.
		ip + " address add 10.77.0.2/24 dev phone", ip + " link set phone up",
		inside + " address add 10.77.0.1/24 dev computer", inside + " link set computer up",
	} {
		words := strings.Fields(line)
		out, err := exec.Command(words[0], words[1:]...).CombinedOutput()
		require.NoError(t, err, "%s: %s", line, out)
	}
	// The system would take the link away only some time after the server.
	t.Cleanup(func() { require.NoError(t, exec.Command(ip, "link", "delete", "phone").Run()) })
	require.Eventually(t, func() bool {
		state, _ := exec.Command("sh", "-c", inside+" link show computer").Output()
		return strings.Contains(process.Stderr.String(), "serving") && bytes.Contains(state, []byte("state UP"))
	}, dialtest.Patience, 20*time.Millisecond)
}

// This runs alone: when an address comes or goes, every Chromium on the network drops the requests that it has open.
func TestTwoPhonesOnTheLocalNetwork(t *testing.T) {
	rig := newDeskRig(t)
	rig.StartHub()
	startComputer(t, rig)
	pairing := rig.Spawn("phone")
	require.Zero(t, pairing.Wait(), pairing.Stderr.String())
	link := pairing.FirstLine()
	address, err := url.Parse(link)
	require.NoError(t, err)
	require.Regexp(t, `^https://10\.77\.0\.1:\d+/#pair=\w{26}$`, link)

	conn, err := tls.Dial("tcp", address.Host, &tls.Config{InsecureSkipVerify: true})
	require.NoError(t, err)
	require.Contains(t, pairing.Stderr.String(), fmt.Sprintf("% X", sha256.Sum256(conn.ConnectionState().PeerCertificates[0].Raw)))
	require.NoError(t, conn.Close())
	require.Equal(t, http.StatusBadRequest, get(t, "http://"+address.Host+"/").status)

	chromium := startChromium(t, chromedp.IgnoreCertErrors)
	first, second := newDevice(chromium, t, rig).asPhone().visit(link), newDevice(chromium, t, rig).asPhone()
	firstName := strings.Fields(output(t, rig, "phone", "list"))[0]
	a := first.agent("shop").asks(runs("make deploy"))
	second.do(chromedp.Navigate(link))
	second.waitIn("#pair", "has been used")
	require.NotContains(t, eval[string](second, "document.documentElement.textContent"), "shop")
	second.do(chromedp.Click(chromedp.CSS("#pair input")))
	second.typeKeys(output(t, rig, "phone") + "\r")

	// Both answer at once. Only one answer gets through, and the record says whose.
	first.waitSettled("make deploy")
	second.waitSettled("make deploy")
	require.Equal(t, 390, eval[int](first, "document.documentElement.scrollWidth"))
	at := time.Now().Add(300 * time.Millisecond).UnixMilli()
	first.run(fmt.Sprintf("{ const b = %s; void setTimeout(() => b.click(), %d - Date.now()) }", deskButton("Allow"), at))
	second.run(fmt.Sprintf("{ const b = %s; void setTimeout(() => b?.click(), %d - Date.now()) }", deskButton("Deny"), at))
	won := a.reply().Decision
	decided, _, _ := strings.Cut(output(t, rig, "log"), "\n")
	require.Contains(t, decided, won.Label())
	require.Equal(t, won == protocol.DecideAllow, strings.Contains(decided, "[phone "+firstName+"]"), decided)

	a.asks(runs("make more"))
	first.waitSettled("make more")
	output(t, rig, "phone", "revoke", firstName)
	first.waitIn("#pair", "Pair this browser")
	require.NotContains(t, eval[string](first, "document.documentElement.textContent"), "shop")
	second.waitSettled("make more")
	second.do(chromedp.TapXY(second.middleOf("Allow")))
	require.Equal(t, "Runmake more", a.hears().(protocol.Answer).RequestID)

	output(t, rig, "phone", "off")
	second.waitIn("#away", "Reconnecting")
	require.Empty(t, output(t, rig, "phone", "list"))
	_, err = net.Dial("tcp", address.Host)
	require.ErrorIs(t, err, syscall.ECONNREFUSED)
}

// pushService is a mock of a browser's push service, with the keys of one subscription.
type pushService struct {
	*httptest.Server
	key    *ecdh.PrivateKey
	secret []byte
	status atomic.Int32
	pushes chan []byte
}

func startPushService(t *testing.T) *pushService {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	require.NoError(t, err)
	s := &pushService{key: key, secret: []byte(rand.Text()[:16]), pushes: make(chan []byte, 16)}
	s.status.Store(http.StatusCreated)
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !strings.HasPrefix(r.Header.Get("Authorization"), "vapid t=") || r.Header.Get("TTL") == "" || r.Header.Get("Content-Encoding") != "aes128gcm" {
			t.Errorf("a push service would refuse these headers: %v", r.Header)
		}
		w.WriteHeader(int(s.status.Load()))
		s.pushes <- body
	}))
	t.Cleanup(s.Close)
	return s
}

// next decrypts the next push, as RFC 8291 has a browser do.
func (s *pushService) next(t *testing.T) string {
	var body []byte
	select {
	case body = <-s.pushes:
	case <-time.After(dialtest.Patience):
		t.Fatal("nothing was pushed")
	}
	must := func(bytes []byte, err error) []byte {
		require.NoError(t, err)
		return bytes
	}
	salt, sender, sealed := body[:16], body[21:86], body[86:]
	senderKey, err := ecdh.P256().NewPublicKey(sender)
	require.NoError(t, err)
	seed := must(hkdf.Key(sha256.New, must(s.key.ECDH(senderKey)), s.secret, "WebPush: info\x00"+string(s.key.PublicKey().Bytes())+string(sender), 32))
	block, err := aes.NewCipher(must(hkdf.Key(sha256.New, seed, salt, "Content-Encoding: aes128gcm\x00", 16)))
	require.NoError(t, err)
	gcm, err := cipher.NewGCM(block)
	require.NoError(t, err)
	return strings.TrimRight(string(must(gcm.Open(nil, must(hkdf.Key(sha256.New, seed, salt, "Content-Encoding: nonce\x00", 12)), sealed, nil))), "\x00\x02")
}

// tellingWorker runs the page's worker, and says when that has shown a notification. Chromium forgets one that is
// asked after while it is being shown, and takes one away by itself unless it requires interaction.
const tellingWorker = `const show = registration.showNotification.bind(registration);
registration.showNotification = (title, options) =>
	show(title, {...options, requireInteraction: true})
		.then(() => new BroadcastChannel("shown").postMessage(title + ": " + options.body));
importScripts("worker.js?real");`

func TestAPhoneBehindATunnelIsWoken(t *testing.T) {
	t.Parallel()
	rig, push := newDeskRig(t), startPushService(t)
	authority := filepath.Join(t.TempDir(), "push.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: push.Certificate().Raw}), 0o600))
	rig.Env = append(rig.Env, "SSL_CERT_FILE="+authority)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		desk, _ := rig.Client.Home.Desk()
		r.SetURL(&url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", desk.Phone.Port)})
	}}
	var lost atomic.Bool
	tunnel := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.RequestURI == "/desk/guard.js" && !lost.Swap(true):
			http.NotFound(w, r) // The page must load itself again, and still pair.
		case r.RequestURI == "/worker.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, tellingWorker)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(tunnel.Close)

	// A browser context of its own would be incognito, where there are no notifications.
	p := newTab(startChromium(t, chromedp.IgnoreCertErrors), t, rig)
	_, err := chromedp.CallBrowser(p.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: browser.PermissionSettingGranted,
	})
	require.NoError(t, err)
	p.asPhone().visit(output(t, rig, "phone", "--url", tunnel.URL+"/"))
	require.True(t, lost.Load())
	// Chromium would subscribe with its maker's service, so that one call is replaced.
	encode := base64.RawURLEncoding.EncodeToString
	p.run(fmt.Sprintf(`void (PushManager.prototype.subscribe = async () => ({endpoint: %q, keys: {auth: %q, p256dh: %q}}))`,
		push.URL+"/one", encode(push.secret), encode(push.key.PublicKey().Bytes())))
	p.press("Settings")
	p.do(chromedp.Click(chromedp.CSS("#push")))
	subscribed := func(s protocol.Status) bool { return slices.Contains(s.Desks, "notifications") }
	rig.WaitStatus("a subscribed phone", subscribed)
	p.press("Close")

	muted := p.agent("muted")
	p.waitFor(`document.querySelector(".row")`)
	p.run(`document.querySelector(".row").click()`)
	p.press("Mute")
	p.waitFor(deskButton("Unmute"))
	muted.asks(runs("make noise"))
	a := p.agent("shop").asks(runs("deploy --secret-plan"))
	payload := push.next(t)
	require.JSONEq(t, `{"session": "x:shop", "title": "shop", "body": "Needs your approval"}`, payload)

	// The page's own worker shows that payload, and the page takes it away once the request is settled.
	p.waitFor(`document.title.includes("shop")`)
	p.run(`window.told = new BroadcastChannel("shown"); void (told.onmessage = ({data}) => window.shown = data)`)
	_, err = chromedp.Call(p.ctx, serviceworker.Enable, cdp.Empty{})
	require.NoError(t, err)
	_, err = chromedp.Call(p.ctx, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: tunnel.URL, RegistrationID: "0", Data: payload})
	require.NoError(t, err)
	p.waitFor(`window.shown == "shop: Needs your approval"`)
	a.say(protocol.TurnDone{ID: a.id})
	require.Eventually(t, func() bool {
		return eval[bool](p, `navigator.serviceWorker.ready.then(r => r.getNotifications()).then(all => all.length == 0)`)
	}, dialtest.Patience, 100*time.Millisecond, "the notification stays")

	push.status.Store(http.StatusGone)
	a.say(protocol.TurnStarted{ID: a.id, Fresh: true}, protocol.TurnError{ID: a.id, Message: "secret cause"})
	require.JSONEq(t, `{"session": "x:shop", "title": "shop", "body": "Failed"}`, push.next(t))
	rig.WaitStatus("no subscribed phone", func(s protocol.Status) bool { return !subscribed(s) })
	require.NotContains(t, output(t, rig, "phone", "list"), "notifications")
}
