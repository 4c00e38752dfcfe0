package neighbors

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/compact"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// search finds shortest paths from one place at a time. It is Dijkstra's
// algorithm with buckets of equal width in place of a heap: a vertex that is
// taken too early is simply taken again.
type search struct {
	graph    *compact.Graph
	width    float32
	distance []float32
	buckets  [1024][]simd.Edge // each entry is a vertex with the length of a path to it
	beyond   []simd.Edge       // entries past the last bucket
	shorter  []simd.Edge
}

var unreached = float32(math.Inf(1))

func newSearch(g *compact.Graph) *search {
	// A short typical edge is a width at which few vertices are taken twice.
	var sample []float32
	for e := 0; e < len(g.Edges); e += len(g.Edges)/500 | 1 {
		if length := g.Edges[e].Length; length > 0 {
			sample = append(sample, length)
		}
	}
	sample = append(sample, 1)
	slices.Sort(sample)
	return &search{graph: g, width: max(sample[len(sample)/8], 1e-30), distance: huge.Make[float32](g.Len())}
}

// from fills s.distance, unless ctx is cancelled first. Paths begin with one of the given edges.
func (s *search) from(ctx context.Context, first ...simd.Edge) {
	for v := range s.distance {
		s.distance[v] = unreached
	}
	waiting := slices.Clone(first)
	for _, e := range first {
		s.distance[e.To] = min(s.distance[e.To], e.Length)
	}
	for len(waiting) > 0 {
		origin := unreached
		for _, entry := range waiting {
			origin = min(origin, entry.Length)
		}
		s.file(waiting, origin)
		for b := range s.buckets {
			for len(s.buckets[b]) > 0 && ctx.Err() == nil {
				shorter := s.relax(s.buckets[b])
				s.buckets[b] = s.buckets[b][:0]
				s.file(shorter, origin)
			}
		}
		waiting, s.beyond = s.beyond, waiting[:0]
	}
}

// copyTo writes the distances by row, in the graph's own units.
func (s *search) copyTo(dst []float32) {
	unit := 1 / s.graph.Scale
	for row, v := range s.graph.Vertex {
		dst[row] = float32(float64(s.distance[v]) * unit)
	}
}

// file puts entries in their buckets, of which the first begins at origin.
func (s *search) file(entries []simd.Edge, origin float32) {
	perLength := 1 / s.width
	for _, entry := range entries {
		if s.distance[entry.To] < entry.Length {
			continue
		}
		if b := (entry.Length - origin) * perLength; b < float32(len(s.buckets)) {
			s.buckets[int(b)] = append(s.buckets[int(b)], entry)
		} else {
			s.beyond = append(s.beyond, entry)
		}
	}
}

// relax follows the edges of each entry that is still the shortest known, and
// returns the entries that this improves.
func (s *search) relax(entries []simd.Edge) []simd.Edge {
	found := s.shorter[:0]
	for _, entry := range entries {
		if s.distance[entry.To] == entry.Length {
			edges := s.graph.From(entry.To)
			found = slices.Grow(found, len(edges))
			found = found[:len(found)+follow(found[len(found):cap(found)], s.distance, edges, entry.Length)]
		}
	}
	s.shorter = found
	return found
}

// follow has no branch that depends on a length, since none could be predicted.
// Lengths are not negative, so their bits compare as they do.
func follow(found []simd.Edge, distance []float32, edges []simd.Edge, sofar float32) (count int) {
	for _, e := range edges {
		through, known := math.Float32bits(sofar+e.Length), math.Float32bits(distance[e.To])
		found[count] = simd.Edge{To: e.To, Length: sofar + e.Length}
		count += int((through - known) >> 31)
		distance[e.To] = math.Float32frombits(known + (through-known)&uint32(int32(through-known)>>31))
	}
	return count
}
