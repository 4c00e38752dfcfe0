package grid

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/huge"
)

// Read opens a file, a folder of pictures, or standard input if path is "-".
// Content decides the format, whatever the name.
func Read(ctx context.Context, path string, o Options) (g *Grid, err error) {
	defer func() {
		// A library for a container may panic on a damaged file.
		if cause := recover(); cause != nil {
			g, err = nil, fmt.Errorf("it is damaged (%v); save it again", cause)
		}
	}()
	if o.Content != nil {
		return input{Reader: o.Content}.read(ctx, o)
	}
	f := os.Stdin
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return nil, err
		}
		defer f.Close()
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return readFolder(ctx, path, o)
	}
	in := input{Reader: f, tabbed: strings.EqualFold(filepath.Ext(path), ".tsv")}
	if info.Mode().IsRegular() && path != "-" {
		in.file = io.NewSectionReader(f, 0, info.Size())
	}
	return in.read(ctx, o)
}

// input is a stream of bytes, with random access if it is a plain file.
type input struct {
	io.Reader
	file     *io.SectionReader
	tabbed   bool // named as tab-separated
	unpacked bool
}

func (in input) read(ctx context.Context, o Options) (*Grid, error) {
	peeker := bufio.NewReader(in.Reader)
	in.Reader = peeker
	head, err := peeker.Peek(peeker.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	}
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }

	var decode func(context.Context, *io.SectionReader, Options) (*Grid, error)
	switch {
	case len(head) == 0:
		return nil, errors.New("it is empty")
	case starts("\x1f\x8b") && !in.unpacked:
		unpacker, err := gzip.NewReader(in)
		if err != nil {
			return nil, damaged(err)
		}
		return input{Reader: unpacker, unpacked: true}.read(ctx, o)
	case starts("\x93NUMPY"):
		decode = readNPY
	case isIDX(head):
		decode = readIDX
	case starts("PK\x03\x04"):
		decode = readWorkbook
	case isPLY(head) && !o.Version1:
		decode = readPLY
	default:
		if err := refuseForeign(head); err != nil && (!o.Version1 || !isText(head)) {
			return nil, err
		}
		data, err := in.slurp(ctx, new(lineGuard).check)
		if err != nil {
			return nil, err
		}
		return readText(ctx, data, in.tabbed, o)
	}
	if in.file == nil {
		data, err := in.slurp(ctx, func([]byte) error { return nil })
		if err != nil {
			return nil, err
		}
		in.file = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	return decode(ctx, in.file, o)
}

// slurp reads the rest of the input, and shows each block to check as it arrives.
func (in input) slurp(ctx context.Context, check func(block []byte) error) ([]byte, error) {
	const block = 256 << 10
	var data []byte
	for ctx.Err() == nil {
		if len(data) == cap(data) {
			size := max(block, 2*int64(len(data)))
			if in.file != nil && int64(len(data)) <= in.file.Size() {
				size = in.file.Size() + 1 // one more, to meet the end
			}
			if size > maxStream {
				return nil, errors.New("it holds more than the limit of 4 GiB; save it as a plain .npy file, which may be larger")
			}
			// Earlier, smaller buffers may not be freed yet.
			if err := reserve(size + 2*int64(len(data))); err != nil {
				return nil, err
			}
			data = append(huge.Make[byte](int(size))[:0], data...)
		}
		room := data[len(data):min(cap(data), len(data)+block)]
		n, err := in.Read(room)
		data = data[:len(data)+n]
		if err := check(room[:n]); err != nil {
			return nil, err
		}
		if errors.Is(err, io.EOF) {
			return data, nil
		} else if err != nil {
			return nil, damaged(err)
		}
	}
	return nil, ctx.Err()
}

// lineGuard refuses text beyond the limits before all of it is read.
type lineGuard struct{ lines, length int }

func (g *lineGuard) check(block []byte) error {
	g.lines += bytes.Count(block, []byte{'\n'})
	g.length += len(block)
	if end := bytes.LastIndexAny(block, "\r\n"); end >= 0 {
		g.length = len(block) - end
	}
	switch {
	case g.length > maxLine:
		return fmt.Errorf("line %d is longer than the limit of 64 MiB; put one sample on each line", g.lines+1)
	case g.lines > MaxRows+sampleSize:
		return errTooManyRows
	}
	return nil
}

func damaged(err error) error {
	return fmt.Errorf("it is damaged or cut short (%w); copy or save it again", err)
}
