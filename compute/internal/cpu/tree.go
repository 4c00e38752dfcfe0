package cpu

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// tree is a k-d tree. It never splits equal values, so repeated rows share a leaf.
type tree struct {
	task
	// The tree divides placed, which holds the points along the axes, or as they are if those are nil.
	axes   axes
	placed *mat.Dense
	root   *node
	// rows lists the points leaf by leaf.
	rows []int32
	// coordinates holds column j of rows[i] at j*stride+i.
	coordinates []float64
	stride      int
}

// node covers rows[lo:hi]. A leaf has no children, and more than simd.Side rows
// only if they are all equal; these then ascend.
type node struct {
	lo, hi int
	axis   int
	// split is the largest value on the axis that belongs to children[0].
	split    float64
	children [2]*node
	box      []interval
}

type interval struct{ low, high float64 }

func newTree(ctx context.Context, t task, along axes) (*tree, error) {
	placed, err := along.place(ctx, t.X)
	if err != nil {
		return nil, err
	}
	n, columns := placed.Dims()
	if err := memory.Check("finding neighbours", 10*int64(n)*int64(columns), advice.FewerRows, advice.FewerColumns); err != nil {
		return nil, err
	}
	tr := &tree{task: t, axes: along, placed: placed, rows: make([]int32, n), stride: n + simd.Side}
	tr.coordinates = huge.Make[float64](tr.stride * columns)
	for i := range tr.rows {
		tr.rows[i] = int32(i)
	}
	tr.root = tr.build(ctx, 0, n)
	return tr, ctx.Err()
}

func (t *tree) depth() int { return t.placed.RawMatrix().Cols }

func (t *tree) build(ctx context.Context, lo, hi int) *node {
	const worthAGoroutine = 8192
	nd := &node{lo: lo, hi: hi, box: make([]interval, t.depth())}
	if ctx.Err() != nil {
		return nd
	}
	if hi-lo <= simd.Side || !t.chooseSplit(nd) {
		t.fillLeaf(nd)
		return nd
	}
	mid := t.partition(nd)
	if hi-lo < worthAGoroutine {
		nd.children = [2]*node{t.build(ctx, lo, mid), t.build(ctx, mid, hi)}
	} else {
		var group sync.WaitGroup
		group.Go(func() { nd.children[0] = t.build(ctx, lo, mid) })
		nd.children[1] = t.build(ctx, mid, hi)
		group.Wait()
	}
	for j, other := range nd.children[1].box {
		own := nd.children[0].box[j]
		nd.box[j] = interval{min(own.low, other.low), max(own.high, other.high)}
	}
	return nd
}

// chooseSplit cuts a sample's widest column at its mean. It looks at all rows
// only if the sample's are equal, and reports false if those are too.
func (t *tree) chooseSplit(nd *node) bool {
	const sampleSize = 12
	rows := t.rows[nd.lo:nd.hi]
	for _, step := range [...]int{len(rows) / sampleSize, 1} {
		t.enclose(nd.box, rows, step)
		widest := 0.0
		for j, span := range nd.box {
			if span.high-span.low > widest {
				widest, nd.axis = span.high-span.low, j
			}
		}
		if widest == 0 {
			continue
		}
		sum, span := 0.0, nd.box[nd.axis]
		for i := 0; i < len(rows); i += step {
			sum += t.placed.At(int(rows[i]), nd.axis)
		}
		if nd.split = sum / float64(parallel.Chunks(len(rows), step)); nd.split < span.low || nd.split >= span.high {
			nd.split = span.low
		}
		return true
	}
	return false
}

// enclose sets box to the bounds of every step-th of some rows.
func (t *tree) enclose(box []interval, rows []int32, step int) {
	for j, v := range t.placed.RawRowView(int(rows[0])) {
		box[j] = interval{v, v}
	}
	for i := step; i < len(rows); i += step {
		for j, v := range t.placed.RawRowView(int(rows[i]))[:len(box)] {
			box[j] = interval{min(box[j].low, v), max(box[j].high, v)}
		}
	}
}

// partition moves the first child's rows to the front, and returns where they end.
func (t *tree) partition(nd *node) int {
	x, rows := t.placed.RawMatrix(), t.rows[nd.lo:nd.hi]
	column, split, front := x.Data[nd.axis:], nd.split, 0
	for i, row := range rows {
		// Swapping every time spares a branch that could not be predicted.
		rows[i], rows[front] = rows[front], row
		step := 0
		if column[int(row)*x.Stride] <= split {
			step = 1
		}
		front += step
	}
	return nd.lo + front
}

func (t *tree) fillLeaf(nd *node) {
	x, rows := t.placed.RawMatrix(), t.rows[nd.lo:nd.hi]
	if len(rows) > simd.Side {
		slices.Sort(rows)
	}
	t.enclose(nd.box, rows, 1)
	for j := range nd.box {
		column := t.coordinates[j*t.stride+nd.lo:]
		for i, row := range rows {
			column[i] = x.Data[int(row)*x.Stride+j]
		}
	}
}
