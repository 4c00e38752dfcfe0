package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// unnamedIndex is our name for the column of row names that pandas and R leave without one.
const unnamedIndex = "row"

// Table is a file's cells, before its columns have roles. It is not changed
// after reading, so a preview can make many data sets of it.
type Table struct {
	Names  []string // The columns' names all differ, and those of a label file come last.
	Sheets []string // Only a workbook has any.
	Sheet  string   // This one was read.
	Arrays []string // Only a file that holds several has any.
	Array  string   // This one was read.

	path       string
	grid       *grid.Grid
	columns    []int    // Each of the first Names has such a column of the grid.
	rowNames   int      // So many of the first columns have no name in the header, as pandas and R leave them.
	attached   []Column // These come from the label file, or are stored beside an array.
	pairedBy   string   // The names in this column paired the label file's rows, if any did.
	transposed bool
	version1   bool
}

// ReadTable reads the cells of a file. Of the options it uses those that
// find the cells, and not those that give columns their roles.
func ReadTable(ctx context.Context, path string, o ReadOptions) (*Table, error) {
	if o.Image.X < 0 || o.Image.Y < 0 || (o.Image.X == 0) != (o.Image.Y == 0) {
		return nil, advice.BadOption.Errorf("an image cannot be %d × %d: give a positive width and height", o.Image.X, o.Image.Y)
	}
	if o.Decimal != "" && o.Decimal != "." && o.Decimal != "," {
		return nil, advice.BadOption.Errorf("the decimal mark cannot be %s: give a point or a comma", grid.Quote(o.Decimal))
	}
	options := grid.Options{
		Header: o.Header, HeaderColumn: o.HeaderColumn, Decimal: o.Decimal, Transpose: o.Transpose, Sheet: o.Sheet, Array: o.Array,
		Image: o.Image, Square: o.IsSquare(), Version1: o.Version1, Content: o.Content,
	}
	t, err := readTable(ctx, path, options)
	if err != nil || o.LabelFile == "" {
		return t, err
	}
	return t, t.attachLabels(ctx, o)
}

func readTable(ctx context.Context, file string, o grid.Options) (*Table, error) {
	g, err := grid.Read(ctx, file, o)
	if err != nil {
		return nil, readFailure(file, err)
	}
	t := &Table{Sheets: g.Sheets, Sheet: g.Sheet, Arrays: g.Arrays, Array: g.Array, path: file, grid: g, transposed: o.Transpose, version1: o.Version1}
	first, end := g.Margins()
	for j := first; j < end; j++ {
		name := ""
		if g.Names != nil {
			name = g.Names[j]
		}
		if o.Version1 && name == "" && g.Tallies != nil && g.Tallies[j] == (grid.Tally{}) {
			continue
		}
		t.columns = append(t.columns, j)
		switch {
		case g.Names == nil:
			name = "x" + strconv.Itoa(len(t.columns))
		case name == "" && len(t.columns) == t.rowNames+1:
			name = unnamedIndex
			t.rowNames++
		case name == "":
			name = "column " + strconv.Itoa(len(t.columns))
		}
		t.Names = append(t.Names, name)
	}
	if g.Names != nil {
		makeUnique(t.Names)
	}
	stored := make([]Column, len(g.Labels))
	for j, c := range g.Labels {
		stored[j] = Column(c)
	}
	if len(stored) > 0 {
		t.attach(stored...)
	}
	return t, nil
}

func makeUnique(names []string) {
	uses := make(map[string]int, len(names))
	for j, name := range names {
		for uses[names[j]] > 0 {
			uses[name]++
			names[j] = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		uses[names[j]] = 1
	}
}

func (t *Table) attach(columns ...Column) {
	for _, c := range columns {
		t.attached, t.Names = append(t.attached, c), append(t.Names, c.Name)
	}
	makeUnique(t.Names)
}

// Len is the number of rows.
func (t *Table) Len() int { return t.grid.Rows }

// Row is the cells of a row as text, one for each of Names.
func (t *Table) Row(row int) []string {
	cells := some(t.grid.Row(row), t.columns)
	if cells == nil && t.grid.Sparse != nil {
		cells = slices.Repeat([]string{"0"}, len(t.columns))
		t.grid.Sparse.DoRowNonZero(row, func(_, j int, v float64) { cells[j] = string(grid.AppendNumber(nil, v)) })
	} else if cells == nil {
		for j := range t.columns {
			cells = append(cells, string(grid.AppendNumber(nil, t.value(row, j))))
		}
	}
	for _, c := range t.attached {
		cells = append(cells, c.Cell(row))
	}
	return cells
}

// IsFolder reports whether the rows are pictures from a folder, which can be read at any size.
func (t *Table) IsFolder() bool { return t.grid.Pictures }

func (t *Table) named() bool { return t.grid.Names != nil }

// namesMeasurements is false for an array too, whose columns are alike even if they have names, as genes do.
func (t *Table) namesMeasurements() bool { return t.named() && t.grid.Tallies != nil }

func (t *Table) failure(err error) error { return readFailure(t.path, err) }

// value is NaN unless the cell is a number.
func (t *Table) value(row, column int) float64 {
	if column < len(t.columns) {
		return t.grid.At(row, t.columns[column])
	}
	if numbers := t.attached[column-len(t.columns)].Numbers; numbers != nil {
		return numbers[row]
	}
	return math.NaN()
}

// tally counts the kinds of cell in one of the file's own columns. An array's missing values count as numbers.
func (t *Table) tally(column int) grid.Tally {
	if t.grid.Tallies == nil {
		return grid.Tally{Numbers: t.Len()}
	}
	return t.grid.Tallies[t.columns[column]]
}

// cell names a place in the file and quotes what is there.
func (t *Table) cell(row, column int) string {
	return fmt.Sprintf("%s, column %s holds %s",
		t.grid.Place(row, t.columns[column]), grid.Quote(t.Names[column]), grid.Quote(t.Row(row)[column]))
}

// labels copies columns, given in ascending order.
func (t *Table) labels(ctx context.Context, columns []int) ([]Column, error) {
	own, _ := slices.BinarySearch(columns, len(t.columns))
	text := make([][]string, own)
	if slices.ContainsFunc(columns[:own], t.hasSpelling) {
		var err error
		if text, err = t.grid.Text(ctx, some(t.columns, columns[:own])); err != nil {
			return nil, err
		}
	}
	labels := make([]Column, len(columns))
	for c, j := range columns {
		if c >= own {
			labels[c] = t.attached[j-len(t.columns)]
		} else if labels[c].Text = text[c]; t.tally(j).Texts == 0 && t.tally(j).Numbers > 0 {
			labels[c].Numbers = make([]float64, t.Len())
			for i := range t.Len() {
				labels[c].Numbers[i] = t.value(i, j)
			}
		}
		labels[c].Name = t.Names[j]
	}
	return labels, nil
}

// hasSpelling is false for the ground truth in Unroll's own files, whose text says no more than its numbers.
func (t *Table) hasSpelling(j int) bool {
	_, isTruth := numberAfter("true", t.Names[j])
	return !t.numeric(j) || !isTruth && (t.Names[j] != "class" || !slices.Contains(t.Names, "true1"))
}
