package portable

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// The addresses on the boards' buses.
const (
	touchChip    = 0x15
	codecChip    = 0x18
	clockChip    = 0x32
	keypadChip   = 0x34
	expanderChip = 0x4F
	powerChip    = 0x6E
)

// chip is a scripted I2C device: a file of registers with an address pointer that counts up.
type chip struct {
	registers [256]byte
	khz       int            // the only speed at which it answers
	asleep    bool           // the next transfer wakes it, and fails
	readyAt   int            // the millisecond before which it does not answer
	written   func(reg byte) // reacts to a write
	read      func(reg byte) // prepares a register that is about to be read
}

// newChip returns a chip whose registers are zero but for those given.
func newChip(registers map[byte]byte) *chip {
	c := &chip{khz: 100, written: func(byte) {}, read: func(byte) {}}
	for reg, value := range registers {
		c.registers[reg] = value
	}
	return c
}

// withSpeedRegister makes bit 4 of a register choose 400 kHz, as in M5Stack's helper microcontrollers.
func (c *chip) withSpeedRegister(speed byte) *chip {
	c.written = func(byte) { c.khz = 100 + 300*int(c.registers[speed]>>4&1) }
	return c
}

// failure is a run of transfers that are not acknowledged, numbered from the start of a request.
type failure struct {
	first, count int
	arrives      bool // the chip acts on them all the same, and only the acknowledgement is lost
}

const forever = 1 << 30

// i2cBus plays the bus for a running testdata/chips/main.c.
type i2cBus struct {
	t     *testing.T
	d     *driver
	chips map[byte]*chip
	now   int

	fail      failure  // for the next request
	transfers int      // in the last request
	trace     []string // of the last request: "6E 09=00" is a write, "6E 00?2" a read, "10ms" a wait, "!" a NACK
}

var buildChips = sync.OnceValues(func() (string, error) {
	if err := copySources(); err != nil {
		return "", err
	}
	var flags []string
	if probeSanitizers() == nil { // These tests are worth running without them too.
		flags = sanitizers
	}
	program := filepath.Join(scratch, "chips.exe")
	return program, cc(flags, slices.Concat(glob("chips/*.c"), glob("driver/chips/*.c"), []string{"base/calendar.c", "-o", program})...)
})

// newBus returns a bus with no chip on it yet.
func newBus(t *testing.T) *i2cBus {
	t.Helper()
	program, err := buildChips()
	require.NoError(t, err)
	return &i2cBus{t: t, d: start(t, program)}
}

// do makes a request, serves its transfers, and returns the other lines that it printed.
func (b *i2cBus) do(request ...any) (printed []string) {
	b.t.Helper()
	b.d.watchdog.Reset(hung)
	defer b.d.watchdog.Stop()
	b.transfers, b.trace = 0, nil
	fmt.Fprintln(b.d.in, request...)
	for {
		line, err := b.d.out.ReadString('\n')
		require.NoError(b.t, err)
		line = strings.TrimSpace(line)
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case ".":
			b.fail = failure{}
			return printed
		case "i2c":
			fmt.Fprintln(b.d.in, b.transfer(rest))
		case "wait":
			var ms int
			b.scan(rest, "%d", &ms)
			b.now, b.trace = b.now+ms, append(b.trace, rest+"ms")
		default:
			printed = append(printed, line)
		}
	}
}

// line is do, for a request that prints one line or none.
func (b *i2cBus) line(request ...any) string {
	b.t.Helper()
	return strings.Join(b.do(request...), "\n")
}

func (b *i2cBus) scan(text, format string, values ...any) {
	_, err := fmt.Sscanf(text, format, values...)
	require.NoError(b.t, err, text)
}

func (b *i2cBus) transfer(line string) (answer string) {
	var (
		address    byte
		khz, count int
		out        []byte
	)
	b.scan(line, "%x %d %x %d", &address, &khz, &out, &count)
	step := fmt.Sprintf("%02X %02X=%s", address, out[0], strings.ToUpper(hex.EncodeToString(out[1:])))
	if count > 0 {
		step = fmt.Sprintf("%02X %02X?%d", address, out[0], count)
	}
	failing := b.transfers >= b.fail.first && b.transfers < b.fail.first+b.fail.count
	b.transfers++

	answer = "nack"
	if c := b.chips[address]; c != nil && (!failing || b.fail.arrives) && c.khz == khz && b.now >= c.readyAt {
		if in := c.serve(out, count); !failing {
			answer = in
		}
	}
	if answer == "nack" {
		step += "!"
	}
	b.trace = append(b.trace, step)
	return answer
}

func (c *chip) serve(out []byte, count int) (answer string) {
	if c.asleep {
		c.asleep = false
		return "nack"
	}
	reg := out[0]
	if count > 0 {
		c.read(reg)
		return fmt.Sprintf("ack % X", c.registers[reg:][:count])
	}
	copy(c.registers[reg:], out[1:])
	c.written(reg)
	return "ack"
}

// requireTrace compares the last request's transfers and waits with a comma-separated list. It leaves out the
// expander's 1 ms rest after each transfer, which has a test of its own.
func (b *i2cBus) requireTrace(want string) {
	b.t.Helper()
	var steps []string
	for step := range strings.SplitSeq(want, ",") {
		steps = append(steps, strings.TrimSpace(step))
	}
	require.Equal(b.t, steps, slices.DeleteFunc(slices.Clone(b.trace), func(step string) bool { return step == "1ms" }))
}

func (b *i2cBus) registers() map[byte][256]byte {
	all := map[byte][256]byte{}
	for address, c := range b.chips {
		all[address] = c.registers
	}
	return all
}

// eachFailure fails count transfers of a request, from each of its transfers in turn, both with and without their
// reaching the chip. It calls prepare before each request and check after it.
func (b *i2cBus) eachFailure(count int, prepare func(), request string, check func(f failure, printed []string)) {
	b.t.Helper()
	prepare()
	b.do(request)
	require.Positive(b.t, b.transfers)
	for first := range b.transfers {
		for _, arrives := range []bool{false, true} {
			prepare()
			f := failure{first, count, arrives}
			b.fail = f
			check(f, b.do(request))
		}
	}
}

// requireRetries checks that no two NACKs in a row change what a request prints or leaves in the chips.
func (b *i2cBus) requireRetries(prepare func(), request, report string) {
	b.t.Helper()
	prepare()
	wantPrinted, wantRegisters := b.do(request), b.registers()
	for _, count := range []int{1, 2} {
		b.eachFailure(count, prepare, request, func(f failure, printed []string) {
			require.Equal(b.t, wantPrinted, printed, "%+v", f)
			require.Equal(b.t, wantRegisters, b.registers(), "%+v", f)
			require.Empty(b.t, b.do(report), "%+v", f)
		})
	}
}
