package method

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/lapack"
)

// affine returns the constant and the tangent coordinates of some
// rows, with room for more. Rows that span fewer dimensions give fewer.
func (nh *neighborhood) affine(rows []int32, dims, more int) *orthoSet {
	nh.measureFrom(rows[0], rows, true)
	f := newOrthoSet(len(rows), 1+dims+more)
	f.addConstant()
	nh.addAxes(f, min(dims, len(nh.spreads(lapack.EVCompute))))
	return f
}

// alignTangents aligns patches that each cover a row's neighbours, but not the
// row. Were a row to join its patch, an outlier would become a tangent. So those
// that the patches hold loosely are tied to where LLE would rebuild them.
func alignTangents(ctx context.Context, job *Job, leastK func(dims int) int, patchOn func(*neighborhood, []int32) patch) (*Fit, error) {
	least := leastK(job.manifoldDims())
	return align(ctx, job, func(_ context.Context, job *Job) (patcher, error) {
		loose := looseRows(job.Graph.Lists, least)
		return func(nh *neighborhood, row int32, list []int32) patch {
			switch {
			case len(list) < least:
				return nh.rebuilding(row, list)
			case loose[row]:
				return nh.rebuilding(row, list).plus(patchOn(nh, list))
			default:
				return patchOn(nh, slices.Clone(list))
			}
		}, nil
	})
}

// looseRows marks no row if each is in some patch, which takes a list of at least
// that length. Otherwise the textbook method has no single answer, and it marks
// the rows that are in under half as many patches as they have neighbours.
func looseRows(lists [][]int32, least int) []bool {
	patches, loose := make([]int32, len(lists)), make([]bool, len(lists))
	for _, list := range lists {
		if len(list) >= least {
			for _, j := range list {
				patches[j]++
			}
		}
	}
	if slices.Contains(patches, 0) {
		for i, list := range lists {
			loose[i] = 2*int(patches[i]) < len(list)
		}
	}
	return loose
}
