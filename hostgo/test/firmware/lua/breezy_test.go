//go:build cgo

package lua_test

import (
	"encoding/json"
	"fmt"
	"image/color"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/gesture"
	"agentdial/hostgo/internal/sim/machine/claw"
	"agentdial/hostgo/internal/sim/scene"
)

func TestFilesAndExec(t *testing.T) {
	withLua(t, claw.Options{ArenaBytes: 96 << 10}, func(t *testing.T, d desk) {
		require.Equal(t, "a,b\t5\ttrue\tfalse\tnil\tll\t\ttrue\nHELLO\t0\n", d.prints(`
			local b = require("breezy")
			b.write_file("d/b", "hel") b.write_file("d/b", "lo", true) b.mkdir("d/a") b.mkdir("d/c") b.remove("d/c")
			b.write_file("raw", "\0\255\r\n")
			print(table.concat(b.listdir("d"), ","), b.stat("d/b").size, b.stat("d/a").dir, b.exists("d/c"), b.stat("x"),
				b.read_file("d/b", 2, 2), b.read_file("d/b", 9), b.read_file("raw") == "\0\255\r\n")
			b.cd("d") print(b.exec("cat b | tr a-z A-Z"))`))
		d.Files.Put("/root/big", strings.Repeat("x", 200000))
		d.fails(`breezy.read_file("big")`, "Read it in pieces")
		d.fails(`breezy.exec("cat big")`, "not enough memory for the result")
		d.fails(`breezy.read_file("none")`, "t.lua:1: /root/none: no such file")
		d.fails(`breezy.readkey(0)`, "there is no keyboard")
		d.Files.Resize(250000)
		d.fails(`for i = 1, 99 do breezy.write_file("log", ("x"):rep(9000), true) end`, "storage is full")
	})
}

func TestTimeIsLocal(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.Set("timezone", "Europe/Berlin")
		require.Equal(t, fmt.Sprintln(time.Now().Unix()), d.prints(`print(breezy.time.now())`))
		require.Equal(t, "2000-01-01 01:00:00\tSat 3 Jul 14:00 é%\t2040\n", d.prints(`
			local date = breezy.time.date
			print(date(), date("%a 3 %b %R é%%", 1814616000), date("%Y", 0x84000000))`))
		d.fails(`breezy.time.date("%")`, "takes one of")
	})
	withLua(t, claw.Options{NoClock: true}, func(_ *testing.T, d desk) {
		d.fails(`assert(not breezy.time.is_set()) breezy.time.date()`, "not known yet")
	})
}

func TestJSONComesBackAsItWent(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		for _, document := range []string{
			`null`, `-12`, `1.5e3`, `""`, `[]`, `{}`, `[null,false,[[],{}],null]`, "\ufeff [1]\r\n",
			`{"":{"a\"b":"\u0000\n\ud83d\ude00é"},"n":[0.25,2147483647],"t":true}`,
			strings.Repeat("[", 32) + strings.Repeat("]", 32),
		} {
			d.Files.Put("/root/in", document)
			got := d.prints(`breezy.write(breezy.json.encode(breezy.json.decode(breezy.read_file("in"))))`)
			require.JSONEq(t, strings.TrimPrefix(document, "\ufeff"), got)
		}
		require.Equal(t, "string\t123456789012345678901\ttrue\n", d.prints(`
			local t = breezy.json.decode("[123456789012345678901,null]") print(type(t[1]), t[1], t[2] == breezy.json.null)`))
		for _, document := range []string{``, `{`, `[1,]`, `1 2`, `nul`, `{"a"}`, `01`} {
			require.False(t, json.Valid([]byte(document)))
			d.fails(`breezy.json.decode([=[`+document+`]=])`, "not JSON")
		}
		d.fails(`breezy.json.decode(("["):rep(33))`, "nested more than 32")
		for value, message := range map[string]string{
			`{1, a = 2}`: "keys 1 to n", `{1, nil, 3}`: "keys 1 to n", `0/0`: "NaN", `{print}`: "no function",
			`"\255"`: "UTF-8", `_G`: "no function|holds itself|has the keys",
		} {
			d.fails(`breezy.json.encode(`+value+`)`, message)
		}
	})
}

// web answers /big and /endless at length, and anything else with what it was sent. It counts the open bodies.
type web struct{ open atomic.Int32 }

type endless struct{}

func (endless) Read(out []byte) (int, error) { return copy(out, strings.Repeat("x", len(out))), nil }

type countedBody struct {
	io.Reader
	web *web
}

func (b countedBody) Close() error {
	b.web.open.Add(-1)
	return nil
}

func (w *web) RoundTrip(r *http.Request) (*http.Response, error) {
	var sent []byte
	if r.Body != nil {
		sent, _ = io.ReadAll(r.Body)
	}
	body := io.Reader(strings.NewReader(fmt.Sprintf("%s %s %s", r.Method, r.Header.Get("X-Token"), sent)))
	switch r.URL.Path {
	case "/big":
		body = io.LimitReader(endless{}, 150000)
	case "/endless":
		body = endless{}
	}
	w.open.Add(1)
	return &http.Response{StatusCode: http.StatusCreated, Header: http.Header{}, Body: countedBody{body, w}}, nil
}

