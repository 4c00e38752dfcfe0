package method

import "context"

var ltsaRecipe = aligning(Recipe{
	Name:       "ltsa",
	Title:      "LTSA",
	Summary:    "Lines up the flat tangent spaces of all neighbourhoods.",
	Fit:        ltsa,
	tangential: true,
	LeastK:     ltsaLeastK,
})

// ltsa embeds by the coordinates that are nearest to affine on every tangent
// space (Zhang and Zha 2004).
func ltsa(ctx context.Context, job *Job) (*Fit, error) {
	return alignTangents(ctx, job, ltsaLeastK, func(nh *neighborhood, rows []int32) patch {
		return patch{rows: rows, free: nh.affine(rows, job.manifoldDims(), 0).vectors}
	})
}

// ltsaLeastK is one more than the number of affine functions.
func ltsaLeastK(dims int) int { return dims + 2 }
