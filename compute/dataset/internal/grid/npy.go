package grid

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// readNPY reads NumPy's format, as numpy.lib.format describes it.
func readNPY(ctx context.Context, in input, o Options) (*Grid, error) {
	a, err := npyHeader(in.file)
	if err != nil {
		return nil, err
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
		return nil, fmt.Errorf("its type is %s, which Unroll does not read; save a plain array of numbers, as x.astype(float) makes", Quote(a.typeName))
	}
	g, err := a.read(ctx, in.file, o.Transpose)
	if err == nil && isComplex {
		g.Notes = append(g.Notes, advice.Note{Text: "Each complex number became two columns: its real and its imaginary part."})
	}
	return g, err
}

// npyEntry matches an entry of the header, which is a Python dictionary in any of the spellings that Python reads.
var npyEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`['"](descr|fortran_order|shape)['"]\s*:\s*('[^']*'|"[^"]*"|\([^)]*\)|\[.*\]|\w+)`)
})

// npyHeader reads all that precedes the values.
func npyHeader(r io.Reader) (a array, err error) {
	const versionAt, lengthAt, longest = 6, 8, 1 << 20
	start := make([]byte, lengthAt+4)
	if _, err := io.ReadFull(r, start); err != nil {
		return a, damaged(err)
	}
	a.offset = lengthAt + 4 + int64(binary.LittleEndian.Uint32(start[lengthAt:]))
	if start[versionAt] == 1 {
		a.offset = lengthAt + 2 + int64(binary.LittleEndian.Uint16(start[lengthAt:]))
	}
	rest, _ := io.ReadAll(io.LimitReader(r, min(longest, a.offset)-int64(len(start)))) // A failure leaves it short.
	header := slices.Concat(start, rest)
	if int64(len(header)) != a.offset {
		return a, damaged(errors.New("the header claims to be longer than it is"))
	}
	entries := map[string]string{}
	for _, entry := range npyEntry().FindAllStringSubmatch(string(header), -1) {
		entries[entry[1]] = strings.Trim(entry[2], `'"()`)
	}
	if len(entries) < 3 {
		return a, damaged(errors.New("the header is malformed"))
	}
	for length := range strings.FieldsSeq(strings.ReplaceAll(entries["shape"], ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(length, "L")) // Python 2 marks long integers.
		if err != nil {
			return a, damaged(err)
		}
		a.shape = append(a.shape, n)
	}
	a.fortran, a.typeName = entries["fortran_order"] == "True", entries["descr"]
	if code := strings.TrimLeft(a.typeName, "<>|="); code != "" {
		a.kind, a.bigEndian = code[0], a.typeName[0] == '>'
		a.size, _ = strconv.Atoi(code[1:]) // A type without a size has no converter.
	}
	return a, nil
}

// texts splits the values of an array of bytes (S) or of UTF-32 (U), each padded with zeros to its size.
func (a array) texts(data []byte) (texts []string, err error) {
	size := a.size
	decoder := utf32.UTF32(utf32.Endianness(!a.bigEndian), utf32.IgnoreBOM).NewDecoder()
	if a.kind == 'U' {
		size *= 4
	}
	if size < 1 || product(a.shape)*float64(size) != float64(len(data)) {
		return nil, damaged(errors.New("an array of text does not fill its shape"))
	}
	for text := range slices.Chunk(data, size) {
		if a.kind == 'U' {
			text, _ = decoder.Bytes(text) // It replaces what it cannot read.
		}
		texts = append(texts, strings.TrimRight(string(text), "\x00"))
	}
	return texts, nil
}
