// Package grid turns a file of any supported format into rows and columns of
// cells. It finds the table in the file, and leaves the columns' roles to its caller.
//
// read.go picks a format's reader by the file's first bytes. Text and sheets then pass through
// sniff.go (the separator), layout.go (titles, header and data) and parse.go (the numbers).
package grid

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strings"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// These limit any input. Memory may set lower ones.
const (
	MaxRows    = 50_000_000
	maxColumns = 2_000_000
	maxLine    = 64 << 20 // It is in bytes.
	maxStream  = 4 << 30  // It bounds the bytes of text, or of anything unpacked or piped.
)

var errNoRows = errors.New("it holds no rows of data")

// Options override what Read would decide.
type Options struct {
	Header       *bool // It says whether the table's first row holds names.
	Transpose    bool
	HeaderColumn *bool       // With Transpose, it says whether the first column holds names. Nil follows Header.
	Decimal      string      // It is "." or ",", for numbers that could be read both ways. Empty decides by the others.
	Sheet        string      // It names one of a workbook's.
	Array        string      // It names one in a file that holds several.
	LikelyArray  string      // Without an Array, this one is read if the file has it.
	Image        image.Point // A folder's pictures are scaled to this size.
	LabelRows    int         // If it is not 0, the file labels this many rows, which settles a doubtful header.
	Square       bool        // There should be as many rows as numeric columns, which settles it too.
	KeepEmpty    bool        // Every row of bare separators is a row of missing values.
	Version1     bool        // Cells are read as they were for version 1 projects.
	Content      io.Reader   // Unless it is nil, it is read in place of the file.
}

// Grid is a rectangle of cells, and all that its file says about them.
type Grid struct {
	Rows, Columns int
	Names         []string    // It is nil without a header, and a name may be empty.
	Values        []float64   // They run row after row, with NaN where a cell is missing or is text.
	Sparse        *sparse.CSR // It takes the place of Values if the file stores only what is not zero.
	Tallies       []Tally     // Each column has one, except in an array, which has only numbers.
	Notes         []advice.Note

	Labels      []Column  // These are stored beside the cells.
	Class       string    // It names the label that is likely the class.
	Annotations []int     // The format says that these columns are no features.
	Periods     []float64 // Each column that is an angle has one. It is nil if none is.
	Embeddings  []Embedding
	Counts      bool // The values are raw counts from a single-cell format.
	Image       image.Point
	ByColumn    bool // The format flattens a picture column after column, as MATLAB does.
	Pictures    bool // The rows are the pictures of a folder.

	// These are what was chosen for the options of the same names, and among what. They are empty where they do not apply.
	Header, HeaderColumn *bool
	Decimal              string
	Sheet, Array         string
	Sheets, Arrays       []string

	cells records // It is nil for an array.
}

// Column is a named value for each row, as numbers or as text.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
}

// Embedding is coordinates that were stored with the data.
type Embedding struct {
	Name   string
	Coords *mat.Dense
}

// At is the number in a cell, or NaN.
func (g *Grid) At(row, column int) float64 {
	if g.Sparse != nil {
		return g.Sparse.At(row, column)
	}
	return g.Values[row*g.Columns+column]
}

// Tally counts the kinds of cell in a column.
type Tally struct {
	Numbers, Texts int
	FirstText      int  // It is the row of the first text, if there is one.
	Infinite       bool // Some number is infinite.
}

// records is a table's cells as text.
type records interface {
	len() int
	// fields appends the cells of record i to dst.
	fields(dst []string, i int) []string
	// place says where a cell is in the file, as in "line 7".
	place(i, column int) string
}

// Place says where a cell is in the file, as in "line 7".
func (g *Grid) Place(row, column int) string {
	if g.cells == nil {
		return fmt.Sprintf("row %d", row+1)
	}
	return g.cells.place(row, column)
}

// Row returns the cells of a row as they were spelled, or nil for an array.
func (g *Grid) Row(row int) []string {
	if g.cells == nil {
		return nil
	}
	return padded(g.cells.fields(nil, row), g.Columns)
}

// Margins returns the first column of the table and the one after its last. The blank columns outside them are left
// by trailing separators, or by a table that starts further in. Without a header, columns are known by their
// numbers, so those at the left of a text file stay.
func (g *Grid) Margins() (first, end int) {
	if g.Tallies == nil {
		return 0, g.Columns
	}
	top := g.Row(0)
	isBlank := func(j int) bool {
		return g.Tallies[j] == (Tally{}) && top[j] == "" && (g.Names == nil || g.Names[j] == "")
	}
	for end = g.Columns; end > 0 && isBlank(end-1); {
		end--
	}
	for first < end && isBlank(first) && (g.Names != nil || g.Sheet != "") {
		first++
	}
	return first, end
}

// Text copies some columns as they were spelled, but for numbers in a local style. For an array each is nil.
func (g *Grid) Text(ctx context.Context, columns []int) ([][]string, error) {
	text := make([][]string, len(columns))
	if g.cells == nil || len(columns) == 0 {
		return text, nil
	}
	if err := reserve(int64(g.Rows) * int64(len(columns)) * 32); err != nil {
		return nil, err
	}
	for c := range text {
		text[c] = make([]string, g.Rows)
	}
	return text, parallel.For(ctx, g.Rows, g.Grain(), func(lo, hi int) {
		var (
			cells []string
			block strings.Builder // Cells are copied, so that the file's text can be freed.
		)
		for i := lo; i < hi; i++ {
			cells = padded(g.cells.fields(cells[:0], i), g.Columns)
			for c, column := range columns {
				cell := cells[column]
				if g.Tallies[column].Texts == 0 {
					cell = respell(cell, g.Values[i*g.Columns+column])
				}
				if block.Len()+len(cell) > block.Cap() {
					block.Reset()
					block.Grow(max(len(cell), 16<<10))
				}
				block.WriteString(cell)
				text[c][i] = block.String()[block.Len()-len(cell):]
			}
		}
	})
}

// Grain is how many rows make a worthwhile piece of parallel work.
func (g *Grid) Grain() int { return max(1, (1<<16)/g.Columns) }

// padded cuts or extends cells to a width.
func padded(cells []string, width int) []string {
	for len(cells) < width {
		cells = append(cells, "")
	}
	return cells[:width]
}

// allocate makes a grid, unless it is beyond the limits or the memory.
func allocate(rows, columns int) (*Grid, error) {
	if err := checkShape(rows, columns); err != nil {
		return nil, err
	}
	if err := reserve(8 * int64(rows) * int64(columns)); err != nil {
		return nil, err
	}
	return &Grid{Rows: rows, Columns: columns, Values: huge.Make[float64](rows * columns)}, nil
}

func checkShape(rows, columns int) error {
	switch {
	case rows < 1 || columns < 1:
		return errNoRows
	case rows > MaxRows:
		return errTooManyRows
	case columns > maxColumns:
		return errTooManyColumns
	}
	return nil
}

var (
	errTooLong        = errors.New("it unpacks to more than the limit of 4 GiB; save it as a plain .npy file, which may be larger")
	errTooManyRows    = errors.New("it has more than the limit of 50,000,000 rows; split it or keep a sample")
	errTooManyColumns = errors.New("it has more than the limit of 2,000,000 columns; keep fewer, with one sample to a row")
)

func reserve(bytes int64) error {
	return memory.Check("reading it", bytes, advice.Remedy{Label: "Keep fewer rows or columns in the file"})
}

var nan = math.NaN()
