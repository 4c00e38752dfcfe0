package ordering

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

const (
	// Graphs smaller or shallower than this gain nothing from dissection.
	leastVertices, leastDepth = 16000, 12
	// leafVertices is the size at which a part is left to minimum degree.
	leafVertices = 5000
	// A part is split only by a separator that is at most this share of it.
	separatorShare = 0.15
)

// Groups returns the vertices in the order of elimination, in groups whose
// columns of the factor have the same pattern, or nearly.
//
// A wide-spread graph is split again and again by small separators, which come
// last (George 1973). That gives less fill than minimum degree alone, and leaves
// parts that fit the cache and can be ordered at the same time.
func (g *Graph) Groups(ctx context.Context) ([][]int32, error) {
	if g.Len() < leastVertices || g.Depth < leastDepth {
		return minimumDegree(ctx, adjacency{g.start, slices.Clone(g.edges)}, g.Len())
	}
	chart, err := newChart(ctx, g.adjacency)
	if err != nil {
		return nil, err
	}
	d := &dissection{adjacency: g.adjacency, chart: chart, place: make([]int32, g.Len())}
	all := make([]int32, g.Len())
	for v := range all {
		all[v] = int32(v)
	}
	var leaves, separators [][]int32
	for parts := [][]int32{all}; len(parts) > 0; {
		splits := make([]*split, len(parts))
		if err := parallel.For(ctx, len(parts), 1, func(i, _ int) { splits[i] = d.split(ctx, parts[i]) }); err != nil {
			return nil, err
		}
		var next [][]int32
		for i, s := range splits {
			if s == nil {
				leaves = append(leaves, parts[i])
				continue
			}
			next = append(next, s.left, s.right)
			if len(s.separator) > 0 {
				separators = append(separators, s.separator)
			}
		}
		parts = next
	}

	groups := make([][][]int32, len(leaves))
	newSpace := func() *leafSpace { return &leafSpace{local: slices.Repeat([]int32{none}, g.Len())} }
	err = parallel.ForWith(ctx, len(leaves), 1, newSpace, func(space *leafSpace, i, _ int) {
		// The only error is a cancel, which the loop reports too.
		groups[i], _ = space.order(ctx, g.adjacency, leaves[i])
	})
	slices.Reverse(separators)
	return slices.Concat(append(groups, separators)...), err
}

// These are the places of a vertex that is not in the band of a split. One that is has its number there.
const (
	left = -1 - iota
	right
	separated
)

// dissection is shared by the parts, which touch only their own vertices and finished separators.
type dissection struct {
	adjacency
	chart *chart
	place []int32
}

type split struct{ left, right, separator []int32 }

// split divides a part at the narrowest place in a band across its middle. It
// returns nil if the part is small or has no narrow place.
func (d *dissection) split(ctx context.Context, part []int32) *split {
	if len(part) <= leafVertices {
		return nil
	}
	axis, low, high := d.chart.band(part)
	var band []int32
	for _, v := range part {
		switch position := axis.at(v); {
		case position < low:
			d.place[v] = left
		case position > high:
			d.place[v] = right
		default:
			d.place[v], band = int32(len(band)), append(band, v)
		}
	}
	if len(band) > len(part)*2/3 {
		return nil
	}
	for i, side := range newNetwork(d.adjacency, band, d.place).cut(ctx) {
		d.place[band[i]] = side
	}
	var count [3]int
	for _, v := range part {
		count[left-d.place[v]]++
	}
	if float64(count[2]) > separatorShare*float64(len(part)) || min(count[0], count[1]) < len(part)/8 {
		return nil
	}
	sides := [3][]int32{part[:0], make([]int32, 0, count[1]), make([]int32, 0, count[2])}
	for _, v := range part {
		sides[left-d.place[v]] = append(sides[left-d.place[v]], v)
	}
	return &split{sides[0], sides[1], sides[2]}
}

// leafSpace is one goroutine's space for ordering parts.
type leafSpace struct {
	local []int32 // It gives a vertex's number in the current part, or none.
	edges []int32
}

// order orders a part by minimum degree, with the separators around it counting towards degrees.
func (s *leafSpace) order(ctx context.Context, g adjacency, part []int32) ([][]int32, error) {
	vertices := slices.Clone(part)
	for i, v := range part {
		s.local[v] = int32(i)
	}
	start, edges := make([]int, 1, 2*len(part)), s.edges[:0]
	for _, v := range part {
		for _, u := range g.Neighbors(v) {
			if s.local[u] == none {
				s.local[u], vertices = int32(len(vertices)), append(vertices, u)
			}
			edges = append(edges, s.local[u])
		}
		start = append(start, len(edges))
	}
	for _, v := range vertices[len(part):] {
		for _, u := range g.Neighbors(v) {
			if uint32(s.local[u]) < uint32(len(part)) {
				edges = append(edges, s.local[u])
			}
		}
		start = append(start, len(edges))
	}
	for _, v := range vertices {
		s.local[v] = none
	}
	// The spare room takes the elements.
	s.edges = slices.Grow(edges, len(edges))
	groups, err := minimumDegree(ctx, adjacency{start, s.edges}, len(part))
	for _, group := range groups {
		for i, v := range group {
			group[i] = vertices[v]
		}
	}
	return groups, err
}