func TestRequestsLeaveNothingOpen(t *testing.T) {
	server := &web{}
	withLua(t, claw.Options{HTTP: server, ArenaBytes: 96 << 10}, func(t *testing.T, d desk) {
		const get = `local get = breezy.https.request `
		d.Set("web.trusted", "dial.test")
		d.Files.Resize(400000)
		require.Equal(t, "201\t9\tPOST t hi\n", d.prints(get+`print(get{url = "https://dial.test/", body = "hi", headers = {["X-Token"] = "t"}})`))
		require.Equal(t, "201\t150000\n150000\n", d.prints(get+`local n = 0
			print(get{url = "https://dial.test/big", on_chunk = function(s) n = n + #s end}) print(n)`))
		for code, message := range map[string]string{
			`get("https://dial.test/endless")`:                                                                               "not enough memory",
			`get{url = "https://dial.test/endless", on_chunk = print}`:                                                       "storage is full",
			`get{url = "https://dial.test/", on_chunk = error}`:                                                              "GET",
			`get{url = "https://dial.test/", on_chunk = function() while 1 do end end}`:                                      "ended after",
			`get{url = "https://dial.test/", headers = {HOST = "other.test"}}`:                                               "the device's own",
			`get{url = "https://dial.test/", headers = {A = "b\r\nC: d"}}`:                                                   "a character",
			`get{url = "https://dial.test/", method = "GET /x"}`:                                                             "the method is one of",
			`get{url = "https://dial.test/big", on_chunk = function() get{url = "https://dial.test/", on_chunk = type} end}`: "of its own",
			`get("file:///claw/keys.json")`:                                                                                  "give a URL",
		} {
			d.fails(get+code, message)
			require.Zero(t, server.open.Load(), code)
			require.NotContains(t, d.Files.All(), "/claw/tmp/lua-body")
		}
	})
}

// sensorBoard has a device at 0x40 that answers with what it was last written.
type sensorBoard struct {
	claw.VirtualBoard
	written []byte
}

func (b *sensorBoard) Transfer(address int, write, read []byte) bool {
	if len(write) > 0 {
		b.written = append([]byte(nil), write...)
	}
	copy(read, b.written)
	return address == 0x40
}

func TestPinsAndI2C(t *testing.T) {
	withLua(t, claw.Options{Board: &sensorBoard{}}, func(t *testing.T, d desk) {
		d.Set("pins.trusted", "1,2,3")
		require.Equal(t, "0\n1\n64\tAB\tC\n", d.prints(`
			local pin, i2c = breezy.pin, breezy.i2c
			pin.mode(3, "out") print(pin.read(3)) pin.write(3, 1) print(pin.read(3))
			i2c.open(1, 2, {freq = 400000}) i2c.write_reg(64, 65, 66)
			print(table.concat(i2c.scan()), i2c.read(64, 2), i2c.read_reg(64, 67))`))
		d.fails(`breezy.pin.write(9, 1)`, "Pin 9 is not allowed")
		d.fails(`breezy.pin.write(3, 1) breezy.pin.mode(3, "in")`, "stays an output")
		d.fails(`breezy.i2c.scan()`, `open\(sda, scl\) first`)
		d.fails(`breezy.i2c.open(1, 2) breezy.i2c.read(65, 1)`, "nothing answers")
		d.fails(`breezy.led.fill(1, 2, 3)`, "no LED")
	})
}

func TestTellingAndAskingThePerson(t *testing.T) {
	withLua(t, claw.Options{}, func(t *testing.T, d desk) {
		d.prints(`breezy.sound.beep()`)
		state, _ := d.Dial.Watch()
		require.Equal(t, 1, state.Beeps)

		job := d.start(`print(breezy.dial.ask("Which drink?", {"Tea", "Coffee"})) breezy.dial.tile("Kettle is on")`)
		d.Tap("Coffee")
		if _, more := d.Scene().Control("Send"); more {
			d.Tap("Send")
		}
		require.Equal(t, "Coffee\t2\n", job.Wait().Text)
		time.Sleep(5 * time.Second)
		d.shows("Kettle is on")
		require.Equal(t, "nil\n", d.prints(`print(breezy.dial.ask("Anyone?"))`))
		d.prints(`breezy.dial.toast("Boiled")`)
		d.shows("Boiled")
	})
}

func TestDrawing(t *testing.T) {
	withLuaOn(t, scene.Cardputer, claw.Options{}, func(t *testing.T, d desk) {
		job := d.start(`
			local gfx = breezy.gfx
			gfx.mode("150p") gfx.mode(120, 67) gfx.palette(1, 255, 0, 0) gfx.palette(2, 0, 0, 255)
			gfx.rectfill(-1e9, 0.5, 1e9, 0/0, 1) gfx.hline(0, 5, 4, 1) gfx.text(0, 50, "hi", 1)
			local sprite = gfx.new_image(2, 1) sprite:pixel(0, 0, 2)
			gfx.blit_flip(sprite, 0, 5, 0, true, false)
			print(gfx.size()) print(sprite:size())
			while true do gfx.wait_vsync() end`)
		time.Sleep(time.Second)
		pixels := d.Scene().Surface
		red, blue := color.RGBA{R: 0xFF, A: 0xFF}, color.RGBA{B: 0xFF, A: 0xFF}
		for x, want := range []color.RGBA{red, blue, red, red, {A: 0xFF}} {
			require.Equal(t, want, pixels.RGBAAt(x, 5), x)
		}
		d.Play(gesture.A())
		require.Regexp(t, "^120\t67\n2\t1\n.*sent away", job.Wait().Text)
		require.Empty(t, job.Wait().Failure)

		time.Sleep(time.Minute)
		d.fails(`breezy.gfx.mode("150p") while true do end`, "ended after")
		require.Nil(t, d.Scene().Surface, "the glass is given back")
	})
}
