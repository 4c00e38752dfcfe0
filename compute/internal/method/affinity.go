package method

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Affinities are similarities between rows that were given, and not made from distances.
type Affinities struct {
	// Pairs is symmetric, with ascending columns and no diagonal. Self is that diagonal.
	Pairs *sparse.CSR
	Self  []float64
}

// Subset returns the affinities among some rows, which ascend. It keeps nil.
func (a *Affinities) Subset(rows []int) *Affinities {
	if a == nil {
		return nil
	}
	pairs, _ := neighbors.Subgraph(context.Background(), a.Pairs, rows) // Only a cancel can fail it.
	return &Affinities{pairs, pick.Values(a.Self, rows)}
}

// Links returns the pairs whose affinity is positive, which are all that a walk can follow.
func (a *Affinities) Links() *sparse.CSR {
	raw := a.Pairs.RawMatrix()
	if !slices.ContainsFunc(raw.Data, func(v float64) bool { return v <= 0 }) {
		return a.Pairs
	}
	start := make([]int, 1, raw.I+1)
	var linked []int
	var weights []float64
	for i := range raw.I {
		columns, values := csrRow(a.Pairs, i)
		for e, weight := range values {
			if weight > 0 {
				linked, weights = append(linked, columns[e]), append(weights, weight)
			}
		}
		start = append(start, len(linked))
	}
	return sparse.NewCSR(raw.I, raw.J, start, linked, weights)
}

// Size is the number of rows.
func (a *Affinities) Size() int { return len(a.Self) }

// Apply multiplies by the whole matrix.
func (a *Affinities) Apply(ctx context.Context, dst, src []float64) error {
	err := sparseOperator{a.Pairs}.Apply(ctx, dst, src)
	for at, v := range src {
		dst[at] += a.Self[at%a.Size()] * v
	}
	return err
}

// on returns the recipe for a problem: r itself, unless the problem has affinities that r can
// take as its kernel, and p asks for no graph or kernel of its own.
func (r Recipe) on(problem *Problem, p Params) Recipe {
	if problem.Affinities == nil || r.fitAffinities == nil || p.K > 0 || p.Radius > 0 || p.Sigma2 > 0 || p.Kernel != 0 || p.Width > 0 || p.Landmarks > 0 || p.Repair {
		return r
	}
	given := Recipe{Name: r.Name, Title: r.Title, Parameters: r.Parameters, Fit: r.fitAffinities, Walks: r.Walks}
	if r.Walks {
		given.Links = ByAffinity
	}
	return given
}

// affinityWalk returns the walk on the job's affinities, with or without its steps in place, and the weights of its edges.
func (job *Job) affinityWalk(ctx context.Context, loops bool) (*walk, *sparse.CSR, error) {
	weights := job.Problem.Affinities.Links()
	mass := ones(job.Len())
	self := uniform(0)
	if loops {
		mass = job.Problem.Mass
		self = func(i int) float64 { return max(0, job.Problem.Affinities.Self[i]) }
	}
	w, err := newWalk(ctx, sparseOperator{weights}, mass, self, job.Alpha)
	return w, weights, err
}

// affinityModes returns the slowest modes of that walk, with the Laplacian's eigenvalues 1 − λ.
func (job *Job) affinityModes(ctx context.Context, loops bool) (*Fit, error) {
	w, weights, err := job.affinityWalk(ctx, loops)
	if err != nil {
		return nil, err
	}
	if n := float64(job.Len()); float64(weights.NNZ()) > sparseShare*n*n {
		if fit, err := w.denseModes(ctx, job.Dims, 0); err != nil || fit.Converged {
			return fit.complemented(), err
		}
	}
	return w.sparseModes(ctx, weights, job.Dims)
}

// complemented replaces each eigenvalue λ of a fit, unless that is nil, by 1 − λ.
func (f *Fit) complemented() *Fit {
	if f != nil {
		floats.Scale(-1, f.Values)
		floats.AddConst(1, f.Values)
	}
	return f
}
