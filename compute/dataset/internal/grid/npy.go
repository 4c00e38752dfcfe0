package grid

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// npyEntry matches an entry of the header, which is a Python dictionary in any of the spellings that Python reads.
var npyEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`['"](descr|fortran_order|shape)['"]\s*:\s*('[^']*'|"[^"]*"|\([^)]*\)|\[.*\]|\w+)`)
})

// readNPY reads NumPy's format, as numpy.lib.format describes it.
func readNPY(ctx context.Context, file *io.SectionReader, o Options) (*Grid, error) {
	header, err := npyHeader(file)
	if err != nil {
		return nil, damaged(err)
	}
	entries := map[string]string{}
	for _, entry := range npyEntry().FindAllStringSubmatch(string(header), -1) {
		entries[entry[1]] = strings.Trim(entry[2], `'"()`)
	}
	if len(entries) < 3 {
		return nil, damaged(errors.New("the header is malformed"))
	}
	a := array{fortran: entries["fortran_order"] == "True", offset: int64(len(header))}
	for length := range strings.FieldsSeq(strings.ReplaceAll(entries["shape"], ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(length, "L")) // Python 2 marks long integers.
		if err != nil {
			return nil, damaged(err)
		}
		a.shape = append(a.shape, n)
	}
	dtype := entries["descr"]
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

// npyHeader returns all that precedes the numbers.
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
	_, err := file.ReadAt(header, 0)
	return header, err
}
