package dataset

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// WriteCSV writes the features in their own units, then the labels.
func (d *Dataset) WriteCSV(w io.Writer) error {
	return writeTable(w, d.Features, d.Len(), d.rowReader(), d.Labels)
}

// WriteEmbedding writes coords as dim1…dimD, then the labels. Numbers read back
// exactly, and a row that was not placed has empty coordinates.
func (d *Dataset) WriteEmbedding(w io.Writer, coords *mat.Dense) error {
	rows, dims := coords.Dims()
	if rows != d.Len() {
		return advice.BadData.Errorf("the embedding has %d rows, but %s has %d", rows, d.Name, d.Len())
	}
	return writeTable(w, numbered("dim", dims), rows, denseRows(coords), d.Labels)
}

// WriteColumns writes one or more columns of equal length as CSV. Text stays text in a spreadsheet.
func WriteColumns(w io.Writer, columns ...Column) error {
	return writeTable(w, nil, columns[0].len(), func(int, []float64) []float64 { return nil }, columns)
}

func writeTable(w io.Writer, names []string, n int, row func(i int, buffer []float64) []float64, labels []Column) error {
	width := len(names)
	names = slices.Clone(names)
	for _, c := range labels {
		if _, isCoordinate := numberAfter("dim", c.Name); isCoordinate {
			c.Name = "input_" + c.Name
		}
		names = append(names, c.Name)
	}
	var header []byte
	for _, name := range names {
		header = append(appendText(header, name), ',')
	}
	header[len(header)-1] = '\n'
	if _, err := w.Write(header); err != nil {
		return err
	}

	// Blocks of rows are formatted in parallel and written in order.
	const cellsPerBlock, blocksPerRound = 8192, 64
	grain := max(1, cellsPerBlock/len(names))
	blocks := make([][]byte, blocksPerRound)
	for start := 0; start < n; start += grain * blocksPerRound {
		count := min(n-start, grain*blocksPerRound)
		err := parallel.For(context.Background(), count, grain, func(lo, hi int) {
			block := slices.Grow(blocks[lo/grain][:0], 21*(hi-lo)*len(names))
			buffer := make([]float64, width)
			for i := start + lo; i < start+hi; i++ {
				block = appendRow(block, row(i, buffer), labels, i)
			}
			blocks[lo/grain] = block
		})
		if err != nil {
			return err
		}
		for _, block := range blocks[:parallel.Chunks(count, grain)] {
			if _, err := w.Write(block); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendRow(dst []byte, values []float64, labels []Column, row int) []byte {
	start := len(dst)
	for _, v := range values {
		dst = append(grid.AppendNumber(dst, v), ',')
	}
	for _, c := range labels {
		if c.Text != nil {
			dst = appendText(dst, c.Text[row])
		} else {
			dst = grid.AppendNumber(dst, c.Numbers[row])
		}
		dst = append(dst, ',')
	}
	if dst = dst[:len(dst)-1]; len(dst) == start {
		dst = append(dst, `""`...) // Readers would skip a blank line.
	}
	return append(dst, '\n')
}

// appendText appends one CSV field. Text that a spreadsheet would run as a
// formula gets the apostrophe that marks it as text. Semicolons and tabs are
// quoted too, since some spreadsheets split on them.
func appendText(dst []byte, text string) []byte {
	if looksLikeFormula(text) {
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			text = "'" + text
		}
	}
	if !strings.ContainsAny(text, ",;\t\"\r\n") {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func looksLikeFormula(text string) bool {
	lead := strings.TrimLeft(text, " \t\r\n")
	return len(lead) > 1 && strings.IndexByte("=+-@", lead[0]) >= 0
}

// numberAfter parses a name such as dim2.
func numberAfter(prefix, name string) (int, bool) {
	suffix, found := strings.CutPrefix(name, prefix)
	n, err := strconv.ParseUint(suffix, 10, 31)
	return int(n), found && err == nil
}
