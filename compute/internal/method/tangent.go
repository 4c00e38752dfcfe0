package method

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
)

// ltsa embeds by the coordinates that are nearest to affine on every tangent
// space (Zhang and Zha 2004).
func ltsa(ctx context.Context, job *Job) (*Fit, error) {
	return alignTangents(ctx, job, ltsaLeastK, func(nh *neighborhood, rows []int32) patch {
		return patch{rows: rows, free: nh.affine(rows, job.manifoldDims(), 0).vectors}
	})
}

// ltsaLeastK is one more than the number of affine functions.
func ltsaLeastK(dims int) int { return dims + 2 }

// hessian embeds by the coordinates that have the least quadratic part on every
// tangent space (Donoho and Grimes 2003).
func hessian(ctx context.Context, job *Job) (*Fit, error) {
	dims := job.manifoldDims()
	return alignTangents(ctx, job, hessianLeastK, func(nh *neighborhood, rows []int32) patch {
		f := nh.affine(rows, dims, dims*(dims+1)/2)
		affine := f.count()
		for a := 1; a < affine; a++ {
			for b := a; b < affine; b++ {
				floats.MulTo(f.candidate(), f.at(a), f.at(b))
				f.accept()
			}
		}
		return patch{rows: rows, penalised: f.vectors[affine*len(rows):]}
	})
}

// hessianLeastK is the number of coefficients in a quadratic function.
func hessianLeastK(dims int) int { return (dims + 1) * (dims + 2) / 2 }

// affine returns the constant and the tangent coordinates of some
// rows, with room for more. Rows that span fewer dimensions give fewer.
func (nh *neighborhood) affine(rows []int32, dims, more int) *orthoSet {
	nh.measure(nh.points.X.RawRowView(int(rows[0])), rows, true)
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
	loose := looseRows(job.Graph.Lists, least)
	return align(ctx, job, func(nh *neighborhood, row int32, list []int32) patch {
		switch {
		case len(list) < least:
			return nh.rebuilding(row, list)
		case loose[row]:
			return nh.rebuilding(row, list).plus(patchOn(nh, list))
		default:
			return patchOn(nh, slices.Clone(list))
		}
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
