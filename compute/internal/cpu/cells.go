package cpu

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Lloyd's iteration places the centres in so many rounds, on so many rows for each.
const lloydRounds, rowsPerCentre = 3, 24

// cells cuts space into the regions that are nearest to each of some centres. The
// distance is Euclidean whatever the metric, so that the walls between them are flat.
type cells struct {
	tiling  // Its panels hold the centres.
	centres *mat.Dense
}

func (c *cells) count() int { return c.centres.RawMatrix().Rows }

// newCells runs k-means on a sample of x's rows, in t's frame.
func (t *tiling) newCells(ctx context.Context, x *mat.Dense, count int) (*cells, error) {
	n := x.RawMatrix().Rows
	c := &cells{tiling{task: task{norm: simd.Squares}, frame: t.frame}, mat.DenseCopyOf(pick.Rows(x, pick.Sample(n, count)))}
	rows := pick.Sample(n, count*rowsPerCentre)
	random := rand.New(rand.NewPCG(1, 1))
	sample, err := c.pack(ctx, x, rows)
	if err != nil {
		return nil, err
	}
	homes := make([]home, len(rows))
	for round := 0; ; round++ {
		if c.panels, err = c.pack(ctx, c.centres, nil); err != nil || round == lloydRounds {
			return c, err
		}
		err := parallel.ForWith(ctx, len(sample), 4, newWorkspace, func(w *workspace, lo, hi int) {
			for i := lo; i < hi; i++ {
				c.locate(w, &sample[i], homes[i*side:])
			}
		})
		if err != nil {
			return nil, err
		}
		members := make([][][]float64, count)
		for i, h := range homes {
			members[h.cell] = append(members[h.cell], x.RawRowView(rows[i]))
		}
		if err := c.recentre(ctx, members); err != nil {
			return nil, err
		}
		c.balance(members, random)
	}
}

// recentre moves each centre to the mean of its members.
func (c *cells) recentre(ctx context.Context, members [][][]float64) error {
	return parallel.For(ctx, len(members), 16, func(lo, hi int) {
		for cell := lo; cell < hi; cell++ {
			for i, row := range members[cell] {
				moveTowards(c.centres.RawRowView(cell), row, 1/float64(i+1))
			}
		}
	})
}

func moveTowards(point, goal []float64, share float64) {
	floats.Scale(1-share, point)
	floats.AddScaled(point, share, goal)
}

// balance takes the centres of starved cells to split crowded ones. Otherwise the
// outliers of a heavy tail each keep a centre, and its core is one cell.
func (c *cells) balance(members [][][]float64, random *rand.Rand) {
	const nudge = 1.0 / 64
	starved := pick.Where(len(members), func(cell int) bool { return len(members[cell]) <= rowsPerCentre/4 })
	for cell, own := range members {
		for spare := len(own) / (3 * rowsPerCentre / 2); spare > 0 && len(starved) > 0; spare-- {
			c.centres.SetRow(starved[0], c.centres.RawRowView(cell))
			moveTowards(c.centres.RawRowView(starved[0]), own[random.IntN(len(own))], nudge)
			starved = starved[1:]
		}
	}
}

// arrange renumbers the cells so that near ones tend to follow each other, by filing their centres in coarser cells.
func (c *cells) arrange(ctx context.Context) error {
	const cellsPerGroup = 16
	groups, err := c.newCells(ctx, c.centres, parallel.Chunks(c.count(), cellsPerGroup))
	if err != nil {
		return err
	}
	f, err := groups.file(ctx, c.centres)
	if err != nil {
		return err
	}
	c.centres = gather(c.centres, f.sorted())
	c.panels, err = c.pack(ctx, c.centres, nil)
	return err
}

// gather copies some rows of x, in any order.
func gather(x *mat.Dense, rows []int) *mat.Dense {
	gathered := mat.NewDense(len(rows), x.RawMatrix().Cols, nil)
	for i, row := range rows {
		gathered.SetRow(i, x.RawRowView(row))
	}
	return gathered
}

// spacings returns the distance from each centre to the centres of each panel.
func (c *cells) spacings(ctx context.Context) ([][][side]float32, error) {
	spacings := slices.Collect(slices.Chunk(huge.Make[[side]float32](c.count()*len(c.panels)), len(c.panels)))
	return spacings, parallel.ForWith(ctx, len(c.panels), 1, newWorkspace, func(w *workspace, i, _ int) {
		down := &c.panels[i]
		for j := range c.panels {
			c.sum(&w.tile, down, &c.panels[j])
			for at, sum := range w.tile[:down.size*side] {
				spacings[down.first+at/side][j][at%side] = float32(math.Sqrt(float64(sum)))
			}
		}
	})
}

// home is a row's cell, and its distance from that cell's centre.
type home struct {
	cell     int32
	distance float32
}

// locate finds the home of each row of a panel.
func (c *cells) locate(w *workspace, rows *panel, homes []home) {
	var least [side]float32
	for r := range least {
		least[r] = float32(math.Inf(1))
	}
	for i := range c.panels {
		centres := &c.panels[i]
		c.sum(&w.tile, rows, centres)
		for r, column := range w.marked(simd.AtMost(&w.marks, &w.tile, &least, &noLimits), rows, centres) {
			if sum := w.tile[r*side+column]; sum < least[r] {
				least[r], homes[r].cell = sum, int32(centres.first+column)
			}
		}
	}
	for r, sum := range least[:rows.size] {
		homes[r].distance = float32(math.Sqrt(float64(sum)))
	}
}

// filing sorts rows into slots, by their cells and then from the centre outwards. Each cell takes whole panels of slots.
type filing struct {
	homes []home // Each row has one.
	rowIn []int  // It gives each slot's row, or -1 for an empty one.
	start []int  // It gives the first panel of each cell.
}

func (c *cells) file(ctx context.Context, x *mat.Dense) (*filing, error) {
	f := &filing{homes: make([]home, x.RawMatrix().Rows), start: make([]int, c.count()+1)}
	type scratch struct {
		workspace
		rows *panel
	}
	err := parallel.ForWith(ctx, len(f.homes), side, func() *scratch { return &scratch{rows: c.newPanel()} }, func(s *scratch, lo, hi int) {
		s.rows.size = hi - lo
		c.fill(s.rows, func(r int) []float64 { return x.RawRowView(lo + r) })
		c.locate(&s.workspace, s.rows, f.homes[lo:])
	})
	if err != nil {
		return nil, err
	}
	sizes := make([]int, c.count())
	for _, h := range f.homes {
		sizes[h.cell]++
	}
	for cell, size := range sizes {
		f.start[cell+1] = f.start[cell] + parallel.Chunks(size, side)
	}
	f.rowIn = huge.Repeat(-1, f.start[c.count()]*side)
	members := make([][]int, c.count())
	for cell := range members {
		members[cell] = f.rowIn[f.start[cell]*side:][:0]
	}
	for row, h := range f.homes {
		members[h.cell] = append(members[h.cell], row)
	}
	return f, parallel.For(ctx, len(members), 1, func(cell, _ int) {
		slices.SortFunc(members[cell], func(a, b int) int { return cmp.Compare(f.homes[a].distance, f.homes[b].distance) })
	})
}

// sorted lists the rows in the order of their slots.
func (f *filing) sorted() []int {
	return slices.DeleteFunc(slices.Clone(f.rowIn), func(row int) bool { return row < 0 })
}
