package cpu

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// few is the exact search for a few of a cell search's queries, among all its panels.
type few struct {
	tiling
	whole task // It is the tiling's task in all columns.
	// selves holds the row that each query must not list. It is nil unless the queries are rows.
	selves []int
	// radius, unless nil, bounds each query's distance to its k-th neighbour, and so lets the axes rule out the rest.
	radius []float64
	k      int
	// listed is how long a shortlist must be to hold nearly all of the k nearest.
	listed int
}

func newFew(ctx context.Context, s *cellSearch, queries []int, k int) (f *few, err error) {
	f = &few{tiling: s.tiling, k: k, listed: k}
	if s.own {
		f.selves = queries
	}
	f.queries, f.own = gather(s.queries, queries), false
	if f.queryPanels, err = f.pack(ctx, f.queries, nil); err != nil || s.X == s.whole.X {
		return f, err
	}
	f.whole = newTask(s.whole.Points, gather(s.whole.queries, queries))
	return f, f.bound(ctx)
}

// longestList is the most that a search along axes lists for k neighbours.
func longestList(k int) int { return 2*k + 16 }

// bound sets radius and listed from the rows that are nearest along the axes.
func (f *few) bound(ctx context.Context) error {
	near, err := f.others(ctx, max(f.k, min(longestList(f.k)*3/2, f.Len()-1)))
	if err != nil {
		return err
	}
	f.radius = make([]float64, near.Len())
	places := make([]int, near.Len()*f.k) // The truly nearest rows have these places in the lists.
	err = parallel.For(ctx, near.Len(), 1, func(i, _ int) {
		index, distance := near.Row(i)
		for at, row := range index {
			distance[at] = f.whole.between(i, int(row))
		}
		order := make([]int, near.K)
		floats.ArgsortStable(distance, order)
		f.radius[i] = distance[f.k-1]
		copy(places[i*f.k:], order[:f.k])
	})
	slices.Sort(places)
	f.listed = max(f.k, 1+places[int((1-unlisted)*float64(len(places)))])
	return err
}

// truth returns the exact neighbours in all columns.
func (f *few) truth(ctx context.Context) (*backend.Neighbors, error) {
	if f.radius == nil {
		return f.others(ctx, f.k)
	}
	search, hits := f.tiling, make([][]nearest.Hit, f.queryCount())
	search.task = f.whole // Its panels rule rows out, and its task measures the rest.
	if err := search.within(ctx, f.radius, hits); err != nil {
		return nil, err
	}
	nb, err := backend.NewNeighbors(ctx, len(hits), f.k)
	if err != nil {
		return nil, err
	}
	for i := range hits {
		list := nearest.NewList(nb, i)
		for _, hit := range hits[i] {
			if f.selves == nil || int(hit.Row) != f.selves[i] {
				list.Offer(int(hit.Row), hit.Distance)
			}
		}
	}
	return nb, nil
}

// others returns the k rows that are nearest in the panels, apart from a query's own.
func (f *few) others(ctx context.Context, k int) (*backend.Neighbors, error) {
	nb, err := backend.NewNeighbors(ctx, f.queryCount(), k+min(1, len(f.selves)))
	if err != nil {
		return nil, err
	}
	if err := f.nearest(ctx, nb); err != nil {
		return nil, err
	}
	for i, self := range f.selves {
		index, distance := nb.Row(i)
		if at := slices.Index(index, int32(self)); at >= 0 {
			copy(index[at:], index[at+1:])
			copy(distance[at:], distance[at+1:])
		}
	}
	return nb.First(ctx, k)
}
