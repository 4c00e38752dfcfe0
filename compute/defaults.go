package compute

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/backend"
)

// withDefaults chooses the K or Sigma2 that the method needs and o leaves out.
// Sigma2 is in the input's units.
func (d *Data) withDefaults(ctx context.Context, b backend.Backend, o Options) (Options, error) {
	k := min(10, d.problem.Len()-1)
	switch o.Method {
	case PCA:
	case KernelPCA, Diffusion:
		if o.Sigma2 > 0 {
			break
		}
		nb, err := d.problem.Neighbors(ctx, b, k)
		if err != nil {
			return o, err
		}
		o.Sigma2 = math.Pow(d.unit*stat.Mean(nb.Distance, nil), 2) / 3
		if o.Method == KernelPCA {
			o.Sigma2 *= float64(d.problem.Len()) / 10
		}
	default:
		if o.K == 0 && o.Radius == 0 {
			o.K = k
		}
	}
	return o, nil
}

// independentColumns picks the columns of coords that Options.Independent keeps.
func independentColumns(_ context.Context, _ *mat.Dense, dims int) (columns []int, err error) {
	for j := range dims {
		columns = append(columns, j)
	}
	return columns, nil
}
