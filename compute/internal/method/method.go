// Package method holds the embedding methods. Each is one file with a [Recipe]:
// its parameters, its defaults, its fallbacks, and a fit of one connected piece
// of distinct rows. Nothing else in the engine knows one method from another.
//
// A [Problem] caches neighbours and graphs. [Solve] chooses the parameters that
// were left out, cuts the problem into pieces and gives each to the recipe as a
// [Job], which returns a [Fit]. [Solution.Layout] sets the fits side by side.
//
// The spectral methods come in three families. PCA, Kernel PCA and Isomap scale a
// matrix of all pairs (scaling.go), Laplacian eigenmaps and diffusion maps follow a
// random walk (walk.go), and LLE and its relatives align patches (align.go).
// t-SNE and UMAP start from a spectral picture and let it settle (settle.go).
package method

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
)

// Recipes is the table of methods, in the order in which they are shown. The first is the default.
// A method's place decides its colour, so a new one goes last. Recipes refer to the table, so init fills it.
var Recipes []Recipe

func init() {
	Recipes = []Recipe{
		isomapRecipe,
		lleRecipe,
		laplacianRecipe,
		diffusionRecipe,
		kernelPCARecipe,
		pcaRecipe,
		ltsaRecipe,
		hessianRecipe,
		modifiedLLERecipe,
		tsneRecipe,
		umapRecipe,
	}
	Parameters = parametersOf(Recipes)
}

// Name is how flags and files call a method.
type Name string

// Lookup returns the named method, or the default one for an empty name.
func Lookup(name Name) (Recipe, error) {
	var names []string
	for _, r := range Recipes {
		if r.Name == name || name == "" {
			return r, nil
		}
		names = append(names, string(r.Name))
	}
	return Recipe{}, advice.BadOption.Errorf("unknown method %q; choose one of %s", name, strings.Join(names, ", "))
}

// Recipe describes one method. It needs the fields down to Fit, and the others have usable zero values.
type Recipe struct {
	Name           Name
	Title, Summary string
	Parameters     []Parameter
	Fit            func(context.Context, *Job) (*Fit, error)

	Links Links
	// Isometric means that its coordinates are lengths, in the input's units.
	Isometric bool
	// Linear means that its coordinates are projections, so that none merely repeats another.
	Linear bool
	// Rebuilds means that it keeps the one set of weights that rebuilds each row from its neighbours.
	Rebuilds bool
	// Geodesic means that it keeps the shortest paths in its graph.
	Geodesic bool
	// Walks means that its coordinates are the slowest modes of a random walk.
	Walks bool
	// Directed means that it follows an edge only from the row that lists it.
	Directed bool
	// Settles means that it moves points by forces, from a start that depends on the seed.
	// Its pieces push each other apart, so its fit takes them all at once.
	Settles bool
	// Loose, unless empty, says why a directed method may fold even a clean graph. Such
	// a method can also move a closed group of neighbours at no cost.
	Loose string
	// LeastK, unless nil, is the fewest neighbours that define a patch of that dimension.
	// The method's operator then depends on the number of dimensions.
	LeastK func(dims int) int

	// fitAffinities, unless nil, is the fit that takes given affinities as its kernel.
	fitAffinities func(context.Context, *Job) (*Fit, error)
	// tangential means that its patches are tangent spaces.
	tangential bool
	// mostK, unless 0, is the most neighbours that a row may have.
	mostK int
	// mostDims, unless nil, bounds the coordinates more tightly than the number of rows does.
	mostDims func(*Problem) int
	// bytes, unless nil, is a lower estimate of the memory that a fit of n rows takes.
	bytes func(n int, p Params) float64

	// sized, unless nil, fills in the parameters whose defaults depend only on the number of rows.
	sized func(p Params, n int) Params
	// steadyK, unless nil, is the fewest neighbours with which the method works well.
	steadyK func(dims int) int
	// sigma2, unless nil, gives the kernel's usual width. A method with a graph uses none unless asked to.
	sigma2 func(context.Context, Chooser) (float64, error)
	// fallbacks, unless nil, lists what else to try if the parameters p, which were chosen
	// from the given ones, let a few rows take over a coordinate.
	fallbacks func(c Chooser, p, given Params) []Params
	// Erratic means that its picture changes much with the parameters, so it tries the fallbacks unless that is faithful.
	Erratic bool
}

// Links says what holds a method's rows together, and so what its pieces are.
type Links int

const (
	AllPairs Links = iota
	ByGraph
	ByKernel
	ByAffinity
)

// MaxDims is the most coordinates that the method can give for a problem.
func (r Recipe) MaxDims(p *Problem) int {
	if r.mostDims != nil {
		return min(p.Len()-1, r.mostDims(p))
	}
	return p.Len() - 1
}

// Takes says whether the method has the named parameter.
func (r Recipe) Takes(name string) bool {
	return slices.ContainsFunc(r.Parameters, func(p Parameter) bool { return p.Name == name })
}

// Used returns p without the parameters that the method ignores, and with its fixed defaults.
func (r Recipe) Used(p Params) Params {
	used := Params{Method: r.Name, Version1: p.Version1}
	for _, parameter := range r.Parameters {
		used = used.With(parameter.Name, cmp.Or(p.Get(parameter.Name), parameter.Default))
	}
	if r.Settles {
		used.Seed = cmp.Or(p.Seed, 1)
	}
	return used
}

// Listed is how many neighbours of each of n rows the method looks for under p, at first. It is 0 if it counts none.
func (r Recipe) Listed(p Params, n int) int {
	if r.sized != nil {
		p = r.sized(p, n)
	}
	switch {
	case p.Perplexity > 0:
		return listedFor(p.Perplexity)
	case r.Links == ByGraph && p.Radius == 0, r.Links == ByKernel && p.Sigma2 == 0:
		return cmp.Or(p.K, UsualK)
	}
	return 0
}

// Job is what a recipe works on. It has more rows than Dims, and no parameter is left to choose.
type Job struct {
	Problem *Problem
	Params
	Backend backend.Backend
	Graph   *Graph // It is nil unless the recipe links rows by one.
	// Show, unless nil, takes an iterative method's positions so far. It does not keep them.
	Show func(coords *mat.Dense)

	// spare of the Dims are further eigenvectors, for Independent to choose from or for later use.
	spare int
}

// Len is the number of rows.
func (job *Job) Len() int { return job.Problem.Len() }

func (job *Job) neighbors(ctx context.Context, k int) (*backend.Neighbors, error) {
	return job.Problem.Neighbors(ctx, job.Backend, k)
}

// subset returns the job for some of the rows, which ascend. It has no graph yet.
func (job *Job) subset(rows []int) *Job {
	return &Job{Problem: job.Problem.Subset(rows), Params: job.Params, Backend: job.Backend}
}

// Fit is what a recipe returns. Only Coords is required.
type Fit struct {
	// Coords has a row for each of the job's, and Dims columns.
	Coords *mat.Dense
	// Place extends the fit to new points. Without it they go where their neighbours rebuild them.
	Place Placer
	// Approximation says in plain words what stood in for the exact method, if anything did.
	Approximation string

	// A spectral method has an eigenvalue behind each column, and the largest residual among them.
	Values    []float64
	Residual  float64
	Converged bool
	// GapRatio is how near the first eigenvalue left out comes to the last one kept: 1 if they tie, and 0 if there is none.
	GapRatio float64
	// Geodesics holds the shortest paths between landmarks, if the fit has any.
	Geodesics *mat.Dense
}

// Placer returns the coordinates of new points in a fitted embedding.
type Placer func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error)
