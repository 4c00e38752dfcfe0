package grid

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// array describes packed numbers that fill a file from some offset to its end.
type array struct {
	shape     []int
	typeName  string // It is spelt as in the file.
	kind      byte   // It is f, i, u or b, as in NumPy.
	size      int    // A number has this many bytes.
	bigEndian bool
	fortran   bool // The first axis varies fastest.
	stacked   bool // When transposed, the samples lie along the last axis, as MATLAB stacks pictures.
	offset    int64
}

// read takes the array from a file.
func (a array) read(ctx context.Context, file *io.SectionReader, transpose bool) (*Grid, error) {
	if len(a.shape) == 0 || slices.Min(a.shape) < 1 {
		return nil, errNoRows
	}
	if claimed, held := product(a.shape)*float64(a.size), file.Size()-a.offset; claimed != float64(held) {
		return nil, fmt.Errorf("its header gives the shape %v, which takes %.0f bytes, but %d follow; the file is damaged or cut short, so copy or save it again",
			a.shape, claimed, held)
	}
	return a.arrange(ctx, transpose, func(dst []float64) error { return a.load(ctx, dst, file) })
}

// arrange makes a row of each index of the first axis, out of the numbers that fill gives in the order stored.
func (a array) arrange(ctx context.Context, transpose bool, fill func(dst []float64) error) (*Grid, error) {
	rows, columns := a.shape[0], int(min(product(a.shape[1:]), MaxRows+1))
	if transpose && a.fortran && len(a.shape) == 2 {
		a.fortran, transpose = false, false // It is stored as it is wanted.
		rows, columns = columns, rows
	}
	g, err := allocate(rows, columns)
	if err != nil {
		return nil, err
	}
	if err := fill(g.Values); err != nil {
		return nil, err
	}
	if a.fortran && len(a.shape) > 1 {
		stored := slices.Clone(a.shape)
		slices.Reverse(stored)
		if g, err = g.reverseAxes(ctx, stored, g.Rows); err != nil {
			return nil, err
		}
	}
	if transpose && a.stacked && len(a.shape) > 2 {
		a.shape = a.shape[:len(a.shape)-1]
		pixels := int(product(a.shape))
		if g, err = g.reverseAxes(ctx, []int{pixels, len(g.Values) / pixels}, len(g.Values)/pixels); err != nil {
			return nil, err
		}
		a.shape = append([]int{g.Rows}, a.shape...)
	} else if transpose {
		return g.reverseAxes(ctx, []int{g.Rows, g.Columns}, g.Columns)
	}
	if len(a.shape) == 3 || len(a.shape) == 4 && (a.shape[3] == 1 || a.shape[3] == 3) {
		g.Image = image.Pt(a.shape[2], a.shape[1])
	}
	return g, nil
}

// numbers converts all that data holds, whatever the shape.
func (a array) numbers(ctx context.Context, data []byte) ([]float64, error) {
	if a.converter() == nil {
		return nil, errors.New("a part of it holds no real numbers; save a matrix of them")
	}
	if err := reserve(16 * int64(len(data)/a.size)); err != nil { // Indices are converted once more.
		return nil, err
	}
	a.offset = 0
	numbers := huge.Make[float64](len(data) / a.size)
	return numbers, a.load(ctx, numbers, inMemory(data))
}

// load converts the numbers in the file's order, in parallel.
func (a array) load(ctx context.Context, dst []float64, file *io.SectionReader) error {
	const grain = 1 << 18 // That fills one huge page of the result.
	inPlace := a.kind == 'f' && a.size == 8
	var failure atomic.Pointer[error]
	err := parallel.ForWith(ctx, len(dst), grain, func() []float64 {
		if inPlace {
			return nil
		}
		return make([]float64, (min(grain, len(dst))*a.size+7)/8) // Floats are aligned for any type.
	}, func(scratch []float64, lo, hi int) {
		if inPlace {
			scratch = dst[lo:hi]
		}
		raw := unsafe.Slice((*byte)(unsafe.Pointer(&scratch[0])), (hi-lo)*a.size)
		if n, err := file.ReadAt(raw, a.offset+int64(lo)*int64(a.size)); n < len(raw) {
			failure.Store(new(damaged(err)))
		}
		a.toNativeOrder(raw)
		if !inPlace {
			a.converter()(dst[lo:hi], raw)
		}
	})
	if failed := failure.Load(); failed != nil {
		return errors.Join(*failed, err)
	}
	return err
}

