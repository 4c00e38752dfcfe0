package method

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// Layout is a solution's pieces side by side.
type Layout struct {
	Coords *mat.Dense
	// Values are the largest piece's eigenvalues, one for each coordinate, or nil if the method has none.
	Values []float64

	solution *Solution
	frames   []frame
}

// frame maps a part's columns into the layout.
type frame struct {
	columns       []int
	scale, offset []float64
	low, high     []float64 // They bound the part after scale and before offset.
}

// Layout arranges the pieces so that none overlaps another, with each coordinate
// multiplied by its eigenvalue to the power t. The entry of largest size in each
// coordinate of a piece is positive.
func (s *Solution) Layout(ctx context.Context, t float64) (*Layout, error) {
	return s.layout(ctx, t, plainGap)
}

func (s *Solution) layout(ctx context.Context, t float64, gap gapRule) (*Layout, error) {
	n, dims := len(s.Piece), s.Params.Dims
	l := &Layout{Coords: mat.NewDense(n, dims, huge.Make[float64](n*dims)), solution: s}
	for _, part := range s.parts {
		f, err := part.frame(ctx, s.Params, t)
		if err != nil {
			return nil, err
		}
		l.frames = append(l.frames, f)
	}
	if len(s.parts) > 1 {
		l.arrange(gap)
	}
	for i, part := range s.parts {
		if err := l.frames[i].put(ctx, l.Coords, part.rows, part.Coords); err != nil {
			return nil, err
		}
	}
	if values := s.parts[0].Values; values != nil {
		l.Values = make([]float64, dims)
		copy(l.Values, pick.Values(values, l.frames[0].columns))
	}
	return l, nil
}

// MainPiece returns the coordinates of the largest piece, and its rows of the problem.
func (l *Layout) MainPiece() (*mat.Dense, []int) {
	piece := l.solution.Piece
	rows := pick.Where(len(piece), func(row int) bool { return piece[row] == 0 })
	return pick.Rows(l.Coords, rows), rows
}

func (p *part) frame(ctx context.Context, params Params, t float64) (f frame, err error) {
	dims, fitted := params.Dims, p.Coords.RawMatrix().Cols
	f.columns = pick.All(min(dims, fitted))
	if params.Independent && fitted > dims && !p.sketch {
		if f.columns, err = quality.IndependentColumns(ctx, p.Coords, dims); err != nil {
			return f, err
		}
	}
	f.scale, f.offset = make([]float64, dims), make([]float64, dims)
	f.low, f.high = make([]float64, dims), make([]float64, dims)
	for j, source := range f.columns {
		if err := ctx.Err(); err != nil {
			return f, err
		}
		low, high := columnRange(p.Coords, source)
		f.scale[j] = 1
		if t != 0 && !p.sketch {
			f.scale[j] = math.Pow(p.Values[source], t)
		}
		if -low > high && p.Values != nil { // Only an eigenvector's sign is arbitrary.
			f.scale[j], low, high = -f.scale[j], high, low
		}
		f.low[j], f.high[j] = low*f.scale[j], high*f.scale[j]
	}
	return f, nil
}

func columnRange(x *mat.Dense, j int) (low, high float64) {
	raw := x.RawMatrix()
	low, high = raw.Data[j], raw.Data[j]
	for i := range raw.Rows {
		if v := raw.Data[i*raw.Stride+j]; v < low {
			low = v
		} else if v > high {
			high = v
		}
	}
	return low, high
}

func (f *frame) put(ctx context.Context, dst *mat.Dense, rows []int, src *mat.Dense) error {
	return parallel.For(ctx, len(rows), 16*rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, to := src.RawRowView(i), dst.RawRowView(rows[i])
			for j, source := range f.columns {
				to[j] = from[source] * f.scale[j]
			}
			for j, offset := range f.offset {
				to[j] += offset
			}
		}
	})
}

// extent is the part's longest side.
func (f *frame) extent() float64 { return floats.Distance(f.low, f.high, math.Inf(1)) }

func (f *frame) resize(factor float64) {
	for _, v := range [][]float64{f.scale, f.low, f.high} {
		floats.Scale(factor, v)
	}
}

// minorShare is the size, beside the main part, below which a part may not dwarf that one.
const minorShare = 0.25

// gapRule gives the space around a part from its extent, its size as a share of the main part's, and that part's extent.
type gapRule func(extent, share, main float64) float64

// plainGap leaves as much space between parts as they are wide, so that neither the eye
// nor a clustering takes two for one. A minor part, which may be a lone row, gets less.
func plainGap(extent, share, main float64) float64 {
	if share < minorShare {
		return max(extent, main*minorShare/4)
	}
	return max(extent, share*main)
}

// arrange sizes the parts and packs their bounding boxes on shelves, largest
// first, in the first two coordinates.
func (l *Layout) arrange(gap gapRule) {
	parts, main := l.solution.parts, l.frames[0].extent()
	if main == 0 {
		main = 1
	}
	gaps, area := make([]float64, len(parts)), 0.0
	for i, part := range parts {
		f := &l.frames[i]
		share := math.Sqrt(float64(len(part.rows)) / float64(len(parts[0].rows)))
		if own := f.extent(); own > 0 && (!l.solution.Recipe.Isometric || share < minorShare && own > share*main) {
			f.resize(share * main / own)
		}
		gaps[i] = gap(f.extent(), share, main)
		area += (f.side(0) + gaps[i]) * (f.side(1) + gaps[i])
	}

	shelf := max(1.5*math.Sqrt(area), l.frames[0].side(0)+gaps[0])
	if l.solution.Params.Dims == 1 {
		shelf = math.Inf(1)
	}
	var x, y, height float64
	for i := range l.frames {
		f := &l.frames[i]
		if x > 0 && x+f.side(0) > shelf {
			x, y, height = 0, y-height, 0
		}
		f.offset[0] = x + gaps[i]/2 - f.low[0]
		if len(f.offset) > 1 {
			f.offset[1] = y - gaps[i]/2 - f.high[1]
		}
		x, height = x+f.side(0)+gaps[i], max(height, f.side(1)+gaps[i])
	}
}

func (f *frame) side(j int) float64 {
	if j >= len(f.low) {
		return 0
	}
	return f.high[j] - f.low[j]
}

// Place puts each new point in the piece of its nearest row. A point that
// equals that row gets its coordinates.
func (l *Layout) Place(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
	s := l.solution
	nearest, err := s.Problem.Nearest(ctx, b, queries, 1)
	if err != nil {
		return nil, err
	}
	placed := mat.NewDense(nearest.Len(), s.Params.Dims, nil)
	owner, newcomers := s.owners(), make([][]int, len(s.parts))
	for q, row := range nearest.Index {
		if nearest.Distance[q] == 0 {
			placed.SetRow(q, l.Coords.RawRowView(int(row)))
		} else {
			newcomers[owner[row]] = append(newcomers[owner[row]], q)
		}
	}
	for i, part := range s.parts {
		if len(newcomers[i]) == 0 {
			continue
		}
		coords, err := part.Place(ctx, b, pick.Rows(queries, newcomers[i]))
		if err != nil {
			return nil, err
		}
		if err := l.frames[i].put(ctx, placed, newcomers[i], coords); err != nil {
			return nil, err
		}
	}
	return placed, nil
}
