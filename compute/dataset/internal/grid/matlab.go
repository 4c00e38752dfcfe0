package grid

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/zlib"
)

// MATLAB's files of level 5, which its versions 5 to 7 write, as MathWorks' "MAT-File Format" describes them.

// These are the format's types of element, classes of array, and the flag of a complex one.
const (
	matMatrix, matCompressed, matUTF8                 = 14, 15, 16
	matCell, matStruct, matChar, matSparse, matOpaque = 1, 2, 4, 5, 17
	matFirstNumeric, matLastNumeric, matComplexFlag   = 6, 15, 0x800
	matHeaderSize, deepestNesting, longestMatlabShape = 128, 8, 32
)

var matTypes = map[uint32]array{
	1: {kind: 'i', size: 1}, 2: {kind: 'u', size: 1}, 3: {kind: 'i', size: 2}, 4: {kind: 'u', size: 2},
	5: {kind: 'i', size: 4}, 6: {kind: 'u', size: 4}, 7: {kind: 'f', size: 4}, 9: {kind: 'f', size: 8},
	12: {kind: 'i', size: 8}, 13: {kind: 'u', size: 8}, 17: {kind: 'u', size: 2}, 18: {kind: 'u', size: 4},
}

var errMatlab = damaged(errors.New("one of its variables is malformed"))

// matlabVersion is 1 for a file of level 5, 2 for one of MATLAB 7.3, which is HDF5, and otherwise 0.
func matlabVersion(head []byte) int {
	if len(head) < matHeaderSize {
		return 0
	}
	return map[string]int{"\x00\x01IM": 1, "\x01\x00MI": 1, "\x00\x02IM": 2, "\x02\x00MI": 2}[string(head[matHeaderSize-4:matHeaderSize])]
}

// matElement is a tagged run of bytes, which may hold more elements.
type matElement struct {
	code  uint32
	data  []byte
	order binary.ByteOrder
}

func readMatlab(ctx context.Context, in input, o Options) (*Grid, error) {
	data, err := in.readAll(ctx, nil)
	if err != nil {
		return nil, err
	}
	file := matElement{data: data[matHeaderSize:], order: binary.LittleEndian}
	if data[matHeaderSize-1] == 'I' {
		file.order = binary.BigEndian
	}
	elements, err := file.parts()
	if err != nil {
		return nil, err
	}
	var variables []variable
	budget := int64(maxStream)
	for _, e := range elements {
		if e.code == matCompressed {
			if e, err = e.inflate(ctx, budget); err != nil {
				return nil, err
			}
			budget -= int64(len(e.data))
		}
		more, err := e.variables(ctx, "", 0)
		if err != nil {
			return nil, err
		}
		variables = append(variables, more...)
	}
	return readMatlabVariables(variables, o)
}

// readMatlabVariables is readVariables for any version. A stack of pictures has been put in the order of their lines already.
func readMatlabVariables(variables []variable, o Options) (*Grid, error) {
	g, err := readVariables(variables, o)
	if err == nil {
		g.ByColumn = g.Image.X == 0
	}
	return g, err
}

// parts splits an element into those within it.
func (e matElement) parts() (parts []matElement, err error) {
	for rest := e.data; len(rest) >= 8; {
		code, start, size := e.order.Uint32(rest), 8, int(e.order.Uint32(rest[4:]))
		if code>>16 != 0 { // Up to four bytes share eight with their tag.
			code, start, size = code&0xffff, 4, int(code>>16)
		}
		end := start + size
		if end > len(rest) {
			return nil, damaged(io.ErrUnexpectedEOF)
		}
		parts = append(parts, matElement{code, rest[start:end], e.order})
		if code != matCompressed {
			end = min(len(rest), (end+7)&^7)
		}
		rest = rest[end:]
	}
	return parts, nil
}

// inflate unpacks a compressed element, unless it is larger than budget.
func (e matElement) inflate(ctx context.Context, budget int64) (matElement, error) {
	var tag [2]uint32
	r, err := zlib.NewReader(bytes.NewReader(e.data))
	if err == nil {
		err = binary.Read(r, e.order, &tag)
	}
	const bestRatio = 1032 // Deflate cannot pack tighter.
	size := int64(tag[1])
	switch {
	case err != nil:
		return e, damaged(err)
	case size > bestRatio*int64(len(e.data)):
		return e, errMatlab
	case size > budget:
		return e, errTooLong
	}
	// Only reading to the end checks the sum, and up to seven bytes of padding may come first.
	data, err := input{Reader: io.LimitReader(r, size+8), size: size}.readAll(ctx, nil)
	if err == nil && int64(len(data)) == size+8 {
		err = errMatlab
	}
	return matElement{tag[0], data[:min(len(data), int(size))], e.order}, err
}

func (e matElement) array() array {
	a := matTypes[e.code]
	a.bigEndian = e.order == binary.BigEndian
	return a
}

func (e matElement) numbers(ctx context.Context) ([]float64, error) {
	return e.array().numbers(ctx, e.data)
}

