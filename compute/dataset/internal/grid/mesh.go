package grid

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// Meshes and point clouds, in the PLY and Wavefront OBJ formats, give their vertices.

var plyTypes = map[string]array{
	"char": {kind: 'i', size: 1}, "short": {kind: 'i', size: 2}, "int": {kind: 'i', size: 4},
	"int8": {kind: 'i', size: 1}, "int16": {kind: 'i', size: 2}, "int32": {kind: 'i', size: 4},
	"uchar": {kind: 'u', size: 1}, "ushort": {kind: 'u', size: 2}, "uint": {kind: 'u', size: 4},
	"uint8": {kind: 'u', size: 1}, "uint16": {kind: 'u', size: 2}, "uint32": {kind: 'u', size: 4},
	"float": {kind: 'f', size: 4}, "double": {kind: 'f', size: 8},
	"float32": {kind: 'f', size: 4}, "float64": {kind: 'f', size: 8},
}

// plyElement is a kind of thing that a PLY file lists, such as its vertices or its faces.
type plyElement struct {
	name       string
	count      int
	properties []plyProperty
}

type plyProperty struct {
	name   string
	value  func() (float64, error) // It reads the next value.
	length func() (float64, error) // It is nil unless the property is a list of values.
}

func isPLY(head []byte) bool {
	return bytes.HasPrefix(head, []byte("ply\n")) || bytes.HasPrefix(head, []byte("ply\r\n"))
}

// readPLY takes the position of each vertex as its features, and its other properties as labels.
func readPLY(ctx context.Context, in input, _ Options) (*Grid, error) {
	elements, err := plyHeader(bufio.NewReaderSize(in.file, 1<<16))
	if err != nil {
		return nil, damaged(err)
	}
	for _, e := range elements {
		if int64(e.count)*int64(max(1, len(e.properties))) > in.file.Size() {
			return nil, damaged(fmt.Errorf("it is too short for the %d of %s that its header gives", e.count, Quote(e.name)))
		}
		if e.name != "vertex" {
			if err := e.read(ctx, func(float64) {}); err != nil {
				return nil, err
			}
			continue
		}
		var names []string
		for _, p := range e.properties {
			if p.length == nil {
				names = append(names, p.name)
			}
		}
		g, err := allocate(e.count, len(names))
		if err != nil {
			return nil, err
		}
		g.Values = g.Values[:0]
		return g.asVertices(names), e.read(ctx, func(v float64) { g.Values = append(g.Values, v) })
	}
	return nil, errors.New("it is a PLY file with no vertices")
}

func (g *Grid) asVertices(names []string) *Grid {
	g.Names = names
	for j, name := range names {
		if slices.Contains(names, "x") && name != "x" && name != "y" && name != "z" {
			g.Annotations = append(g.Annotations, j)
		}
	}
	g.Notes = append(g.Notes, advice.Note{Text: "Each vertex is a row."})
	return g
}

// plyHeader lists the elements, whose properties read on from r.
func plyHeader(r *bufio.Reader) (elements []plyElement, err error) {
	var format string
	var words *bufio.Scanner
	reader := func(name string) func() (float64, error) {
		number, known := plyTypes[name]
		switch {
		case !known:
			err = fmt.Errorf("there is no type %s in PLY", Quote(name))
		case format == "ascii":
			return func() (float64, error) {
				words.Scan() // At the end the word is empty, and so no number.
				return strconv.ParseFloat(words.Text(), 64)
			}
		case format != "binary_little_endian" && format != "binary_big_endian":
			err = fmt.Errorf("there is no format %s of PLY", Quote(format))
		}
		number.bigEndian = format == "binary_big_endian"
		return number.nextIn(r)
	}
	for err == nil {
		line, readErr := r.ReadSlice('\n')
		if readErr != nil {
			return nil, readErr
		}
		w := padded(strings.Fields(string(line)), 5)
		switch {
		case w[0] == "end_header":
			words = bufio.NewScanner(r)
			words.Split(bufio.ScanWords)
			return elements, nil
		case w[0] == "format":
			format = w[1]
		case w[0] == "element":
			var count uint64
			count, err = strconv.ParseUint(w[2], 10, 31)
			elements = append(elements, plyElement{name: w[1], count: int(count)})
		case w[0] == "property" && elements != nil:
			p := plyProperty{name: w[4]}
			if w[1] == "list" {
				p.length, p.value = reader(w[2]), reader(w[3])
			} else {
				p.name, p.value = w[2], reader(w[1])
			}
			last := &elements[len(elements)-1]
			last.properties = append(last.properties, p)
		}
	}
	return nil, err
}

// read passes each value to keep, but for those of lists.
func (e plyElement) read(ctx context.Context, keep func(float64)) error {
	for i := range e.count {
		if i%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for _, p := range e.properties {
			var v float64
			var err error
			if p.length == nil {
				v, err = p.value()
				keep(v)
			} else {
				for v, err = p.length(); v > 0 && err == nil; v-- {
					_, err = p.value()
				}
			}
			if err != nil {
				return damaged(fmt.Errorf("%s %d: %w", e.name, i+1, err))
			}
		}
	}
	return nil
}

// objStart matches a first vertex, and the statements that may come before it. OBJ has no magic number.
var objStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(\s*(#|(mtllib|usemtl|[gos]|v[nt])\b).*\n)*\s*v([ \t]+[-+.\deE]+){3,7}\s*[\n#]`)
})

// isOBJ tells a mesh from a table whose first row happens to be named v.
func isOBJ(text string) bool {
	start := text[:min(len(text), 1<<16)]
	if !strings.Contains(start, "v ") && !strings.Contains(start, "v\t") || !objStart().MatchString(start) {
		return false
	}
	vertices := 0
	for line := range strings.Lines(start) {
		switch word, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "\t", " "), " "); {
		case word == "v":
			vertices++
		case vertices < 3 && word != "" && word[0] != '#' && word[0] != 'v':
			if numbers, _ := countKinds(strings.Fields(line)); numbers >= 3 { // It is too early for a face.
				return false
			}
		}
	}
	return true
}

// readOBJ takes the position of each vertex as its features, and any colour as labels.
func readOBJ(ctx context.Context, text string) (*Grid, error) {
	var values []float64 // Each vertex has six.
	names, at := []string{"x", "y", "z"}, 0
	for line := range strings.Lines(text) {
		if at++; at%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		line, _, _ = strings.Cut(strings.TrimLeft(line, " \t"), "#")
		if !strings.HasPrefix(line, "v ") && !strings.HasPrefix(line, "v\t") {
			continue
		}
		words := strings.Fields(line)[1:]
		if len(words) >= 6 {
			names = append(names[:3], "red", "green", "blue")
		}
		for j, word := range padded(words, 6) {
			v, k := point.parse(word)
			if j < 3 && k != number && word != "nan" {
				return nil, damaged(fmt.Errorf("the vertex on line %d lacks a coordinate", at))
			}
			values = append(values, v)
		}
	}
	g, err := allocate(len(values)/6, len(names))
	if err != nil {
		return nil, err
	}
	for i := range g.Rows {
		copy(g.Values[i*g.Columns:][:g.Columns], values[6*i:])
	}
	return g.asVertices(names), nil
}
