// Package layers finds short circuits that are too many for any one to stand out
// in the graph. It looks at the data end-on, where a rolled sheet is a curve and
// the rows of its whole width fall together. Space that is empty in a projection
// is empty in the data, so an edge that crosses it leaves the sheet.
package layers

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Outline is the curve that the data forms in a view, as a tree of knots.
type Outline struct {
	*view
	seen   backend.Points // a sample of the rows, in the view
	knots  backend.Points // in the view
	shrunk backend.Points // the knots without the view's stretch
	routes [][]route      // between all knots
}

// route is a path through the tree.
type route struct {
	length      float32 // in the data's own lengths
	longestStep float32 // in the view
}

// Trace returns the outline of p, or nil if no view shows one. It reads a few
// thousand rows at most.
func Trace(ctx context.Context, p backend.Points) (*Outline, error) {
	const (
		fewestRows, mostRows = 150, 4000
		leastTrunk           = 0.6 // or the tree fills an area, and is no curve
		cleanTrunk           = 0.88
	)
	if p.Len() < fewestRows {
		return nil, nil
	}
	sample := pick.Sample(p.Len(), mostRows)
	v, err := sharpestView(ctx, p, sample)
	if v == nil || err != nil {
		return nil, err
	}
	seen, err := v.locate(ctx, sample, v.weights)
	if err != nil {
		return nil, err
	}
	// A chance gap between knots makes the tree bridge two layers. Other knots have other gaps.
	best, longest := (*Outline)(nil), float32(leastTrunk)
	for _, knots := range []int{256, 224, 192} {
		o := &Outline{view: v, seen: backend.Points{X: seen}}
		room, err := o.placeKnots(ctx, knots)
		if err != nil {
			return nil, err
		}
		if trunk := o.linkKnots(room); trunk > longest {
			best, longest = o, trunk
		}
		if best == nil || longest > cleanTrunk {
			break
		}
	}
	return best, nil
}

// Bytes is the memory that o holds.
func (o *Outline) Bytes() int64 {
	if o == nil {
		return 0
	}
	return int64(16*o.seen.Len() + 8*len(o.routes)*len(o.routes))
}

// crowd is the number of rows over which density is judged.
func (o *Outline) crowd() int { return max(3, o.seen.Len()/75) }

// room returns the radius that holds a crowd around each place in the view.
func (o *Outline) room(ctx context.Context, places *mat.Dense) ([]float64, error) {
	nb, err := cpu.Backend{}.Nearest(ctx, o.seen, places, o.crowd())
	if err != nil {
		return nil, err
	}
	room := make([]float64, nb.Len())
	for i := range room {
		room[i] = nb.Distance[(i+1)*nb.K-1]
	}
	return room, nil
}

// placeKnots moves some rows up to the ridge of the density, by mean shift (Fukunaga and Hostetler 1975).
// It returns the room around each.
func (o *Outline) placeKnots(ctx context.Context, knots int) ([]float64, error) {
	const shifts = 8
	o.knots.X = pick.Rows(o.seen.X, pick.Sample(o.seen.Len(), knots))
	for range shifts {
		nb, err := cpu.Backend{}.Nearest(ctx, o.seen, o.knots.X, o.crowd())
		if err != nil {
			return nil, err
		}
		o.knots.X = mat.NewDense(nb.Len(), 2, nil)
		for at, row := range nb.Index {
			knot, seen := o.knots.X.RawRowView(at/nb.K), o.seen.X.RawRowView(int(row))
			knot[0] += seen[0] / float64(nb.K)
			knot[1] += seen[1] / float64(nb.K)
		}
	}
	o.shrunk.X = new(mat.Dense)
	o.shrunk.X.Mul(o.knots.X, o.unstretch)
	return o.room(ctx, o.knots.X)
}

// linkKnots grows the tree that keeps to short links and dense places (Prim 1957).
// It returns the share of its length that its longest route takes.
func (o *Outline) linkKnots(room []float64) float32 {
	var trunk, total float32
	n := len(room)
	o.routes = slices.Collect(slices.Chunk(make([]route, n*n), n))
	cost, parent := slices.Repeat([]float64{math.Inf(1)}, n), make([]int, n)
	joined, waiting := []int{0}, pick.Where(n, func(k int) bool { return k > 0 })
	for last := 0; len(waiting) > 0; joined = append(joined, last) {
		next := 0
		for at, k := range waiting {
			if c := span(o.knots, last, k) + room[last] + room[k]; c < cost[k] {
				cost[k], parent[k] = c, last
			}
			if cost[k] < cost[waiting[next]] {
				next = at
			}
		}
		last = waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		length, step := float32(span(o.shrunk, last, parent[last])), float32(span(o.knots, last, parent[last]))
		for _, k := range joined {
			r := o.routes[parent[last]][k]
			r = route{r.length + length, max(r.longestStep, step)}
			o.routes[last][k], o.routes[k][last] = r, r
			trunk = max(trunk, r.length)
		}
		total += length
	}
	return trunk / total
}

// span is the distance between two points of a plane.
func span(p backend.Points, a, b int) float64 {
	u, v := offset(p, a, b)
	return math.Sqrt(u*u + v*v)
}

// offset leads from a to b.
func offset(p backend.Points, a, b int) (u, v float64) {
	xy := p.X.RawMatrix().Data
	return xy[2*b] - xy[2*a], xy[2*b+1] - xy[2*a+1]
}
