package cpu

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	side = simd.Side
	// depthStep is the number of columns that a kernel takes at once.
	depthStep = 64
	// roundoff is the relative error of rounding to float32.
	roundoff = 0x1p-24
)

// panel holds up to side rows in a frame, laid out for simd.
type panel struct {
	// Mutex guards what a search keeps for these rows. The earlier of two panels locks first.
	sync.Mutex
	first, size int
	coordinates []float32
	// used has a bit for each column in which some row is off the centre. Images
	// and counts leave many out, and a column that two panels leave out is skipped.
	used []uint64
	// blur bounds, for each row, how far rounding can move its distance to another,
	// apart from a share of that distance. This is in the frame's own units and norm.
	blur [side]float32
}

// tiling compares all queries with all rows in float32, a tile at a time.
type tiling struct {
	task
	frame               *nearest.Frame
	queryPanels, panels []panel
	// rowIn, unless nil, is the row at each place in panels.
	rowIn []int
}

func (t *task) newFrame(ctx context.Context) (*nearest.Frame, error) {
	if t.own {
		return nearest.NewFrame(ctx, t.X, nil)
	}
	return nearest.NewFrame(ctx, t.X, t.queries)
}

func newTiling(ctx context.Context, t task) (*tiling, error) {
	frame, err := t.newFrame(ctx)
	if err != nil {
		return nil, err
	}
	tl := &tiling{task: t, frame: frame}
	tl.panels, err = tl.pack(ctx, t.X, nil)
	if tl.queryPanels = tl.panels; err == nil && !t.own {
		tl.queryPanels, err = tl.pack(ctx, t.queries, nil)
	}
	return tl, err
}

func (t *tiling) rowAt(place int) int {
	if t.rowIn == nil {
		return place
	}
	return t.rowIn[place]
}

func (t *tiling) depth() int { return len(t.frame.Columns) }

func (t *tiling) words() int { return parallel.Chunks(t.depth(), depthStep) }

// pack lays out the listed rows of x, or all if the list is nil. The places that
// are left in a panel may be listed as -1.
func (t *tiling) pack(ctx context.Context, x *mat.Dense, rows []int) ([]panel, error) {
	count, rowAt := len(rows), func(place int) int { return rows[place] }
	if rows == nil {
		count, rowAt = x.RawMatrix().Rows, func(place int) int { return place }
	}
	if err := memory.Check("comparing rows", 4*int64(count)*int64(t.depth()), advice.FewerRows, advice.FewerColumns); err != nil {
		return nil, err
	}
	panels := huge.Make[panel](parallel.Chunks(count, side))
	length := t.depth() * side
	words := t.words()
	store := huge.Make[float32](len(panels) * length)
	used := make([]uint64, len(panels)*words)
	return panels, parallel.For(ctx, len(panels), 1+1<<16/length, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			p := &panels[i]
			p.first, p.coordinates, p.used = i*side, store[i*length:(i+1)*length], used[i*words:(i+1)*words]
			for p.size < min(side, count-p.first) && rowAt(p.first+p.size) >= 0 {
				p.size++
			}
			t.fill(p, func(r int) []float64 { return x.RawRowView(rowAt(p.first + r)) })
		}
	})
}

// newPanel returns one that can be filled again and again.
func (t *tiling) newPanel() *panel {
	return &panel{coordinates: make([]float32, t.depth()*side), used: make([]uint64, t.words())}
}

// fill gives a panel as many rows as its size says.
func (t *tiling) fill(p *panel, row func(r int) []float64) {
	// Each row is off by at most roundoff of its norm, and the other row's norm is at
	// most this one's plus their distance. The last term covers squares that underflow.
	root := math.Sqrt(float64(t.depth()))
	perNorm, least := 2.01*roundoff, root*0x1p-62
	if t.norm == simd.Absolutes {
		perNorm *= root
	}
	var rows [side][]float64
	var norms [side]float64
	for r := range p.size {
		rows[r] = row(r)
	}
	t.frame.PutSideBySide(p.coordinates, side, rows[:p.size], norms[:])
	for r, norm := range norms[:p.size] {
		p.blur[r] = float32(perNorm*norm + least)
	}
	p.markUsed()
}

func (p *panel) markUsed() {
	clear(p.used)
	p.used[0] = 1 // This makes sure that every tile is written.
	for j := range len(p.coordinates) / side {
		if *(*[side]float32)(p.coordinates[j*side:]) != [side]float32{} {
			p.used[j/depthStep] |= 1 << (j % depthStep)
		}
	}
}

// sum sets tile to the sums of differences between the rows of two panels.
func (t *tiling) sum(tile *simd.Tile, down, across *panel) {
	for word, used := range down.used {
		if used |= across.used[word]; used != 0 {
			at := word * depthStep * side
			t.norm.SumDifferences(tile, down.coordinates[at:], across.coordinates[at:], used, word > 0)
		}
	}
}

// drift bounds the error of a length from a tile, as a share of it, beyond its row's blur.
func (t *tiling) drift() float64 {
	return float64(min(t.depth(), depthStep)+t.depth()/depthStep+8) * roundoff
}

// length turns a sum into a length that obeys the triangle inequality; Term turns it back.
func (t *tiling) length(sum float64) float64 {
	if t.norm == simd.Squares {
		return math.Sqrt(sum)
	}
	return sum
}

// workspace is one core's tile, with marks on some of its entries.
type workspace struct {
	tile    simd.Tile
	marks   [side]uint32
	sorting simd.SortSpace
}

func newWorkspace() *workspace { return new(workspace) }

// marked yields the row and column of each mark, given the rows that have any.
func (w *workspace) marked(rows uint32, down, across *panel) iter.Seq2[int, int] {
	return func(yield func(r, c int) bool) {
		for rows &= 1<<down.size - 1; rows != 0; rows &= rows - 1 {
			r := bits.TrailingZeros32(rows)
			for columns := w.marks[r] & (1<<across.size - 1); columns != 0; columns &= columns - 1 {
				if !yield(r, bits.TrailingZeros32(columns)) {
					return
				}
			}
		}
	}
}
