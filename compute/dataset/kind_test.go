package dataset_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/unroll-app/unroll/compute/dataset"
)

func tabulated(rows, columns int, value func(i, j float64) float64) string {
	var text strings.Builder
	for i := range rows {
		for j := range columns {
			fmt.Fprintf(&text, "%.6f ", value(float64(i), float64(j)))
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// blob is pixel j of picture i, whose lines have a width.
func blob(width float64) func(i, j float64) float64 {
	return func(i, j float64) float64 {
		x, y := math.Mod(j, width)-2-i/3, math.Floor(j/width)-5
		return math.Exp(-(x*x + y*y) / 12)
	}
}

func TestHintsAtTheKindOfTable(t *testing.T) {
	apart := func(i, j float64) float64 { return math.Abs(math.Sqrt(i) - math.Sqrt(j)) }
	for name, c := range map[string]struct{ content, want string }{
		"distances":   {tabulated(20, 20, apart), "distances"},
		"a kernel":    {tabulated(20, 20, func(i, j float64) float64 { return math.Exp(-apart(i, j)) }), "affinities"},
		"a graph":     {tabulated(20, 20, func(i, j float64) float64 { return max(0, 1-math.Abs(math.Abs(i-j)-1)) }), "affinities"},
		"asymmetric":  {tabulated(20, 20, func(i, j float64) float64 { return apart(i, 2*j) }), ""},
		"pictures":    {tabulated(20, 144, blob(12)), "image12x12"},
		"spectra":     {tabulated(20, 144, func(i, j float64) float64 { return math.Sin(i + j/20) }), ""},
		"white noise": {tabulated(20, 144, func(i, j float64) float64 { return math.Sin((i + 1.5) * j * j) }), ""},
	} {
		got := ""
		for _, note := range read(t, c.content, dataset.ReadOptions{Header: new(false)}).Notes {
			if note.Remedy != nil {
				got += note.Remedy.Param + note.Remedy.Text
			}
		}
		if got != c.want {
			t.Errorf("%s: the hint is %q, want %q", name, got, c.want)
		}
	}
}

// matlabRow is a MATLAB file that holds one row of doubles.
func matlabRow(length int, value func(j float64) float64) string {
	words := []uint32{14, uint32(48 + 8*length), 6, 8, 6, 0, 5, 8, 1, uint32(length), 1 | 1<<16, 'A', 9, uint32(8 * length)}
	content, _ := binary.Append(append(slices.Repeat([]byte{' '}, 124), "\x00\x01IM"...), binary.LittleEndian, words)
	for j := range length {
		content = binary.LittleEndian.AppendUint64(content, math.Float64bits(value(float64(j))))
	}
	return string(content)
}

func TestMatlabFlattensImagesByColumn(t *testing.T) {
	withRuns := func(run float64) string { return matlabRow(144, func(j float64) float64 { return blob(run)(6, j) }) }
	for name, c := range map[string]struct {
		content string
		size    image.Point
		want    bool
	}{
		"square":          {withRuns(12), image.Pt(12, 12), true},
		"wide":            {withRuns(9), image.Pt(16, 9), true},
		"wide, by lines":  {withRuns(16), image.Pt(16, 9), false},
		"not from MATLAB": {tabulated(3, 144, blob(12)), image.Pt(12, 12), false},
	} {
		if d := read(t, c.content, dataset.ReadOptions{Image: c.size}); d.ImageByColumn != c.want {
			t.Errorf("%s: by column is %v", name, d.ImageByColumn)
		}
	}
	if read(t, sample(t, "stack.mat"), dataset.ReadOptions{Transpose: true}).ImageByColumn {
		t.Error("a stack, which is read line after line, is turned")
	}
}
