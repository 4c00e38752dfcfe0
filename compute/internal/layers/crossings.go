package layers

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Crossings returns the edges of g, a graph of the traced rows, that jump between layers.
func (o *Outline) Crossings(ctx context.Context, g *sparse.CSR) ([][2]int, error) {
	const grain = 4096
	raw := g.RawMatrix()
	seen, err := o.locate(ctx, pick.Sample(raw.I, raw.I), o.weights)
	if err != nil {
		return nil, err
	}
	home, err := cpu.Backend{}.Nearest(ctx, o.knots, seen, 1)
	if err != nil {
		return nil, err
	}
	parts := make([][][2]int, parallel.Chunks(raw.I, grain))
	err = parallel.For(ctx, raw.I, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, j := range raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]] {
				if i < j && o.apart(int(home.Index[i]), int(home.Index[j])) {
					parts[lo/grain] = append(parts[lo/grain], [2]int{i, j})
				}
			}
		}
	})
	edges := slices.Concat(parts...)
	if err != nil || len(edges) == 0 {
		return nil, err
	}

	const witnesses = 128
	var pairs [][2]int
	for _, e := range pick.Values(edges, pick.Sample(len(edges), witnesses)) {
		pairs = append(pairs, [2]int{int(home.Index[e[0]]), int(home.Index[e[1]])})
	}
	if layered, err := o.layered(ctx, pairs); !layered {
		return nil, err
	}
	return edges, nil
}

// apart says whether the outline takes a long way between two knots.
func (o *Outline) apart(a, b int) bool {
	const (
		detour = 2   // times the straight way; half a circle takes π/2
		zigzag = 1.5 // allowed besides, in the view's lengths
	)
	return float64(o.routes[a][b].length) > span(o.shrunk, a, b)*(detour+zigzag/span(o.knots, a, b))
}

// layered says whether pairs of knots that are apart lie on layers. A tree has
// such pairs in any data, so the closest of them must pass three tests.
func (o *Outline) layered(ctx context.Context, pairs [][2]int) (bool, error) {
	const (
		mostAlong = 0.55 // or they face each other across the gap that the tree leaves in a ring
		leastLeap = 1.15 // or the tree jumps as far itself, between separate sheets or on a lattice
	)
	// Or they are parts of a solid. Chance makes the room between them about this much larger, in logarithms.
	crowd := float64(o.crowd())
	leastValley := (0.85 + 5/crowd) / math.Sqrt(crowd)

	slices.SortStableFunc(pairs, func(p, q [2]int) int { return cmp.Compare(span(o.knots, p[0], p[1]), span(o.knots, q[0], q[1])) })
	pairs = pairs[:(len(pairs)+1)/2]

	places := mat.NewDense(3*len(pairs), 2, nil)
	for at, pair := range pairs {
		a, b := o.knots.X.RawRowView(pair[0]), o.knots.X.RawRowView(pair[1])
		copy(places.RawMatrix().Data[6*at:], []float64{a[0], a[1], b[0], b[1], (a[0] + b[0]) / 2, (a[1] + b[1]) / 2})
	}
	room, err := o.room(ctx, places)
	if err != nil {
		return false, err
	}
	var along, leap, valley []float64
	for at, pair := range pairs {
		a, b := pair[0], pair[1]
		along = append(along, (o.along(a, b)+o.along(b, a))/2)
		leap = append(leap, span(o.knots, a, b)/float64(o.routes[a][b].longestStep))
		valley = append(valley, math.Log(room[3*at+2]/max(room[3*at], room[3*at+1])))
	}
	along = along[:(len(along)+3)/4] // longer chords run aslant
	return median(along) < mostAlong && median(leap) > leastLeap && median(valley) > leastValley, nil
}

// along is the share of the outline's spread around knot a that points at knot b:
// 1 if the curve heads there, and 0 if b lies to its side.
func (o *Outline) along(a, b int) float64 {
	reach := max(float32(span(o.shrunk, a, b)), o.routes[a][b].length/8)
	u, v := offset(o.knots, a, b)
	var towards, all float64
	for k, r := range o.routes[a] {
		if r.length <= reach {
			x, y := offset(o.knots, a, k)
			towards, all = towards+(x*u+y*v)*(x*u+y*v), all+(x*x+y*y)*(u*u+v*v)
		}
	}
	if all == 0 {
		return 1
	}
	return towards / all
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
