package grid

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/unroll-app/unroll/compute/internal/huge"
)

func isMatrixMarket(head []byte) bool {
	const banner = "%%matrixmarket"
	return len(head) > len(banner) && strings.EqualFold(string(head[:len(banner)]), banner)
}

// marketFile is a Matrix Market file, which is read line by line, since its text is larger than its matrix.
type marketFile struct {
	lines     *bufio.Scanner
	line      int
	mirror    float64 // It multiplies an entry to give the one above the diagonal, and is 0 if both sides are stored.
	isPattern bool    // Entries have no value, and stand for 1.
}

// readMatrixMarket reads the exchange format of NIST's Matrix Market. A matrix of coordinates stays sparse.
func readMatrixMarket(ctx context.Context, in input, o Options) (*Grid, error) {
	limited := &io.LimitedReader{R: in, N: maxStream}
	f := marketFile{lines: bufio.NewScanner(limited), line: 1}
	f.lines.Buffer(make([]byte, 1<<18), maxLine)
	f.lines.Scan()
	banner := padded(strings.Fields(strings.ToLower(f.lines.Text())), 5)
	layout, field, symmetry := banner[2], banner[3], banner[4]
	mirror, known := map[string]float64{"general": 0, "symmetric": 1, "hermitian": 1, "skew-symmetric": -1}[symmetry]
	if !known || banner[1] != "matrix" || layout != "coordinate" && layout != "array" ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, field) {
		return nil, fmt.Errorf("it is a Matrix Market file of the kind %s, which Unroll does not read; save a real matrix", Quote(strings.Join(banner[1:], " ")))
	}
	f.mirror, f.isPattern = mirror, field == "pattern"

	size, read := make([]float64, 3), f.readCoordinates
	if layout == "array" {
		size, read = size[:2], f.readArray
	}
	if err := f.next(size); err != nil {
		return nil, err
	}
	entries := size[0] * size[1]
	if layout == "coordinate" {
		entries = size[2]
	}
	switch {
	case !(slices.Min(size) >= 0) || f.mirror != 0 && size[0] != size[1]:
		return nil, f.failure("is not the size of such a matrix")
	case in.size > 0 && entries > 2*float64(in.size):
		return nil, f.failure("gives more entries than the file can hold")
	case entries > maxStream/2 || slices.Max(size) > maxStream:
		return nil, errTooLong
	}
	g, err := read(ctx, int(size[0]), int(size[1]), int(entries), o.Transpose)
	if err == nil && !errors.Is(f.next(nil), io.ErrUnexpectedEOF) {
		err = f.failure("is beyond the entries that the file declares")
	}
	if limited.N == 0 {
		return nil, errTooLong
	}
	return g, err
}

func (f *marketFile) readCoordinates(ctx context.Context, rows, columns, entries int, transpose bool) (*Grid, error) {
	capacity := entries
	if f.mirror != 0 {
		capacity *= 2
	}
	if err := reserve(20 * int64(capacity)); err != nil {
		return nil, err
	}
	rowOf := huge.Make[int32](capacity)[:0]
	columnOf := huge.Make[int](capacity)[:0]
	values := huge.Make[float64](capacity)[:0]
	add := func(i, j int, v float64) {
		if transpose {
			i, j = j, i
		}
		rowOf, columnOf, values = append(rowOf, int32(i)), append(columnOf, j), append(values, v)
	}
	entry := []float64{0, 0, 1}
	stored := entry
	if f.isPattern {
		stored = entry[:2]
	}
	for k := range entries {
		if k%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err := f.next(stored); err != nil {
			return nil, err
		}
		i, j := int(entry[0]), int(entry[1])
		if i < 1 || i > rows || j < 1 || j > columns || float64(i) != entry[0] || float64(j) != entry[1] {
			return nil, f.failure("is outside the matrix")
		}
		add(i-1, j-1, entry[2])
		if f.mirror != 0 && i != j {
			add(j-1, i-1, f.mirror*entry[2])
		}
	}
	if transpose {
		rows, columns = columns, rows
	}
	return fromTriplets(ctx, rows, columns, rowOf, columnOf, values)
}

// readArray reads a dense matrix column by column, or only its lower triangle if it is symmetric.
func (f *marketFile) readArray(ctx context.Context, rows, columns, _ int, transpose bool) (*Grid, error) {
	return array{shape: []int{rows, columns}, fortran: true}.arrange(ctx, transpose, func(dst []float64) error {
		for j := 0; j < columns && ctx.Err() == nil; j++ {
			for i := range rows {
				switch {
				case f.mirror != 0 && i < j:
					dst[j*rows+i] = f.mirror * dst[i*rows+j]
				case f.mirror < 0 && i == j:
				default:
					if err := f.next(dst[j*rows+i:][:1]); err != nil {
						return err
					}
				}
			}
		}
		return ctx.Err()
	})
}

// next fills dst from the next line that is not blank or a comment.
func (f *marketFile) next(dst []float64) error {
	for f.lines.Scan() {
		f.line++
		line := f.lines.Bytes()
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '%' {
			continue
		}
		rest := unsafe.String(&line[0], len(line))
		for k := range dst {
			for rest != "" && rest[0] <= ' ' {
				rest = rest[1:]
			}
			v, length := scanDecimal(rest, '.')
			if length == 0 || length < len(rest) && rest[length] > ' ' {
				length = strings.IndexAny(rest+" ", " \t")
				var err error
				if v, err = strconv.ParseFloat(rest[:length], 64); err != nil {
					return f.failure("lacks a number")
				}
			}
			dst[k], rest = v, rest[length:]
		}
		if rest != "" {
			return f.failure("has a number too many")
		}
		return nil
	}
	if err := f.lines.Err(); err != nil {
		return damaged(fmt.Errorf("after line %d: %v", f.line, err)) //nolint:errorlint // It must not pass for the end of the file.
	}
	return damaged(fmt.Errorf("after line %d: %w", f.line, io.ErrUnexpectedEOF))
}

func (f *marketFile) failure(fault string) error {
	return damaged(fmt.Errorf("line %d, %s, %s", f.line, Quote(f.lines.Text()), fault))
}
