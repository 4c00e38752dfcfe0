package neighbors

import (
	"context"
	"math"
	"math/bits"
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
	buckets  [1024][]simd.Edge // Each entry is a vertex with the length of a path to it.
	beyond   []simd.Edge       // These entries lie past the last bucket.
	shorter  []simd.Edge
	fetched  int32 // It keeps the compiler from dropping reads that only fill the cache.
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
	const edgesPerLine = 8
	// A loop of independent reads fetches all the edges from memory at once.
	var fetched int32
	for _, entry := range entries {
		edges := s.graph.From(entry.To)
		fetched += edges[0].To + edges[min(edgesPerLine, len(edges)-1)].To + edges[len(edges)-1].To
	}
	s.fetched = fetched

	found, distance := s.shorter[:0], s.distance
	for _, entry := range entries {
		if distance[entry.To] != entry.Length {
			continue
		}
		for edges := s.graph.From(entry.To); len(edges) > 0; edges = edges[min(64, len(edges)):] {
			for better := shortcuts(distance, edges[:min(64, len(edges))], entry.Length); better != 0; better &= better - 1 {
				e := edges[bits.TrailingZeros64(better)]
				e.Length += entry.Length
				distance[e.To], found = e.Length, append(found, e)
			}
		}
	}
	s.shorter = found
	return found
}

// shortcuts has a bit for each edge that shortens the path to its end. It has no
// branch to mispredict: lengths are not negative, so their bits compare as they do.
//
//go:noinline
func shortcuts(distance []float32, edges []simd.Edge, sofar float32) (better uint64) {
	for i := len(edges) - 1; i >= 0; i-- {
		e := edges[i]
		better = 2*better + uint64((math.Float32bits(sofar+e.Length)-math.Float32bits(distance[e.To]))>>31)
	}
	return better
}
