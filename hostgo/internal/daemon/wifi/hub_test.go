//go:build cgo && unix

package wifi_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/daemon/wifi"
	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/scene"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/testkit/dialtest"
	"agentdial/hostgo/internal/testkit/testenv"
)

func record(t *testing.T, rig *dialtest.Rig) home.Device {
	t.Helper()
	device, err := rig.Client.Home.Device()
	require.NoError(t, err)
	return device
}

// waitPinned waits until a rig has paired with the dial on its cable, and can reach it without.
func waitPinned(t *testing.T, rig *dialtest.Rig) home.Device {
	t.Helper()
	rig.WaitStatus("a pinned certificate", func(protocol.Status) bool { return wifi.Usable(record(t, rig)) })
	return record(t, rig)
}

// post is any program that has device.json. It checks the certificate in the ordinary way.
func post(t *testing.T, device home.Device, body string) (int, string) {
	t.Helper()
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM([]byte(device.Cert)))
	client := http.Client{Timeout: dialtest.Patience, Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: device.Host}, DisableKeepAlives: true,
	}}
	request, err := http.NewRequest(http.MethodPost, fmt.Sprintf("https://%s:%d%s", device.IP, device.Port, wifi.Path), strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+device.Token)
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(reply)
}

func run(t *testing.T, rig *dialtest.Rig, stdin string, args ...string) (code int, output string) {
	t.Helper()
	command := rig.Command(args...)
	command.Stdin = strings.NewReader(stdin)
	process := dialtest.StartProcess(t, command)
	return process.Wait(), process.Stdout.String() + process.Stderr.String()
}

func answerOne(t *testing.T, rig *dialtest.Rig, dial *dialtest.WiFiDial, question string) {
	t.Helper()
	ask := rig.Spawn("ask", question, "Yes", "No")
	dial.WaitText(question)
	dial.Tap("No")
	require.Zero(t, ask.Wait())
	require.Equal(t, "No\n", ask.Stdout.String())
}

func TestTheHubUsesOneConnectionAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.StartOnWiFi(t)
	var wire testenv.Output
	dial.Proxy.Capture(&wire)
	monitor := rig.Spawn("monitor")
	answerOne(t, rig, dial, "Ship it?")
	answerOne(t, rig, dial, "Tag it?")
	connections, _ := dial.Proxy.Counts()
	assert.Equal(t, 1, connections)

	const password = " correct horse "
	dial.PlugIn()
	rig.WaitLink(protocol.LinkUSB)
	code, said := run(t, rig, "\uFEFF"+password+"\r\n", "wifi", "Café")
	assert.Zero(t, code)
	assert.Equal(t, "Joined Café as 127.0.0.1.\n", said)
	code, refusal := run(t, rig, "", "wifi", "Café", password)
	assert.Equal(t, 2, code)

	_, status := run(t, rig, "", "status", "--json")
	require.Contains(t, monitor.Stdout.String(), "wifi.state")
	for where, text := range map[string]string{
		"wire": wire.String(), "monitor": monitor.Stdout.String(), "status": status, "log": rig.HubLog(), "usage": refusal,
	} {
		assert.NotEmpty(t, text, where)
		assert.NotContains(t, text, record(t, rig).Token, where)
		assert.NotContains(t, text, "correct horse", where)
	}
	assert.NotContains(t, wire.String(), "Ship it?")

	for stdin, why := range map[string]string{"": "--open", "short\n": "8 to 63", "first line\nsecond\n": "one line"} {
		code, said = run(t, rig, stdin, "wifi", "Café")
		assert.Equal(t, 2, code)
		assert.Contains(t, said, why)
	}
	_, said = run(t, rig, "", "wifi", "--off")
	assert.Contains(t, said, "forgotten")
}

func TestAnswersSurviveDroppedReplies(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.StartOnWiFi(t)
	// The very reply that carries the answer is lost. The card must not have to come back.
	ask := rig.Spawn("ask", "First?", "Yes", "No")
	dial.WaitControl("Yes")
	var lost atomic.Bool
	dial.Proxy.DropReplies(func() bool { return dial.State().Asking == 0 && !lost.Swap(true) })
	dial.Tap("Yes")
	require.Zero(t, ask.Wait())
	require.True(t, lost.Load())
	require.Equal(t, 1, dial.State().Beeps)

	chance := rand.New(rand.NewPCG(1, 2))
	dial.Proxy.DropReplies(func() bool { return chance.IntN(4) == 0 })
	for i := range 5 {
		answerOne(t, rig, dial, fmt.Sprintf("Round %d?", i))
	}
	_, dropped := dial.Proxy.Counts()
	assert.Greater(t, dropped, 2)
	_, decisions := run(t, rig, "", "log")
	assert.Equal(t, 1+5, strings.Count(decisions, "question"), decisions)
}

