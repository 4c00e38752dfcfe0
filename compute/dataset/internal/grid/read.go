package grid

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/unroll-app/unroll/compute/internal/huge"
)

// Read opens a file, a folder, or standard input if path is "-".
// Content decides the format, whatever the name.
func Read(ctx context.Context, path string, o Options) (g *Grid, err error) {
	defer func() {
		// A library for a container may panic on a damaged file.
		if cause := recover(); cause != nil {
			g, err = nil, fmt.Errorf("it is damaged (%v); save it again", cause)
		}
	}()
	defer func() {
		if err == nil && o.Array != "" && g.Array == "" {
			g = nil
			err = fmt.Errorf("it has no array %s, since it holds only one table; do not name one", Quote(o.Array))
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
		return readFolder(ctx, os.DirFS(path), o)
	}
	in := input{Reader: f, tabbed: isTabbed(path)}
	if info.Mode().IsRegular() && path != "-" {
		folder := os.DirFS(filepath.Dir(path))
		if files, found := findTenX(folder, filepath.Base(path)); found && !o.Version1 {
			return files.read(ctx, folder, o)
		}
		in.path = path
		in.size = info.Size()
		in.file = io.NewSectionReader(f, 0, info.Size())
	}
	return in.read(ctx, o)
}

func isTabbed(path string) bool { return strings.EqualFold(filepath.Ext(path), ".tsv") }

// input is a stream of bytes, with random access if it is a plain file.
type input struct {
	io.Reader
	head   []byte // These are its first few thousand bytes, once it is unpacked.
	size   int64  // It is 0 if unknown.
	path   string // Only a plain file has one.
	file   *io.SectionReader
	tabbed bool // Its name says that it is tab-separated.
	member bool // It lies in an archive or a folder.
}

// unpack looks at the start of the input, and takes off one layer of gzip.
func (in input) unpack() (input, error) {
	if in.head != nil {
		return in, nil
	}
	if err := in.peek(); err != nil || !bytes.HasPrefix(in.head, []byte("\x1f\x8b")) {
		return in, err
	}
	unpacker, err := gzip.NewReader(in)
	if err != nil {
		return in, damaged(err)
	}
	unpacked := input{Reader: unpacker, member: in.member}
	return unpacked, unpacked.peek()
}

func (in *input) peek() error {
	peeker := bufio.NewReader(in.Reader)
	head, err := peeker.Peek(peeker.Size())
	in.Reader, in.head = peeker, bytes.Clone(head)
	if err != nil && !errors.Is(err, io.EOF) {
		return damaged(err)
	} else if len(head) == 0 {
		return errors.New("it is empty")
	}
	return nil
}

// read hands the input to the reader of its format.
func (in input) read(ctx context.Context, o Options) (*Grid, error) {
	in, err := in.unpack()
	if err != nil {
		return nil, err
	}
	starts := func(magic string) bool { return bytes.HasPrefix(in.head, []byte(magic)) }

	var decode func(context.Context, input, Options) (*Grid, error) // It needs random access.
	switch {
	case starts("\x93NUMPY"):
		decode = readNPY
	case isIDX(in.head):
		decode = readIDX
	case starts("PK\x03\x04"):
		decode = readZip
	case o.Version1 && isText(in.head):
		return readText(ctx, in, o)
	case starts("PAR1\x15"):
		decode = readParquet
	case isPLY(in.head):
		decode = readPLY
	case isMatrixMarket(in.head):
		return readMatrixMarket(ctx, in, o)
	case matlabVersion(in.head) == 1:
		return readMatlab(ctx, in, o)
	case matlabVersion(in.head) == 2 || starts("\x89HDF\r\n\x1a\n"):
		return readHDF5(ctx, in, o)
	default:
		if err := refuseForeign(in); err != nil {
			return nil, err
		}
		return readText(ctx, in, o)
	}
	if in.file == nil {
		data, err := in.readAll(ctx, nil)
		if err != nil {
			return nil, err
		}
		in.file = inMemory(data)
	}
	return decode(ctx, in, o)
}

// readAll reads the rest of the input, and shows each block to the guard, if there is one.
func (in input) readAll(ctx context.Context, guard *lineGuard) ([]byte, error) {
	const block = 256 << 10
	var data []byte
	for ctx.Err() == nil {
		if len(data) == cap(data) {
			size := max(block, 2*int64(len(data)))
			if in.size > 0 && int64(len(data)) <= in.size {
				size = in.size + 1 // One more meets the end.
			}
			if size > maxStream {
				return nil, errTooLong
			}
			// Earlier, smaller buffers may not be freed yet.
			if err := reserve(size + 2*int64(len(data))); err != nil {
				return nil, err
			}
			data = append(huge.Make[byte](int(size))[:0], data...)
		}
		spare := data[len(data):min(cap(data), len(data)+block)]
		n, err := in.Read(spare)
		data = data[:len(data)+n]
		if err := guard.check(spare[:n]); err != nil {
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
	if g == nil {
		return nil
	}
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
