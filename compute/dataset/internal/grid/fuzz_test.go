package grid

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// FuzzRead goes beneath Read's recovery, so that a panic in our own parsers shows.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"title\n\na,b,c\n1,\"x\ny\",3\n# note\n4,z,NA\n", "a;b\r1,5;2\r3;4,5\rTotal;6", "\"x\" \"y\"\n\"1\" 2 3\n\"2\" 4 5\n",
		",0,1\n0,1.5,2\n1,3,4\n", "\xff\xfe1\x00\t\x002\x00", "\x00\x00\x08\x02\x00\x00\x00\x01\x00\x00\x00\x02ab",
		"\x93NUMPY\x01\x00\x3b\x00{'descr': '<f2', 'fortran_order': True, 'shape': (2, 1), }\nabcd",
		"ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int v\nelement vertex 1\nproperty float x\nend_header\n1 0\n2\n",
		"ply\nformat binary_big_endian 1.0\nelement vertex 2\nproperty uchar x\nend_header\nab", "v 1 2 3\nv 4 5 6 1 1 1\nv 7 8 9\nf 1 2 3\n",
		"#! FIELDS a b\n#! SET max_a pi\n1 2\n", "a,b,c\nd,e,f\n,,\n844,1.210,\"\n,,\n1,2,\"\n",
	} {
		f.Add([]byte(seed), byte(0))
	}
	for _, pattern := range []string{"*.mtx", "*.npz", "dense.mat", "s*.mat"} {
		paths, _ := filepath.Glob("../../testdata/formats/" + pattern)
		for _, path := range paths {
			seed, _ := os.ReadFile(path)
			f.Add(seed, byte(0))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, flags byte) {
		o := Options{Transpose: flags&1 != 0, LabelRows: int(flags & 2), KeepEmpty: flags&4 != 0, Square: flags&8 != 0}
		if flags&16 != 0 {
			o.Header = new(flags&32 != 0)
		}
		in := input{Reader: bytes.NewReader(data), file: inMemory(data), size: int64(len(data))}
		g, err := in.read(t.Context(), o)
		if err != nil {
			if strings.Contains(err.Error(), "internal error") {
				t.Fatal(err)
			}
			return
		}
		if g.Rows < 1 || g.Columns < 1 || g.Sparse == nil && len(g.Values) != g.Rows*g.Columns || g.Names != nil && len(g.Names) != g.Columns {
			t.Fatalf("%d × %d with %d values and %d names", g.Rows, g.Columns, len(g.Values), len(g.Names))
		}
		if _, err := g.Text(t.Context(), []int{0, g.Columns - 1}); err != nil || g.Place(g.Rows-1, g.Columns-1) == "" {
			t.Fatal(err)
		}
	})
}

func TestSplitReadsWhatEncodingCSVWrites(t *testing.T) {
	cell := rapid.Map(rapid.StringOfN(rapid.RuneFrom([]rune("a1é,;\"\n ")), 0, 6, -1), strings.TrimSpace)
	rapid.Check(t, func(rt *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 4), 1, 4).Draw(rt, "records")
		var file strings.Builder
		if err := csv.NewWriter(&file).WriteAll(want); err != nil {
			rt.Fatal(err)
		}
		var got [][]string
		for rest := file.String(); rest != ""; {
			var fields []string
			fields, rest = split(nil, rest, ',')
			got = append(got, fields)
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			rt.Fatalf("got %q, want %q", got, want)
		}
	})
}