// variables returns what a matrix element holds: itself, or the fields of a structure. What Unroll
// cannot read has only a name. A field goes by the given name, since it has none of its own.
func (e matElement) variables(ctx context.Context, name string, depth int) ([]variable, error) {
	if e.code != matMatrix || depth > deepestNesting {
		return nil, nil
	}
	parts, err := e.parts()
	if err != nil || len(parts) < 4 || len(parts[0].data) < 4 {
		return nil, err
	}
	flags := e.order.Uint32(parts[0].data)
	class, content := flags&0xff, parts[3:]
	if class == matOpaque { // A table or a string has its name in place of a shape.
		return []variable{{name: name + string(parts[1].data)}}, nil
	} else if class > matLastNumeric || flags&matComplexFlag != 0 {
		return []variable{{name: name + string(parts[2].data)}}, nil
	}
	lengths, err := parts[1].numbers(ctx)
	if err != nil || len(lengths) < 2 || len(lengths) > longestMatlabShape || slices.Min(lengths) < 0 {
		return nil, errMatlab
	}
	v := variable{name: name + string(parts[2].data), shape: whole(lengths)}
	switch {
	case v.name == "" || product(v.shape) == 0: // MATLAB keeps the insides of its objects under no name.
		return nil, nil
	case class == matStruct && product(v.shape) == 1:
		return matFields(ctx, v.name, content, depth)
	case class == matChar && len(v.shape) == 2:
		rows := v.shape[0]
		v.shape = v.shape[:1]
		v.texts = func() ([]string, error) { return content[0].textRows(ctx, rows) }
	case class == matCell && float64(len(content)) == product(v.shape):
		if texts := matTexts(ctx, content); texts != nil {
			v.texts = func() ([]string, error) { return texts, nil }
		}
	case class == matSparse && len(content) >= 3:
		v.load = func(transpose bool) (*Grid, error) { return matSparseGrid(ctx, v.shape, content, transpose) }
	case class >= matFirstNumeric:
		a := content[0].array()
		if a.shape, a.fortran, a.stacked = v.shape, true, true; a.size == 0 {
			return nil, errMatlab
		}
		v.load = func(transpose bool) (*Grid, error) { return a.read(ctx, inMemory(content[0].data), transpose) }
	}
	return []variable{v}, nil
}

// matFields reads a structure: the length of its fields' names, those names, and their values.
func matFields(ctx context.Context, name string, content []matElement, depth int) (variables []variable, err error) {
	if len(content) < 3 {
		return nil, nil
	}
	names, values := content[1].data, content[2:]
	width := len(names) / len(values)
	for i, value := range values {
		field, _, _ := bytes.Cut(names[i*width:][:width], []byte{0})
		more, err := value.variables(ctx, name+"."+string(field), depth+1)
		if err != nil {
			return nil, err
		}
		variables = append(variables, more...)
	}
	return variables, nil
}

// matTexts returns the texts in the cells of a cell array, or nil if one holds anything else.
func matTexts(ctx context.Context, cells []matElement) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		parts, _ := cell.parts() // A malformed cell has none.
		if len(parts) < 4 || len(parts[3].data) == 0 {
			continue
		}
		if len(parts[0].data) < 4 || cell.order.Uint32(parts[0].data)&0xff != matChar {
			return nil
		}
		rows, err := parts[3].textRows(ctx, 1)
		if err != nil {
			return nil
		}
		texts[i] = rows[0]
	}
	return texts
}

// textRows reads the characters of a matrix with so many rows.
func (e matElement) textRows(ctx context.Context, rows int) ([]string, error) {
	if e.code == matUTF8 {
		return matlabRows(utf16.Encode(bytes.Runes(e.data)), rows)
	}
	units, err := e.numbers(ctx)
	if err != nil {
		return nil, err
	}
	return matlabRows(units, rows)
}

// matlabRows decodes UTF-16 that is stored column by column, and padded with spaces.
func matlabRows[T uint16 | float64](units []T, rows int) ([]string, error) {
	if rows > len(units) {
		return nil, errMatlab
	}
	texts := make([]string, rows)
	for i := range texts {
		var row []uint16
		for k := i; k < len(units); k += rows {
			row = append(row, uint16(units[k]))
		}
		texts[i] = strings.TrimRight(string(utf16.Decode(row)), " \x00")
	}
	return texts, nil
}

// matSparseGrid reads the rows of the entries, where each column starts, and the values.
func matSparseGrid(ctx context.Context, shape []int, content []matElement, transpose bool) (*Grid, error) {
	rows, errRows := content[0].numbers(ctx)
	starts, errStarts := content[1].numbers(ctx)
	if stored := content[2]; len(stored.data) == len(rows) {
		content[2].code = 2 // MATLAB tags the bytes of a logical matrix as doubles.
	}
	values, errValues := content[2].numbers(ctx)
	if err := errors.Join(errRows, errStarts, errValues); err != nil {
		return nil, err
	}
	return compressed{shape[1], shape[0], whole(starts), whole(rows), values}.grid(ctx, !transpose)
}
