package method

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// A sparse kernel drops the entries of a row below these fractions of its largest.
const (
	looseCut = 1e-7
	fullCut  = 1e-16
)

// reach is the distance at which the Gaussian kernel falls to weight.
func reach(sigma2, weight float64) float64 { return math.Sqrt(-2 * sigma2 * math.Log(weight)) }

// kernelShape describes a typical row of the Gaussian kernel, without its diagonal.
type kernelShape struct {
	sum     float64
	support float64 // It counts the entries above looseCut.
}

func (job *Job) kernelShape(ctx context.Context) (kernelShape, error) {
	type shapeKey float64
	return cache.Get(ctx, job.Problem.Stages, shapeKey(job.Sigma2), func(kernelShape) int64 { return 0 }, job.probeKernel)
}

func (job *Job) probeKernel(ctx context.Context) (kernelShape, error) {
	const probes = 32
	rows := pick.Sample(job.Len(), probes)
	sums, supports := make([]float64, len(rows)), make([]float64, len(rows))
	span := float32(math.Pow(reach(job.Sigma2, looseCut), 2))
	err := eachCross(ctx, job.Backend, job.Problem.Points, pick.Rows(job.Problem.X, rows), backend.Entry{Form: backend.Squared}, func(q int, squares []float32) {
		squares[rows[q]] = math.MaxFloat32
		limit, sum, support := slices.Min(squares)+span, 0.0, 0.0
		for _, square := range squares {
			if square <= limit {
				sum += math.Exp(-float64(square) / (2 * job.Sigma2))
				support++
			}
		}
		sums[q], supports[q] = sum, support
	})
	return kernelShape{sum: pick.Median(sums), support: floats.Sum(supports) / float64(len(rows))}, err
}

// sparseKernel returns the Gaussian kernel without its diagonal, and without
// the entries that are below cut times the largest of both their rows.
func (job *Job) sparseKernel(ctx context.Context, shape kernelShape, cut float64) (*sparse.CSR, error) {
	const copies = 4 // They are the distances, their completion, the weights and the Laplacian.
	entries := shape.support * float64(job.Len())
	if err := memory.Check("the sparse kernel", int64(copies*entryBytes*entries), advice.SmallerSigma2, advice.UseLandmarks); err != nil {
		return nil, err
	}
	nearest, err := job.neighbors(ctx, 1)
	if err != nil {
		return nil, err
	}
	radius := make([]float64, job.Len())
	for i, d := range nearest.Distance {
		radius[i] = math.Hypot(d, reach(job.Sigma2, cut))
	}
	within, err := job.Backend.Within(ctx, job.Problem.Points, radius)
	if err != nil {
		return nil, err
	}
	lengths, err := symmetric(ctx, within, radius)
	if err != nil {
		return nil, err
	}
	return mapEntries(ctx, lengths, gaussian(job.Sigma2).At)
}

func gaussian(sigma2 float64) backend.Entry {
	return backend.Entry{Form: backend.Gaussian, Sigma2: sigma2}
}

// denseKernel is the Gaussian kernel without its diagonal, stored less base:
// float32 would round away the differences between entries that are all near 1.
type denseKernel struct {
	backend.Matrix
	entry backend.Entry
	base  float64
}

func (job *Job) denseKernel(ctx context.Context, shape kernelShape) (k *denseKernel, err error) {
	k = &denseKernel{entry: gaussian(job.Sigma2)}
	if shape.sum > 0.9*float64(job.Len()-1) {
		k.entry.Form, k.base = backend.GaussianMinusOne, 1
	}
	k.Matrix, err = job.Backend.Pairwise(ctx, job.Problem.Points, k.entry)
	return k, err
}

func (k *denseKernel) Apply(ctx context.Context, dst, src []float64) error {
	if err := k.Matrix.Apply(ctx, dst, src); err != nil || k.base == 0 {
		return err
	}
	for at, n := 0, k.Size(); at < len(src); at += n {
		sum := floats.Sum(src[at : at+n])
		for i := at; i < at+n; i++ {
			dst[i] += k.base * (sum - src[i])
		}
	}
	return nil
}