func (a array) toNativeOrder(raw []byte) {
	if a.size > 1 && a.bigEndian != (binary.NativeEndian.Uint16([]byte{0, 1}) == 1) {
		for number := range slices.Chunk(raw, a.size) {
			slices.Reverse(number)
		}
	}
}

// nextIn returns a function that reads one number of the array's type from r.
func (a array) nextIn(r io.Reader) func() (float64, error) {
	convert, value := a.converter(), make([]float64, 1)
	raw := unsafe.Slice((*byte)(unsafe.Pointer(new(uint64))), a.size)
	return func() (float64, error) {
		_, err := io.ReadFull(r, raw)
		a.toNativeOrder(raw)
		convert(value, raw)
		return value[0], err
	}
}

// converter returns nil for a type that cannot be read.
func (a array) converter() func(dst []float64, raw []byte) {
	if a.kind == 'f' && a.size == 16 && runtime.GOARCH == "amd64" {
		return convertExtended // NumPy too takes a long double to be this machine's.
	}
	return map[string]func([]float64, []byte){
		"b1": convert[uint8], "u1": convert[uint8], "u2": convert[uint16], "u4": convert[uint32], "u8": convert[uint64],
		"i1": convert[int8], "i2": convert[int16], "i4": convert[int32], "i8": convert[int64],
		"f2": convertHalves, "f4": convert[float32], "f8": convert[float64],
	}[fmt.Sprintf("%c%d", a.kind, a.size)]
}

func convert[T uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64 | float32 | float64](dst []float64, raw []byte) {
	for i, v := range unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), len(dst)) {
		dst[i] = float64(v)
	}
}

// convertHalves reads IEEE 754 binary16. Moved to the top of a float32's
// fields, such a number is too small only by the difference of the exponents' biases.
func convertHalves(dst []float64, raw []byte) {
	for i := range dst {
		half := uint32(binary.NativeEndian.Uint16(raw[2*i:]))
		bits := half&0x8000<<16 | half&0x7fff<<13
		if half&0x7c00 == 0x7c00 {
			bits |= 0x7f80_0000 // It is infinity or NaN.
		}
		dst[i] = float64(math.Float32frombits(bits)) * 0x1p112
	}
}

// convertExtended reads the x87's 80-bit numbers, each padded to 16 bytes.
func convertExtended(dst []float64, raw []byte) {
	const bias, special = 16383, 0x7fff
	for i := range dst {
		mantissa := binary.LittleEndian.Uint64(raw[16*i:])
		top := int(binary.LittleEndian.Uint16(raw[16*i+8:]))
		dst[i] = math.Ldexp(float64(mantissa), top&special-bias-63)
		if top&special == special && mantissa<<1 != 0 {
			dst[i] = nan
		} else if top > special {
			dst[i] = -dst[i]
		}
	}
}

// reverseAxes takes the values as an array of a shape, and returns its transpose as a grid of so many rows.
func (g *Grid) reverseAxes(ctx context.Context, shape []int, rows int) (*Grid, error) {
	t, err := allocate(rows, len(g.Values)/rows)
	if err != nil {
		return nil, err
	}
	// sources[j] is where column j of the result starts, in units of one such column.
	sources := []int{0}
	for axis := len(shape) - 2; axis >= 0; axis-- {
		stride, next := len(sources), make([]int, 0, len(sources)*shape[axis])
		for _, source := range sources {
			for k := range shape[axis] {
				next = append(next, source+k*stride)
			}
		}
		sources = next
	}
	return t, parallel.For(ctx, rows, 32, func(lo, hi int) {
		for j, source := range sources {
			for i, v := range g.Values[source*rows+lo : source*rows+hi] {
				t.Values[(lo+i)*t.Columns+j] = v
			}
		}
	})
}
