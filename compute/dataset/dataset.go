// Package dataset generates, reads and writes the data that Unroll embeds.
//
// Generate makes one of the data sets in the Catalog. Read opens a user's file,
// by way of a Table whose columns each have a role.
package dataset

import (
	"image"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Dataset is a matrix of samples with all that is known about its rows.
type Dataset struct {
	Name     string
	X        *mat.Dense  // Each row is a sample, with NaN where a value is missing.
	Sparse   *sparse.CSR // It is set instead of X if the file is sparse, unless its rows are images or have up to three columns.
	Raw      *mat.Dense  // It is X before it was standardised, and nil if it was not.
	Features []string    // They name X's columns.
	Labels   []Column    // These are the columns that are not features, in input order.

	Class      []int // Each is an index into ClassNames, or -1 if unknown. It is nil if there are no classes.
	ClassNames []string
	Target     []float64  // Q_reg predicts it. It may be nil.
	Truth      *mat.Dense // It holds the true coordinates, and is nil if they are unknown.
	Sheet      *mat.Dense // It is the perfectly unrolled sheet, whose scores are the floor. It may be nil.

	Embeddings []Embedding // These came with the file.
	Periods    []float64   // Each feature that the file calls an angle has its period, and the others 0. It is nil if there are none.
	Counts     bool        // The Original features are raw counts from a single-cell format.

	Dims, K       int         // They suggest the output dimensions and the neighbours, unless they are 0.
	Image         image.Point // If it is set, each row is an image of that size: of greys, or of red, green and blue for each pixel.
	ImageByColumn bool        // The image runs down its columns, one colour after another, as MATLAB flattens it.
	Distances     bool        // X is a square matrix of distances, or of similarities.
	Affinities    bool        // X holds similarities.
	Standardized  bool        // X's columns were scaled to unit variance, or Sparse's are still to be.
	Notes         []Note      // They tell the user what reading decided.

	origin origin
}

// Embedding is coordinates that another tool stored with the data, a row for each sample.
type Embedding struct {
	Name   string
	Coords *mat.Dense
}

// Note tells in its Text of a choice that reading made. Its Remedy, unless nil, is how to choose otherwise.
type Note = advice.Note

// Column is a named value for each row. Numbers is set if the values are
// numeric, with NaN for a missing one. Text is set if they came from text, and
// keeps their spelling. At least one of the two is set.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
}

// Cell is the value in a row as text, empty if it is missing.
func (c Column) Cell(row int) string {
	if c.Text != nil {
		return c.Text[row]
	}
	return string(grid.AppendNumber(nil, c.Numbers[row]))
}

func (c Column) len() int { return max(len(c.Text), len(c.Numbers)) }

// Len is the number of rows.
func (d *Dataset) Len() int {
	rows, _ := d.Matrix().Dims()
	return rows
}

// Stored returns the coordinates among the Embeddings that have a name, or nil.
func (d *Dataset) Stored(name string) *mat.Dense {
	for _, e := range d.Embeddings {
		if e.Name == name {
			return e.Coords
		}
	}
	return nil
}

// Subset keeps the given rows, which ascend. There must be at least one.
func (d *Dataset) Subset(rows []int) *Dataset {
	s := *d
	s.X, s.Truth, s.Sheet = someRows(d.X, rows), someRows(d.Truth, rows), someRows(d.Sheet, rows)
	s.Raw, s.Sparse = someRows(d.Raw, rows), someSparseRows(d.Sparse, rows)
	s.Embeddings = nil
	for _, e := range d.Embeddings {
		s.Embeddings = append(s.Embeddings, Embedding{e.Name, someRows(e.Coords, rows)})
	}
	s.Class, s.Target = some(d.Class, rows), some(d.Target, rows)
	s.Labels = make([]Column, len(d.Labels))
	for i, c := range d.Labels {
		s.Labels[i] = Column{c.Name, some(c.Numbers, rows), some(c.Text, rows)}
	}
	if d.Distances {
		if s.Features = some(d.Features, rows); d.Sparse == nil {
			s.X = someColumns(s.X, rows)
		} else {
			transposed := s.Sparse.T().(*sparse.CSC).ToCSR()
			s.Sparse = someSparseRows(transposed, rows).T().(*sparse.CSC).ToCSR()
		}
		s.origin.columns = some(d.origin.columns, rows)
	}
	return &s
}

// some is pick.Values, but keeps nil.
func some[T any](values []T, indices []int) []T {
	if values == nil {
		return nil
	}
	return pick.Values(values, indices)
}

func someRows(m *mat.Dense, rows []int) *mat.Dense {
	if m == nil {
		return nil
	}
	return pick.Rows(m, rows)
}

func someColumns(m *mat.Dense, columns []int) *mat.Dense {
	picked := mat.NewDense(m.RawMatrix().Rows, len(columns), nil)
	for i := range m.RawMatrix().Rows {
		from, to := m.RawRowView(i), picked.RawRowView(i)
		for j, column := range columns {
			to[j] = from[column]
		}
	}
	return picked
}

// numbered gives prefix1 … prefixN.
func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i+1)
	}
	return names
}
