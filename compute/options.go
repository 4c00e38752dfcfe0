package compute

import (
	"slices"

	"github.com/unroll-app/unroll/compute/internal/method"
)

// Method names a way to embed.
type Method = method.Name

// Methods describes each of these.
const (
	PCA       Method = "pca"
	KernelPCA Method = "kpca"
	Isomap    Method = "isomap"
	LLE       Method = "lle"
	Laplacian Method = "laplacian"
	Diffusion Method = "diffusion"
	LTSA      Method = "ltsa"
	Hessian   Method = "hessian"
	MLLE      Method = "mlle"
	TSNE      Method = "tsne"
	UMAP      Method = "umap"
)

// MethodInfo describes a method to users.
type MethodInfo struct {
	Method         Method
	Title, Summary string
	Params         []string // They name the parameters that it reads.
	// Iterative means that it moves points by forces, which takes far longer than an eigenproblem.
	Iterative bool
	// Linear means that its coordinates are projections, which are the quickest to compute.
	Linear bool
	// Rebuilds means that it keeps the very weights that Embedding.Weights gives.
	Rebuilds bool
}

// Methods lists all methods.
func Methods() (methods []MethodInfo) {
	for _, r := range method.Recipes {
		info := MethodInfo{Method: r.Name, Title: r.Title, Summary: r.Summary, Iterative: r.Settles, Linear: r.Linear, Rebuilds: r.Rebuilds}
		for _, p := range r.Parameters {
			info.Params = append(info.Params, p.Name)
		}
		methods = append(methods, info)
	}
	return methods
}

// Options say how to embed. The zero value is Isomap in two dimensions, with k
// chosen from the data. A method ignores the options that it has no use for.
type Options struct {
	Method Method
	// Dims is the number of coordinates; 0 means 2.
	Dims int
	// K is the number of neighbours of a row; 0 chooses it from the data.
	K int
	// Radius, if set, joins all rows within that distance instead of the K nearest.
	Radius float64
	// Sigma2 is the Gaussian kernel's σ²; 0 chooses it from the data, or gives
	// Laplacian eigenmaps weights of 1.
	Sigma2 float64
	// T is the number of diffusion steps; 0 means 1.
	T float64
	// Alpha, from 0 to 1, is how much of the sampling density a diffusion map divides out.
	Alpha float64
	// Kernel is the diffusion map's. Sigma2 and Landmarks imply FixedKernel, and 0 takes the one that does better.
	Kernel Kernel
	// Width multiplies every row's σ² in the adaptive kernel, which it implies; 0 means 1.
	Width float64
	// Landmarks, if set, approximates with that many rows.
	Landmarks int
	// Exact forbids the landmarks and approximate neighbours that large data may get by default.
	Exact bool
	// Repair removes short-circuit edges from the graph.
	Repair bool
	// Detach sets far outliers apart from the graph, so that they cannot distort
	// the rest. Leaving out both K and Radius implies it.
	Detach bool
	// Independent skips eigenvectors that only repeat earlier ones, or sit on a few rows.
	Independent bool
	// Perplexity is about how many neighbours t-SNE holds each row to; 0 means 30, or a third of a small table.
	Perplexity float64
	// MinDist is how near UMAP tries to put neighbours; 0 means 0.1.
	MinDist float64
	// Seed decides the random choices of t-SNE and UMAP; 0 means 1.
	Seed uint64
	// Version1 chooses whatever is left out as a project file of version 1 means it.
	Version1 bool
}

// Kernel says how wide a diffusion map's kernel is at each row.
type Kernel = method.Kernel

const (
	// AdaptiveKernel is as wide at each row as its neighbours are far, and joins only those.
	AdaptiveKernel = method.AdaptiveKernel
	// FixedKernel has the one width Sigma2, as in Coifman and Lafon's paper.
	FixedKernel = method.FixedKernel
)

// Parameter describes one of the Options, for validation, flags and controls. It has a
// Name, a Title and Help, and is a Switch, an Integer or any number from Min to Max.
// Its Default is 0 if that depends on the data. Choices names the values 1, 2 and so on,
// if they have names, and Hidden keeps it out of help. Check reports a value that it cannot have.
type Parameter = method.Parameter

// Parameters lists all parameters.
func Parameters() []Parameter { return slices.Clone(method.Parameters) }

// Get returns the named parameter: 1 for a switch that is on, and 0 for an unknown name.
func (o Options) Get(name string) float64 { return method.Params(o).Get(name) }

// With returns the options with the named parameter set, if there is one.
func (o Options) With(name string, value float64) Options {
	return Options(method.Params(o).With(name, value))
}

// widened multiplies the σ² of whichever kernel the options have.
func (o Options) widened(factor float64) Options {
	o.Sigma2 *= factor
	o.Width *= factor
	return o
}

// Validate reports options that no data could satisfy.
func (o Options) Validate() error { return method.Params(o).Validate() }
