package cpu

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// walk takes queries through a tree, one at a time.
type walk struct {
	*tree
	// query is the row as it was given, and place is where it lies among the tree's coordinates.
	query, place []float64
	blur         float64 // Rounding may have moved place by so much.
	self         int     // This row is left out, unless it is -1.
	// limit is a sum of differences above which no row is wanted.
	limit float64
	// take receives each row that may be wanted, and reports whether it was.
	take func(row int, distance float64) bool
	// Rows within the limit wait until they number patience, and are then taken nearest first, which spares a list its insertions.
	waiting  []nearest.Hit // They hold sums for distances.
	patience int
	order    []candidate
	sorting  simd.SortSpace

	leaves, measured int
	passed           []branch
	lists            *backend.Neighbors
	sums             [simd.Side]float64
}

// branch is a node that is still to be visited, with a lower bound on its sums.
type branch struct {
	*node
	least float64
}

func (t *tree) nearest(ctx context.Context, nb *backend.Neighbors) error {
	return t.eachQuery(ctx, func(w *walk, lo, hi int) {
		// The lists are made side by side, since their places in nb are not in the cache.
		lists := w.nearest(lo, hi, 1, nb.K)
		for i := lo; i < hi; i++ {
			nb.SetRow(t.queryAt(i), lists, i-lo)
		}
	})
}

// nearest returns the lists of every step-th query from lo to hi. They last until the next call.
func (w *walk) nearest(lo, hi, step, k int) *backend.Neighbors {
	if w.lists == nil {
		w.lists = &backend.Neighbors{K: k, Index: make([]int32, queryGrain*k), Distance: make([]float64, queryGrain*k)}
	}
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
	allowance := 1.05 + 0.8/math.Sqrt(float64(k))
	for i := lo; i < hi; i += step {
		for {
			best = nearest.NewList(w.lists, (i-lo)/step)
			if w.patience = 2 * k; math.IsInf(guess, 1) {
				w.patience = 0
			}
			w.run(i, guess)
			if best.Worst() <= guess {
				break
			}
			guess = math.Inf(1)
		}
		if w.own && k > 2 {
			guess = allowance * best.Worst()
		}
	}
	return w.lists
}

func (t *tree) within(ctx context.Context, radius []float64, lists [][]nearest.Hit) error {
	return t.eachQuery(ctx, func(w *walk, lo, hi int) {
		var hits []nearest.Hit
		w.take = func(row int, distance float64) bool {
			inside := distance <= radius[w.self]
			if inside {
				hits = append(hits, nearest.Hit{Row: int32(row), Distance: distance})
			}
			return inside
		}
		for i := lo; i < hi; i++ {
			hits = hits[:0]
			w.run(i, radius[t.queryAt(i)])
			lists[w.self] = slices.Clone(hits)
		}
	})
}

// effort is what a search does for one query: the leaves that it opens, and the rows that it measures in full.
type effort struct{ leaves, measured float64 }

// tryOut measures the effort of a search for k rows.
func (t *tree) tryOut(k int) effort {
	const trials = 24
	w, step := t.newWalk(), parallel.Chunks(t.queryCount(), trials)
	w.nearest(0, t.queryCount(), step, min(k, t.Len()))
	queries := float64(parallel.Chunks(t.queryCount(), step))
	return effort{float64(w.leaves) / queries, float64(w.measured) / queries}
}

const queryGrain = 128

func (t *tree) eachQuery(ctx context.Context, body func(w *walk, lo, hi int)) error {
	stage := progress.Start(ctx, searchStage, t.queryCount())
	return parallel.ForWith(ctx, t.queryCount(), queryGrain, t.newWalk, func(w *walk, lo, hi int) {
		body(w, lo, hi)
		stage.Add(hi - lo)
	})
}

// queryAt is the query whose turn is i. The tree's own rows go leaf by leaf, so
// that each finds its neighbours in the cache.
func (t *tree) queryAt(i int) int {
	if t.own {
		return int(t.rows[i])
	}
	return i
}

