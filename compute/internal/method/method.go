// Package method holds the embedding methods. Each is a short recipe over the
// shared stages, and sees only one connected piece of distinct rows.
//
// A [Problem] caches neighbours and graphs. [Solve] cuts it into pieces and gives
// each to a [Recipe] as a [Job], which returns a [Fit]. [Solution.Layout] sets the
// fits side by side. The recipes come in three families: PCA, Kernel PCA and Isomap
// scale a matrix of all pairs (scaling.go); Laplacian eigenmaps and diffusion maps
// follow a random walk (walk.go); LLE and its relatives align patches (align.go).
package method

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

// ExactLimit is the number of rows above which a method that needs all pairs
// approximates, unless Params.Exact forbids it.
const ExactLimit = 20_000

// Params are a method's settings, with nothing left to choose. Lengths are in
// the units of the Problem's points.
type Params struct {
	Dims      int
	Spare     int     // of Dims: further eigenvectors to choose from
	K         int     // neighbours of a row, unless Radius is set
	Radius    float64 // of the ball of neighbours
	Sigma2    float64 // of the Gaussian kernel
	Alpha     float64
	Landmarks int
	Exact     bool
	Repair    bool
	Detach    bool // make pieces of a graph's far outliers
}

// approximate says whether a problem of n rows may be solved approximately.
func (p Params) approximate(n int) bool {
	if p.Landmarks > 0 {
		return p.Landmarks < n
	}
	return n > ExactLimit && !p.Exact
}

// Job is what a recipe works on. It has more rows than Dims.
type Job struct {
	*Problem
	Params
	Backend backend.Backend
	Graph   *Graph // nil unless the recipe links rows by one
}

// Fit is what a recipe returns.
type Fit struct {
	Coords        *mat.Dense // Dims columns
	Values        []float64  // the eigenvalue behind each column
	Residual      float64    // the largest among the eigenpairs
	Converged     bool
	Approximation string // in plain words; empty for an exact fit
	Place         Placer
	Geodesics     *mat.Dense // between landmark Isomap's landmarks
}

// Placer returns the coordinates of new points in a fitted embedding.
type Placer func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error)

// Links says what holds a method's rows together, and so what its pieces are.
type Links int

// The kinds of link.
const (
	AllPairs Links = iota
	ByGraph
	ByKernel
)

// Recipe describes one method.
type Recipe struct {
	Name, Title, Summary string
	Params               []string // the parameters that it reads, by name
	Links                Links
	Isometric            bool // its coordinates are lengths, in the input's units
	fit                  func(context.Context, *Job) (*Fit, error)
	// bytes is a lower estimate of the memory that a fit of n rows takes.
	bytes func(n int, p Params) float64
	// LeastK, unless nil, is the fewest neighbours that define a patch of that dimension.
	LeastK func(dims int) int
	// mostK, unless 0, is the most neighbours that a patch may have.
	mostK int
}

// Recipes returns the table of methods, in the order in which they are shown.
func Recipes() []Recipe {
	return []Recipe{
		{
			Name: "isomap", Title: "Isomap",
			Summary: "Keeps the distances along the neighbour graph.",
			Params:  []string{"dims", "k", "radius", "repair", "detach", "independent", "landmarks", "exact"},
			Links:   ByGraph, Isometric: true, fit: isomap, bytes: geodesicBytes,
		},
		{
			Name: "lle", Title: "LLE",
			Summary: "Keeps the weights that rebuild each point from its neighbours.",
			Params:  []string{"dims", "k", "radius", "repair", "detach", "independent"},
			Links:   ByGraph, fit: lle, bytes: alignmentBytes, mostK: maxPatch,
		},
		{
			Name: "laplacian", Title: "Laplacian eigenmaps",
			Summary: "Puts neighbours close together, by the graph's smoothest functions.",
			Params:  []string{"dims", "k", "radius", "sigma2", "repair", "detach", "independent"},
			Links:   ByGraph, fit: laplacian, bytes: walkBytes,
		},
		{
			Name: "diffusion", Title: "Diffusion map",
			Summary: "Puts points close if random walks from them end up alike after t steps.",
			Params:  []string{"dims", "sigma2", "t", "alpha", "independent", "landmarks", "exact"},
			Links:   ByKernel, fit: diffusion, bytes: walkBytes,
		},
		{
			Name: "kpca", Title: "Kernel PCA",
			Summary: "Finds the axes of most variance in the space of a Gaussian kernel.",
			Params:  []string{"dims", "sigma2", "independent", "landmarks", "exact"},
			fit:     kernelPCA, bytes: pairBytes,
		},
		{
			Name: "pca", Title: "PCA",
			Summary:   "Projects on the straight axes of most variance.",
			Params:    []string{"dims"},
			Isometric: true, fit: pca, bytes: coordinateBytes,
		},
		{
			Name: "ltsa", Title: "LTSA",
			Summary: "Lines up the flat tangent spaces of all neighbourhoods.",
			Params:  []string{"dims", "k", "radius", "repair", "detach", "independent"},
			Links:   ByGraph, fit: ltsa, bytes: alignmentBytes, mostK: maxPatch, LeastK: ltsaLeastK,
		},
		{
			Name: "hessian", Title: "Hessian eigenmaps",
			Summary: "Finds the coordinates that bend least along the surface.",
			Params:  []string{"dims", "k", "radius", "repair", "detach", "independent"},
			Links:   ByGraph, fit: hessian, bytes: alignmentBytes, mostK: maxPatch, LeastK: hessianLeastK,
		},
		{
			Name: "mlle", Title: "Modified LLE",
			Summary: "Keeps several sets of weights for each point, which steadies LLE.",
			Params:  []string{"dims", "k", "radius", "repair", "detach", "independent"},
			Links:   ByGraph, fit: modifiedLLE, bytes: alignmentBytes, mostK: maxPatch, LeastK: modifiedLeastK,
		},
	}
}
