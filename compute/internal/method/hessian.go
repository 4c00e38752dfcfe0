package method

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

var hessianRecipe = aligning(Recipe{
	Name:       "hessian",
	Title:      "Hessian eigenmaps",
	Summary:    "Finds the coordinates that bend least along the surface.",
	Fit:        hessian,
	tangential: true,
	LeastK:     hessianLeastK,
})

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
