package grid

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// readNPY leaves the header to npyio, and loads the numbers itself, in parallel and from any type.
func readNPY(ctx context.Context, file *io.SectionReader, o Options) (*Grid, error) {
	header, err := npyHeader(file)
	if err != nil {
		return nil, damaged(err)
	}
	r, err := parseNPYHeader(header)
	if err != nil {
		return nil, damaged(err)
	}
	description := r.Header.Descr
	a := array{shape: description.Shape, fortran: description.Fortran, offset: int64(len(header))}
	dtype := strings.Trim(description.Type, `'"`)
	if code := strings.TrimLeft(dtype, "<>|="); code != "" {
		a.kind, a.bigEndian = code[0], dtype[0] == '>'
		a.size, _ = strconv.Atoi(code[1:])
	}
	isComplex := a.kind == 'c' && len(a.shape) > 0 && !a.fortran
	if isComplex {
		a.kind, a.size = 'f', a.size/2
		a.shape[len(a.shape)-1] *= 2
		if len(a.shape) == 1 {
			a.shape = []int{a.shape[0] / 2, 2}
		}
	}
	if a.converter() == nil {
		return nil, fmt.Errorf("its type is %s, which Unroll does not read; save a plain array of numbers, as x.astype(float) makes", Quote(dtype))
	}
	g, err := a.read(ctx, file, o)
	if err == nil && isComplex {
		g.Notes = append(g.Notes, advice.Note{Text: "Each complex number became two columns: its real and its imaginary part."})
	}
	return g, err
}

func parseNPYHeader(header []byte) (r *npy.Reader, err error) {
	defer func() {
		if recover() != nil { // as npyio does on a malformed one
			r, err = nil, errors.New("the header is malformed")
		}
	}()
	return npy.NewReader(bytes.NewReader(header))
}

// npyHeader returns all that precedes the numbers. npyio would allocate whatever length the file claims.
func npyHeader(file *io.SectionReader) ([]byte, error) {
	const versionAt, lengthAt, longest = 6, 8, 1 << 20
	start := make([]byte, lengthAt+4)
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, err
	}
	length := lengthAt + 4 + int64(binary.LittleEndian.Uint32(start[lengthAt:]))
	if start[versionAt] == 1 {
		length = lengthAt + 2 + int64(binary.LittleEndian.Uint16(start[lengthAt:]))
	}
	if length > min(longest, file.Size()) {
		return nil, errors.New("the header claims to be longer than it is")
	}
	header := make([]byte, length)
	if _, err := file.ReadAt(header, 0); err != nil {
		return nil, err
	}
	if header[versionAt] == 3 {
		header[versionAt] = 2 // the same but for UTF-8 in field names, and one that npyio knows
	}
	return header, nil
}
