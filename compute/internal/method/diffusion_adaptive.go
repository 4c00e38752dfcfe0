package method

import (
	"cmp"
	"context"
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// Kernel says how wide a diffusion map's kernel is at each row. The zero value leaves that to be chosen.
type Kernel int

// The kernels are in the order of kernelParameter's choices.
const (
	AdaptiveKernel Kernel = iota + 1
	FixedKernel
)

var (
	kernelParameter = Parameter{Name: "kernel", Title: "Kernel", Help: "the diffusion map's kernel: adaptive has a width for each row, and fixed the one width σ²",
		Choices: []string{"adaptive", "fixed"}, Min: 1, Max: 2, Integer: true, field: func(p *Params) any { return (*int)(&p.Kernel) }}
	widthParameter = Parameter{Name: "width", Title: "Width", Help: "factor on every row's σ² in the adaptive kernel",
		Min: 1e-15, Max: 1e15, field: func(p *Params) any { return &p.Width }}
)

// withKernel returns p with the kernel that its other parameters imply, or else the adaptive one.
func (p Params) withKernel() Params {
	if p.Kernel == FixedKernel || p.Sigma2 > 0 || p.Landmarks > 0 {
		p.Kernel = FixedKernel
	} else {
		p.Kernel, p.Width = AdaptiveKernel, cmp.Or(p.Width, 1)
	}
	return p
}

// under returns the recipe that p selects: r itself, but for a diffusion map with the
// adaptive kernel. That one lives on the neighbour graph, whose k is always chosen.
func (r Recipe) under(p Params) Recipe {
	if p.Kernel == AdaptiveKernel {
		r.Fit, r.Links = adaptiveDiffusion, ByGraph
		r.sigma2 = nil
		r.steadyK = func(int) int { return fewestK } // More coordinates must come from the same walk.
	}
	return r
}

// adaptiveDiffusion is the diffusion map of a kernel that is as wide at each row as its
// neighbours are far (Zelnik-Manor and Perona 2004; Haghverdi and others 2016).
func adaptiveDiffusion(ctx context.Context, job *Job) (*Fit, error) {
	kernel := job.adaptiveKernel()
	w, weights, err := kernel.walk(ctx, job)
	if err != nil {
		return nil, err
	}
	fit, err := w.diffusionModes(ctx, weights, job.Dims)
	if err != nil {
		return nil, err
	}
	step := func(weights, _ []float64, index []int32, distance []float64) {
		own := kernel.sigma2At(distance)
		for e, j := range index {
			weights[e] = logWeight(distance[e], own, kernel.sigma2[j]) + math.Log(w.scale[j])
		}
		total := floats.LogSumExp(weights)
		for e, weight := range weights {
			weights[e] = math.Exp(weight - total)
		}
	}
	fit.Place = neighborPlacer(job, job.placementK(), fit.Coords, divisors(fit.Values), func() weigher { return step })
	return fit, nil
}

// rowKernel is a Gaussian kernel with a σ² for each row.
type rowKernel struct {
	sigma2 []float64
	share  float64 // A row's σ² is this share of the mean squared distance to its neighbours.
}

func (job *Job) adaptiveKernel() rowKernel {
	k := rowKernel{sigma2: make([]float64, job.Len()), share: threshold.AdaptiveShare * job.Width}
	var distances []float64
	for i, list := range job.Graph.Lists {
		distances = distances[:0]
		for _, j := range list {
			distances = append(distances, job.Graph.Lengths.At(i, int(j)))
		}
		k.sigma2[i] = k.sigma2At(distances)
	}
	return k
}

// sigma2At is the width at a point whose neighbours are so far away.
func (k rowKernel) sigma2At(distances []float64) float64 {
	return max(k.share*floats.Dot(distances, distances)/float64(max(1, len(distances))), leastSigma2)
}

// logWeight is the logarithm of the kernel between two rows, whose σ² is the mean of theirs.
// The wider so prevails, and a remote row is tied as firmly as any other.
func logWeight(distance, sigma2A, sigma2B float64) float64 {
	return -distance * distance / (sigma2A + sigma2B)
}

// walk returns the random walk on the job's graph, and the weights of its edges. Copies of a row count once, as in any graph.
func (k rowKernel) walk(ctx context.Context, job *Job) (*walk, *sparse.CSR, error) {
	weights, err := mapEntries(ctx, job.Graph.Lengths, func(length float64) float64 { return length })
	if err != nil {
		return nil, nil, err
	}
	err = parallel.For(ctx, job.Len(), rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			columns, values := csrRow(weights, i)
			for e, j := range columns {
				values[e] = max(math.Exp(logWeight(values[e], k.sigma2[i], k.sigma2[j])), faintestLink)
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	w, err := newWalk(ctx, sparseOperator{weights}, ones(job.Len()), uniform(1), job.Alpha)
	return w, weights, err
}

// Affinity returns the weight of the solution's kernel between two rows, or nil if it has no kernel.
func (s *Solution) Affinity() func(a, b int) float64 {
	distance := func(a, b int) float64 { return s.Problem.Distance(s.Problem.X.RawRowView(a), b) }
	switch {
	case s.Recipe.Links == ByAffinity:
		given := s.Problem.Affinities
		return func(a, b int) float64 {
			if a == b {
				return given.Self[a]
			}
			return given.Pairs.At(a, b)
		}
	case s.Params.Kernel == AdaptiveKernel:
		sigma2 := (&Job{Problem: s.Problem, Params: s.Params, Graph: s.Graph}).adaptiveKernel().sigma2
		return func(a, b int) float64 {
			if a != b && s.Graph.Lengths.At(a, b) == 0 {
				return 0
			}
			return math.Exp(logWeight(distance(a, b), sigma2[a], sigma2[b]))
		}
	case s.Params.Sigma2 > 0:
		return func(a, b int) float64 { return gaussian(s.Params.Sigma2).At(distance(a, b)) }
	}
	return nil
}