func TestPluggingInAndOutKeepsTheCard(t *testing.T) {
	t.Parallel()
	rig := dialtest.NewWithPort(t)
	dial := rig.NewWiFiDial()
	dial.PlugIn()
	rig.StartHub()
	waitPinned(t, rig)
	ask := rig.Spawn("ask", "--approve", strings.Repeat("echo ok; ", 60))
	dial.Tap("More")
	page, before := dial.WaitControl("Deny"), dial.State()

	for _, link := range []string{protocol.LinkWiFi, protocol.LinkUSB, protocol.LinkWiFi} {
		if dial.Unplug(); link == protocol.LinkUSB {
			dial.PlugIn()
		}
		rig.WaitLink(link)
		// A toast comes after the whole present, so the dial has taken that.
		require.NoError(t, rig.Client.Do(t.Context(), protocol.Toast{Text: "on " + link}))
		dial.WaitText("on " + link)
		assert.Equal(t, before.Status, dial.State().Status, link)
		assert.Equal(t, 1, dial.State().Beeps, link)
	}
	dial.WaitFor("the same page", func(s scene.Scene) bool { return assert.ObjectsAreEqual(page, s) })
	control, _ := page.Control("Deny")
	dial.Inject(gesture.Tap(control.Center()))
	require.Equal(t, 1, dial.State().Asking)
	dial.Tap("Deny")
	require.Equal(t, 1, ask.Wait())
}

func TestTwoComputersShareADial(t *testing.T) {
	t.Parallel()
	first, dial := dialtest.StartOnWiFi(t)
	second := dialtest.NewWithPort(t)
	dial.CarryTo(second)
	second.StartHub()
	code, _ := run(t, second, "", "pair")
	require.Zero(t, code)
	revoked := waitPinned(t, second)
	dial.Unplug()
	second.WaitLink(protocol.LinkWiFi)
	answerOne(t, first, dial, "From the first?")
	answerOne(t, second, dial, "From the second?")

	dial.PlugIn()
	second.WaitLink(protocol.LinkUSB)
	code, _ = run(t, second, "", "forget")
	require.Zero(t, code)
	status, _ := post(t, revoked, `{"client":"c"}`)
	assert.Equal(t, http.StatusUnauthorized, status)

	dial.Reboot()
	answerOne(t, first, dial, "Still the first?")
}

func TestAStrangerAtTheDialsAddressGetsNothing(t *testing.T) {
	t.Parallel()
	rig, dial := dialtest.StartOnWiFi(t)
	var requests atomic.Int32
	stranger := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	stranger.Config.ErrorLog = log.New(io.Discard, "", 0)
	stranger.StartTLS()
	defer stranger.Close()
	dial.Proxy.LeadTo(stranger.Listener.Addr().String())
	rig.KillHub()
	rig.StartHub()
	status := rig.WaitStatus("the reason", func(s protocol.Status) bool { return strings.Contains(fmt.Sprint(s.Ports), "pinned") })
	assert.Empty(t, status.Dials)
	assert.Zero(t, requests.Load())
}

// The script is the one in the manual.
func TestCurlGetsAnApproval(t *testing.T) {
	t.Parallel()
	testenv.NeedProgram(t, "curl")
	testenv.NeedProgram(t, "jq")
	manual, err := os.ReadFile(testenv.Path("docs", "wifi.md"))
	require.NoError(t, err)
	script := regexp.MustCompile("(?s)```bash\n(.*?)```").FindSubmatch(manual)[1]
	rig, dial := dialtest.StartOnWiFi(t)
	command := exec.Command(testenv.NeedProgram(t, "bash"), "-c", string(script))
	command.Env = rig.Env
	curl := dialtest.StartProcess(t, command)
	dial.WaitText("terraform apply")
	dial.Tap("Allow")
	require.Zero(t, curl.Wait())
	assert.JSONEq(t, `{"t":"answer","id":"curl:deploy","requestId":"1","answers":{"decision":"Allow"}}`, curl.Stdout.String())
}

func TestTheVirtualDialPairsOnceAndStaysOffTheLocalLink(t *testing.T) {
	t.Parallel()
	rig := dialtest.New(t)
	rig.StartHub()
	var first home.Device
	for range 2 {
		sim := rig.Spawn("sim", "--headless", "--wifi", "127.0.0.1:0")
		rig.WaitLink(protocol.LinkWiFi)
		device := record(t, rig)
		status, reply := post(t, device, `{"client":"c","messages":[{"t":"hello","id":"cli:a"}]}`)
		require.Equal(t, http.StatusOK, status)
		require.JSONEq(t, `{"ok":true,"commands":[]}`, reply)
		status, _ = post(t, device, strings.Repeat(" ", 1<<20))
		require.Equal(t, http.StatusRequestEntityTooLarge, status)

		plain, err := net.Dial("tcp", net.JoinHostPort(device.IP, fmt.Sprint(device.Port)))
		require.NoError(t, err)
		fmt.Fprintf(plain, "POST %s HTTP/1.1\r\nHost: dial\r\nContent-Length: 0\r\n\r\n", wifi.Path)
		answer, _ := io.ReadAll(plain) // A reset is a refusal too.
		require.NoError(t, plain.Close())
		require.False(t, bytes.HasPrefix(answer, []byte("HTTP")))

		if device.Port = 0; first.ID == "" {
			first = device
		}
		require.Equal(t, first, device)
		sim.Stop()
		rig.WaitStatus("no dial", func(s protocol.Status) bool { return len(s.Dials) == 0 })
	}

	board := home.Device{Version: 1, ID: "aa:bb:cc:dd:ee:ff"}
	require.NoError(t, rig.Client.Home.SaveDevice(board))
	code, said := run(t, rig, "", "sim", "--headless", "--wifi", "127.0.0.1:0")
	assert.Equal(t, 1, code)
	assert.Contains(t, said, "another AGENT_DIAL_HOME")
	assert.Equal(t, board, record(t, rig))
}
