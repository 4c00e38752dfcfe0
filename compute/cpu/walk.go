package cpu

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/unroll-app/unroll/compute/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// walk takes queries through a tree, one at a time.
type walk struct {
	*tree
	query []float64
	self  int // the row to leave out, or -1
	// limit is a sum of differences above which no row is wanted.
	limit float64
	// take receives each row that may be wanted, and reports whether it was.
	take   func(row int, distance float64) bool
	leaves int
	sums   [simd.Side]float64
}

func (t *tree) nearest(ctx context.Context, nb *backend.Neighbors) error {
	return t.eachQuery(ctx, func(w *walk, queries []int32) { w.nearest(queries, nb, func(i int) int { return i }) })
}

func (w *walk) nearest(queries []int32, nb *backend.Neighbors, slot func(query int) int) {
	var best nearest.List
	guess := math.Inf(1)
	w.take = func(row int, distance float64) bool {
		joined := best.Offer(row, distance)
		if worst := best.Worst(); worst < guess {
			w.narrow(worst)
		}
		return joined
	}
	// A query is like the one before it, and a good guess at its radius spares most insertions.
	allowance := 1.05 + 0.8/math.Sqrt(float64(nb.K))
	for _, i := range queries {
		for {
			best = nearest.NewList(nb, slot(int(i)))
			w.run(int(i), guess)
			if best.Worst() <= guess {
				break
			}
			guess = math.Inf(1)
		}
		if w.own && nb.K > 2 {
			guess = allowance * best.Worst()
		}
	}
}

func (t *tree) within(ctx context.Context, radius []float64, lists [][]nearest.Hit) error {
	return t.eachQuery(ctx, func(w *walk, queries []int32) {
		var hits []nearest.Hit
		w.take = func(row int, distance float64) bool {
			inside := distance <= radius[w.self]
			if inside {
				hits = append(hits, nearest.Hit{Row: int32(row), Distance: distance})
			}
			return inside
		}
		for _, i := range queries {
			hits = hits[:0]
			w.run(int(i), radius[i])
			lists[i] = slices.Clone(hits)
		}
	})
}

// leavesPerQuery measures how many leaves a search for k rows opens.
func (t *tree) leavesPerQuery(k int) float64 {
	sample := make([]int32, min(t.queryCount(), 24))
	for i := range sample {
		sample[i] = int32(i * t.queryCount() / len(sample))
	}
	w := walk{tree: t}
	w.nearest(sample, backend.NewNeighbors(1, k), func(int) int { return 0 })
	return float64(w.leaves) / float64(len(sample))
}

// eachQuery hands out the tree's own rows leaf by leaf, so that each finds its neighbours in the cache.
func (t *tree) eachQuery(ctx context.Context, body func(w *walk, queries []int32)) error {
	order := t.rows
	if !t.own {
		order = make([]int32, t.queryCount())
		for i := range order {
			order[i] = int32(i)
		}
	}
	stage := progress.Start(ctx, searchStage, len(order))
	return parallel.ForWith(ctx, len(order), 128, func() *walk { return &walk{tree: t} }, func(w *walk, lo, hi int) {
		body(w, order[lo:hi])
		stage.Add(hi - lo)
	})
}

func (w *walk) run(query int, radius float64) {
	w.query, w.self = w.queries.RawRowView(query), -1
	if w.own {
		w.self = query
	}
	w.narrow(radius)
	w.visit(w.root)
}

// narrow sets the limit, with room for sums that were rounded in another order.
func (w *walk) narrow(radius float64) { w.limit = w.Metric.ToSum(radius)*(1+1e-9) + 1e-300 }

func (w *walk) visit(nd *node) {
	if nd.children[0] == nil {
		w.scan(nd)
		return
	}
	gap, side := w.query[nd.axis]-nd.split, 0
	if gap > 0 {
		side = 1
	}
	w.visit(nd.children[side])
	if far := nd.children[1-side]; w.norm.Term(gap) <= w.limit && w.reaches(far.box) {
		w.visit(far)
	}
}

func (w *walk) reaches(box []interval) bool {
	sum := 0.0
	for j, q := range w.query[:len(box)] {
		below, above := box[j].low-q, q-box[j].high
		sum += w.norm.Term(((below + math.Abs(below)) + (above + math.Abs(above))) / 2) // whichever is positive
	}
	return !(sum > w.limit)
}

func (w *walk) scan(leaf *node) {
	w.leaves++
	rows := w.rows[leaf.lo:leaf.hi]
	if len(rows) > simd.Side {
		// Among equal rows in ascending order, none is wanted after the first that is not.
		distance := w.Distance(w.query, int(rows[0]))
		for _, row := range rows {
			if int(row) != w.self && !w.take(int(row), distance) {
				break
			}
		}
		return
	}
	near := w.norm.Leaf(&w.sums, w.query, w.coordinates[leaf.lo:], w.stride, w.limit)
	for near &= 1<<len(rows) - 1; near != 0; near &= near - 1 {
		i := bits.TrailingZeros32(near)
		switch row := int(rows[i]); {
		case w.sums[i] > w.limit || row == w.self:
		case len(w.query) < simd.ShortRow:
			w.take(row, w.Metric.FromSum(w.sums[i]))
		default:
			w.take(row, w.Distance(w.query, row))
		}
	}
}
