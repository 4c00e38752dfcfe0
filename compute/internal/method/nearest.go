package method

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
)

// These keys among the Stages name an exact search and an approximate one by their k, and the exhaustive problem.
type (
	searchKey     int
	estimateKey   int
	exhaustiveKey struct{}
)

// longRow is the number of columns beyond which reading a row costs more than finding it.
const longRow = 100

// Neighbors returns the k nearest rows of every row, for k below Len. They are
// approximate on large data where that is quicker, unless the problem is exhaustive.
func (p *Problem) Neighbors(ctx context.Context, b backend.Backend, k int) (*backend.Neighbors, error) {
	nb, err := p.estimatedNeighbors(ctx, b, k)
	if nb == nil && err == nil {
		nb, err = p.exactNeighbors(ctx, b, k)
	}
	if err != nil {
		return nil, err
	}
	return nb.First(ctx, k)
}

// Nearest is Neighbors for points from outside, and for k up to Len.
func (p *Problem) Nearest(ctx context.Context, b backend.Backend, queries *mat.Dense, k int) (*backend.Neighbors, error) {
	if a, ok := p.approximator(b); ok {
		if nb, err := a.Approximate(ctx, p.Points, queries, k); nb != nil || err != nil {
			noteRecall(ctx, nb)
			return nb, err
		}
	}
	return b.Nearest(ctx, p.Points, queries, k)
}

func (p *Problem) approximator(b backend.Backend) (backend.Approximator, bool) {
	a, ok := b.(backend.Approximator)
	return a, ok && p.Len() > ExactLimit && !p.exhaustive
}

// searchedK widens a search so that it serves the next k too. That costs little, unless rows are so long that ranking them dominates.
func (p *Problem) searchedK(k int) int {
	if k <= UsualK && p.Columns() > longRow {
		return UsualK
	}
	return max(k, widestK)
}

func listBytes(nb *backend.Neighbors) int64 {
	if nb == nil {
		return 0
	}
	return 12 * int64(len(nb.Index))
}

// estimatedNeighbors returns approximate lists of at least k, or nil if exact ones are to be used. Their
// length follows from k alone, for a wider search finds other rows, and no result may depend on what ran before.
func (p *Problem) estimatedNeighbors(ctx context.Context, b backend.Backend, k int) (*backend.Neighbors, error) {
	a, ok := p.approximator(b)
	if !ok {
		return nil, nil
	}
	k = p.searchedK(k)
	nb, err := cache.Get(ctx, p.Stages, estimateKey(k), listBytes, func(ctx context.Context) (*backend.Neighbors, error) {
		return a.Approximate(ctx, p.Points, nil, k)
	})
	noteRecall(ctx, nb)
	return nb, err
}

// exactNeighbors returns lists of at least k. Any earlier search for as many or more serves it.
func (p *Problem) exactNeighbors(ctx context.Context, b backend.Backend, k int) (*backend.Neighbors, error) {
	search := max(k, JudgedK)
	if p.Len() <= ExactLimit {
		search = p.searchedK(k)
	}
	search = min(search, p.Len()-1)
	if widest := int(p.widestSearch.Load()); widest > search && p.Stages.Find(searchKey(widest)) != nil {
		search = widest
	}
	nb, err := cache.Get(ctx, p.Stages, searchKey(search), listBytes, func(ctx context.Context) (*backend.Neighbors, error) {
		return b.Nearest(ctx, p.Tabulated(), nil, search)
	})
	if widest := p.widestSearch.Load(); err == nil && widest < int64(search) {
		p.widestSearch.CompareAndSwap(widest, int64(search))
	}
	return nb, err
}

// exactly returns the same problem with exact neighbours only, and with its own stages if those could differ.
func (p *Problem) exactly(ctx context.Context) (*Problem, error) {
	if p.Len() <= ExactLimit || p.exhaustive {
		return p, nil
	}
	return cache.Get(ctx, p.Stages, exhaustiveKey{}, func(*Problem) int64 { return 0 }, func(ctx context.Context) (*Problem, error) {
		twin := &Problem{Points: p.Points, Mass: p.Mass, Affinities: p.Affinities, exhaustive: true}
		if p.Stages != nil {
			twin.Stages = p.Stages.Scope(ctx)
		}
		return twin, nil
	})
}

// recallKey finds, in a context, the least recall of the searches so far. It is 0 while all are exact.
type recallKey struct{}

func noteRecall(ctx context.Context, nb *backend.Neighbors) {
	if least, ok := ctx.Value(recallKey{}).(*float64); ok && nb != nil && (*least == 0 || nb.Recall < *least) {
		*least = nb.Recall
	}
}

// measuringRecall runs solve on the problem, or on its exact twin, and declares any approximate neighbours that went into the solution.
func (p *Problem) measuringRecall(ctx context.Context, exact bool, b backend.Backend, solve func(context.Context, *Problem) (*Solution, error)) (s *Solution, err error) {
	if exact {
		if p, err = p.exactly(ctx); err != nil {
			return nil, err
		}
	}
	recall := 0.0
	ctx = context.WithValue(ctx, recallKey{}, &recall)
	if s, err = solve(ctx, p); err != nil {
		return nil, err
	}
	if s.Graph != nil && s.Params.K > 0 { // A graph that was kept from an earlier solve has asked for no neighbours.
		if _, err := p.estimatedNeighbors(ctx, b, s.Params.K); err != nil {
			return nil, err
		}
	}
	if s.Recall = recall; recall > 0 {
		if s.Approximation != "" {
			s.Approximation += ", and "
		}
		s.Approximation += fmt.Sprintf("neighbours found at a measured recall of %.1f%%", math.Floor(1000*recall)/10)
	}
	return s, nil
}
