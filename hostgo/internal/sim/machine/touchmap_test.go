//go:build cgo

package machine_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"agentdial/hostgo/internal/sim/machine"
)

// point is x + iy, in pixels or in the controller's units.
type point = complex128

const middle point = complex(234, 233)

// touchRecord is version 2 of the stored record, written from its specification.
type touchRecord struct {
	Magic                   uint32
	Version, Width, Height  uint16
	Rotation                uint8
	Sectors, Rings, Reserve uint8
	Padding                 uint16
	Generation              uint32
	Affine                  [6]float32
	Centre                  complex64
	Residuals               [3][16]complex64
}

func identityRecord() touchRecord {
	return touchRecord{
		Magic: 0x5443414C, Version: 2, Width: 468, Height: 466, Sectors: 16, Rings: 3, Generation: 1,
		Affine: [6]float32{1, 0, 0, 0, 1, 0},
	}
}

func (r touchRecord) v2() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, r)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(slices.Concat(data[:14], data[16:])))
}

func (r touchRecord) v1() []byte {
	r.Version = 1
	data, _ := binary.Append(append(r.v2()[:11], 0), binary.LittleEndian, r.Affine)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func readRecord(t *testing.T, data []byte) (r touchRecord) {
	require.NoError(t, binary.Read(bytes.NewReader(data), binary.LittleEndian, &r))
	require.Equal(t, r.v2(), data)
	return r
}

// warp is the specification's map, with real trigonometry.
func (r touchRecord) warp(raw point) point {
	row := func(m []float32) float64 { return float64(m[0])*real(raw) + float64(m[1])*imag(raw) + float64(m[2]) }
	blend := func(a, b point, share float64) point { return a + (b-a)*complex(share, 0) }
	p := complex(row(r.Affine[:3]), row(r.Affine[3:]))
	u, v := real(p-middle), imag(p-middle)
	whole, share := math.Modf(math.Mod(math.Atan2(u, -v)*8/math.Pi+16, 16))
	residual, inner := point(r.Centre), 0.0
	for ring, radius := range []float64{70, 120, 170} {
		onRing := blend(point(r.Residuals[ring][int(whole)]), point(r.Residuals[ring][(int(whole)+1)%16]), share)
		residual = blend(residual, onRing, min(1, max(0, (math.Hypot(u, v)-inner)/(radius-inner))))
		inner = radius
	}
	return p + residual
}

// mapped returns where a dial takes a raw touch to be.
func mapped(dial *machine.Device, raw point) point {
	dial.Touch(int(math.Round(real(raw))), int(math.Round(imag(raw))), true, 0)
	defer dial.Release()
	x, y := dial.Landed()
	return complex(float64(x), float64(y))
}

func withRecord(record []byte) *machine.Device {
	return machine.New(machine.Options{Flash: machine.MemoryFlash{"touch": record}}, 0)
}

func TestTheTestsRecordsHaveThePublishedChecksums(t *testing.T) {
	require.Equal(t, uint32(0x0BEA449F), binary.LittleEndian.Uint32(identityRecord().v1()[36:]))
	require.Equal(t, uint32(0x99DBFDD4), binary.LittleEndian.Uint32(identityRecord().v2()[436:]))
}

func TestBothVersionsOfTheRecordAreRead(t *testing.T) {
	record := identityRecord()
	record.Affine[2], record.Centre, record.Padding = 10, 5i, 0xBEEF
	require.Equal(t, middle, mapped(withRecord(record.v1()), middle-10))
	require.Equal(t, middle+5i, mapped(withRecord(record.v2()), middle-10))
}

func TestAnInvalidRecordIsIgnored(t *testing.T) {
	uniform := func(r *touchRecord, residual complex64) {
		r.Centre = residual
		for node := range 48 {
			r.Residuals[node/16][node%16] = residual
		}
	}
	for name, spoil := range map[string]func(*touchRecord){
		"magic":            func(r *touchRecord) { r.Magic++ },
		"version":          func(r *touchRecord) { r.Version = 3 },
		"height":           func(r *touchRecord) { r.Height = 468 },
		"rotation":         func(r *touchRecord) { r.Rotation = 1 },
		"sectors":          func(r *touchRecord) { r.Sectors = 8 },
		"singular":         func(r *touchRecord) { r.Affine[4] = 0 },
		"infinite":         func(r *touchRecord) { r.Affine[5] = float32(math.Inf(1)) },
		"no number":        func(r *touchRecord) { r.Residuals[2][3] = complex(float32(math.NaN()), 0) },
		"too long":         func(r *touchRecord) { uniform(r, 48.5) },
		"from the centre":  func(r *touchRecord) { r.Centre = 33 },
		"across the wrap":  func(r *touchRecord) { r.Residuals[2][15], r.Residuals[2][0] = 17, -17 },
		"between the ring": func(r *touchRecord) { r.Residuals[1][4], r.Residuals[2][4] = 17i, -17i },
	} {
		record := identityRecord()
		record.Affine[2] = 10
		spoil(&record)
		require.Equal(t, middle, mapped(withRecord(record.v2()), middle), name)
	}

	record := identityRecord()
	uniform(&record, 48)
	data := record.v2()
	require.Equal(t, middle+48, mapped(withRecord(data), middle), "at the limit")
	require.Equal(t, middle, mapped(withRecord(data[:439]), middle), "cut short")
	data[16]++
	require.Equal(t, middle, mapped(withRecord(data), middle), "checksum")
}

func TestTheWarpFollowsItsSpecification(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	residual := func() complex64 { return complex(22*random.Float32()-11, 22*random.Float32()-11) }
	for range 20 {
		record := identityRecord()
		record.Affine, record.Centre = [6]float32{1.04, 0.02, -12, -0.03, 0.95, 17}, residual()
		for node := range 48 {
			record.Residuals[node/16][node%16] = residual()
		}
		dial := withRecord(record.v2())
		for range 500 {
			raw := complex(float64(random.IntN(466)), float64(random.IntN(466)))
			got, want := mapped(dial, raw), record.warp(raw)
			require.InDelta(t, min(max(real(want), 0), 467), real(got), 0.51, raw)
			require.InDelta(t, min(max(imag(want), 0), 465), imag(got), 0.51, raw)
		}
	}
}
