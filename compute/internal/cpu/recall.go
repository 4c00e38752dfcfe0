package cpu

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

const (
	// witnesses is the number of queries that are searched exactly, to set the reach and measure the recall.
	witnesses = 1024
	// The reach aims a little above the least recall, so that rounding cannot spoil a finished search.
	leastRecall, aimedRecall = 0.99, 0.991
	// unlisted is the share of the true neighbours that a search along axes may leave off its shortlists.
	unlisted = 0.0015
)

// tally sums the recall of each query in a sample.
type tally struct{ count, sum, squares float64 }

// raise changes one query's recall.
func (t *tally) raise(from, to float64) {
	t.sum += to - from
	t.squares += to*to - from*from
}

func (t *tally) mean() float64 { return t.sum / t.count }

// assured is the mean less a margin for the sample's error: three standard errors,
// and one query more, for a kind of row that is too rare to have been drawn.
func (t *tally) assured() float64 {
	variance := max(0, t.squares/t.count-t.mean()*t.mean())
	return t.mean() - 3*math.Sqrt(variance/t.count) - 1/t.count
}

// exactly returns the true neighbours of some queries, and how long a shortlist must be to hold nearly all of them.
// If it may give up, it returns nil where the axes rank rows too poorly for any list of a useful length.
func (s *cellSearch) exactly(ctx context.Context, queries []int, k int, mayGiveUp bool) (truth *backend.Neighbors, listed int, err error) {
	few := s.tiling
	few.queries, few.own = gather(s.queries, queries), false
	if few.queryPanels, err = few.pack(ctx, few.queries, nil); err != nil {
		return nil, 0, err
	}
	if s.X == s.whole.X {
		truth, err = s.others(ctx, &few, queries, k)
		return truth, k, err
	}
	longest := 2*k + 16
	near, err := s.others(ctx, &few, queries, max(k, min(longest+longest/2, s.Len()-1)))
	if err != nil {
		return nil, 0, err
	}

	// The k-th of these rows in all columns bounds the true k-th, and no row within it is farther along the axes.
	few.X, few.queries = s.whole.X, gather(s.whole.queries, queries)
	radius, places := make([]float64, len(queries)), make([]int, len(queries)*k)
	err = parallel.For(ctx, len(queries), 8, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index, distance := near.Row(i)
			for at, row := range index {
				distance[at] = few.between(i, int(row))
			}
			order := make([]int, near.K)
			floats.ArgsortStable(distance, order)
			radius[i] = distance[k-1]
			copy(places[i*k:], order[:k])
		}
	})
	slices.Sort(places)
	if listed = max(k, 1+places[int((1-unlisted)*float64(len(places)))]); err != nil || mayGiveUp && listed > longest {
		return nil, 0, err
	}
	hits := make([][]nearest.Hit, len(queries))
	if err := few.within(ctx, radius, hits); err != nil {
		return nil, 0, err
	}
	if truth, err = backend.NewNeighbors(ctx, len(queries), k); err != nil {
		return nil, 0, err
	}
	for i, query := range queries {
		list := nearest.NewList(truth, i)
		for _, hit := range hits[i] {
			if int(hit.Row) != query || !s.own {
				list.Offer(int(hit.Row), hit.Distance)
			}
		}
	}
	return truth, listed, nil
}

// others returns the k nearest rows of a few of the search's queries, which do not list themselves.
func (s *cellSearch) others(ctx context.Context, few *tiling, queries []int, k int) (*backend.Neighbors, error) {
	listed := k
	if s.own {
		listed++ // Each finds itself too.
	}
	nb, err := backend.NewNeighbors(ctx, len(queries), listed)
	if err != nil {
		return nil, err
	}
	if err := few.nearest(ctx, nb); err != nil {
		return nil, err
	}
	for i, query := range queries {
		index, distance := nb.Row(i)
		if self := slices.Index(index, int32(query)); s.own && self >= 0 {
			copy(index[self:], index[self+1:])
			copy(distance[self:], distance[self+1:])
		}
	}
	return nb.First(ctx, k)
}

// measureRecall compares the lists of a sample with the true ones. A row that ties with the last true neighbour is as good.
func measureRecall(nb *backend.Neighbors, sample []int, truth *backend.Neighbors) tally {
	const tie = 1 + 1e-12
	t := tally{count: float64(len(sample))}
	for witness, query := range sample {
		_, found := nb.Row(query)
		_, wanted := truth.Row(witness)
		right := nb.K
		for right > 0 && found[right-1] > tie*wanted[nb.K-1] {
			right--
		}
		t.raise(0, float64(right)/float64(nb.K))
	}
	return t
}