func (t *tree) newWalk() *walk {
	const apart = 16 // The padding keeps two cores from writing to one cache line.
	return &walk{tree: t, place: make([]float64, t.depth(), t.depth()+apart), self: -1}
}

// run offers the rows within a radius to the query whose turn is i.
func (w *walk) run(i int, radius float64) {
	w.query = w.queries.RawRowView(w.queryAt(i))
	switch {
	case w.own:
		w.self = w.queryAt(i)
		for j := range w.place {
			w.place[j] = w.coordinates[j*w.stride+i]
		}
	case w.axes == nil:
		copy(w.place, w.query)
	default:
		for j, axis := range w.axes {
			w.place[j] = floats.Dot(axis, w.query)
		}
	}
	w.blur = w.axes.blur(w.query)
	w.narrow(radius)
	w.visit(w.root)
	w.takeWaiting()
}

// narrow sets the limit, with room for sums that were rounded in another order.
func (w *walk) narrow(radius float64) {
	sum := w.Metric.ToSum(radius)
	if w.blur > 0 {
		sum = w.norm.Term(math.Sqrt(sum) + w.blur)
	}
	w.limit = sum*(1+1e-9) + 1e-300
}

// visit goes down to the nearest leaf, and then back up through the other children.
func (w *walk) visit(nd *node) {
	base := len(w.passed)
	for nd.children[0] != nil {
		gap, side := w.place[nd.axis]-nd.split, 0
		if gap > 0 {
			side = 1
		}
		if least := w.norm.Term(gap); least <= w.limit {
			w.passed = append(w.passed, branch{nd.children[1-side], least})
		}
		nd = nd.children[side]
	}
	w.scan(nd)
	for len(w.passed) > base {
		far := w.passed[len(w.passed)-1]
		w.passed = w.passed[:len(w.passed)-1]
		if far.least <= w.limit && w.reaches(far.box) {
			w.visit(far.node)
		}
	}
}

func (w *walk) reaches(box []interval) bool {
	sum := 0.0
	for j, q := range w.place[:len(box)] {
		below, above := box[j].low-q, q-box[j].high
		sum += w.norm.Term(((below + math.Abs(below)) + (above + math.Abs(above))) / 2) // This takes whichever is positive.
	}
	return !(sum > w.limit)
}

func (w *walk) scan(leaf *node) {
	w.leaves++
	rows := w.rows[leaf.lo:leaf.hi]
	if len(rows) > simd.Side {
		// Among equal rows in ascending order, none is wanted after the first that is not. Rows may differ off the axes.
		for _, row := range rows {
			if w.measured++; int(row) != w.self && !w.take(int(row), w.Distance(w.query, int(row))) && w.axes == nil {
				break
			}
		}
		return
	}
	near := w.norm.Leaf(&w.sums, w.place, w.coordinates[leaf.lo:], w.stride, w.limit)
	for near &= 1<<len(rows) - 1; near != 0; near &= near - 1 {
		i := bits.TrailingZeros32(near)
		w.waiting = append(w.waiting, nearest.Hit{Row: rows[i], Distance: w.sums[i]})
	}
	if len(w.waiting) >= min(w.patience, 4*simd.Side) {
		w.takeWaiting()
	}
}

func (w *walk) takeWaiting() {
	order := w.order[:0]
	for at, hit := range w.waiting {
		order = append(order, newCandidate(at, float32(hit.Distance)))
	}
	if w.lists != nil {
		simd.Sort(order, &w.sorting)
	}
	summed := w.axes == nil && len(w.query) < simd.ShortRow
	for _, c := range order {
		switch row, sum := int(w.waiting[c.row()].Row), w.waiting[c.row()].Distance; {
		case sum > w.limit || row == w.self:
		case summed:
			w.take(row, w.Metric.FromSum(sum))
		default:
			w.measured++
			w.take(row, w.Distance(w.query, row))
		}
	}
	w.waiting, w.order, w.patience = w.waiting[:0], order, 0
}
