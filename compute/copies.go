package compute

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// mergedKey stands for the data without its near copies, among the stages.
type mergedKey struct{ exact bool }

// withoutNearCopies returns the data in which rows that all but repeat each other count as
// copies: d itself if it has none. A method that counts no neighbours treats them so anyway.
func (d *Data) withoutNearCopies(ctx context.Context, o Options, recipe method.Recipe, b backend.Backend) (*Data, error) {
	k := recipe.Listed(method.Params(o), d.problem.Len())
	if k == 0 || o.Version1 || d.problem.Affinities != nil {
		return d, nil
	}
	size := func(m *Data) int64 {
		if m == d {
			return 0
		}
		return m.bytes(d.input.X)
	}
	return cache.Get(ctx, d.problem.Stages, mergedKey{o.Exact}, size, func(ctx context.Context) (*Data, error) {
		original, err := d.problem.NearCopies(ctx, b, k, o.Exact)
		if original == nil {
			return d, err
		}
		kept := pick.Where(len(original), func(row int) bool { return original[row] == row })
		m := d.sibling()
		m.problem = &method.Problem{Points: d.problem.Only(kept), Mass: make([]float64, len(kept)), Stages: d.problem.Stages.Scope(ctx)}
		m.first = pick.Values(d.first, kept)
		m.distinctOf = slices.Clone(d.distinctOf)
		for row, source := range d.distinctOf {
			if source >= 0 {
				m.distinctOf[row], _ = slices.BinarySearch(kept, original[source])
				m.problem.Mass[m.distinctOf[row]]++
			}
		}
		return m, nil
	})
}
