package workspace

import (
	"fmt"
	"strings"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Example is a ready-made state.
type Example struct {
	Name, Title, Summary string
	// Failure sets the examples of what goes wrong apart from the comparisons.
	Failure bool
	State   State
}

// Examples lists them all.
func Examples() []Example {
	chu := func(name string, look Look) State {
		return State{Look: look, Setup: Setup{
			Pipeline: compute.FromSpec(dataset.Spec{Name: name, Seed: compute.DefaultSeed}),
			Methods:  gridOf([]compute.Method{compute.PCA, compute.KernelPCA, compute.Isomap, compute.LLE}),
			Timed:    true,
		}}
	}
	var (
		plain = dataset.Spec{Name: "density", Level: 3500}
		noisy = dataset.Spec{Name: "noise", Level: 0.5}
	)
	return []Example{
		{Name: "chu-roll", Title: "Chu: four methods on the swiss roll",
			Summary: "PCA, Kernel PCA, Isomap and LLE on the classic roll, with their times.", State: chu("classic", Look{})},
		{Name: "chu-digits", Title: "Chu: four methods on 1,000 ones",
			Summary: "The same methods on MNIST ones, each drawn as its own image.", State: chu("mnist-ones", Look{NoInput: true})},

		failure(compute.ShortCircuit, "Short circuits", "Noise lets edges jump between the roll's turns, and Isomap folds it.",
			noisy, compute.Options{Method: compute.Isomap, K: 10}),
		failure("repaired", "Short circuits, repaired", "The same graph without those edges.",
			noisy, compute.Options{Method: compute.Isomap, K: 10, Repair: true}),
		failure(compute.HiddenDimension, "Layers fused by noise", "Heavy noise merges the roll's turns into a solid, which two dimensions cannot show.",
			dataset.Spec{Name: "noise", Level: 5}, compute.Options{Method: compute.Isomap}),
		failure(compute.Disconnected, "A graph in pieces", "A small radius leaves groups of points with no path between them.",
			plain, compute.Options{Method: compute.Isomap, Radius: 2}),
		failure(compute.ClosedGroups, "Closed groups of neighbours", "With a small k, points that list only each other tear LLE apart.",
			plain, compute.Options{Method: compute.LLE, K: 5}),
		failure(compute.Folded, "A fold with no short circuit", "A little noise loosens LLE's weights, and it lays parts of the roll over each other.",
			dataset.Spec{Name: "noise", Level: 0.1}, compute.Options{Method: compute.LLE, K: 8}),
		failure(compute.Torn, "A sheet torn apart", "UMAP keeps most neighbours near, at the price of a few that it rips far apart.",
			dataset.Spec{Name: "s-curve"}, compute.Options{Method: compute.UMAP}),
		failure(compute.FalseClusters, "Clusters that are not there", "t-SNE widens chance gaps, and breaks an evenly sampled sheet into islands.",
			dataset.Spec{Name: "twin-peaks", Level: 1}, compute.Options{Method: compute.TSNE, Perplexity: 15}),
		failure(compute.Harmonic, "A coordinate that repeats another", "On a long strip, the second eigenvector is a function of the first.",
			dataset.Spec{Name: "classic"}, compute.Options{Method: compute.Laplacian}),
		failure(compute.Localized, "An eigenvector on a few points", "A narrow kernel isolates unusual digits, which take over the coordinates.",
			dataset.Spec{Name: "mnist-ones"}, compute.Options{Method: compute.Diffusion, Sigma2: 4}),
		failure(compute.NarrowKernel, "A kernel too narrow", "The random walk hardly leaves the point where it starts.",
			plain, compute.Options{Method: compute.Diffusion, Sigma2: 0.1}),
		failure(compute.WideKernel, "A kernel too wide", "The random walk jumps across the roll's turns.",
			plain, compute.Options{Method: compute.Diffusion, Sigma2: 200}),
		failure(compute.NonEuclidean, "A shape that cannot lie flat", "No flat picture keeps the distances along a sphere.",
			dataset.Spec{Name: "punctured-sphere", Level: 0.95}, compute.Options{Method: compute.Isomap}),
		failure(compute.NearlyApart, "A group nearly apart", "The walk so rarely leaves one cluster that the cluster shrinks to a dot.",
			dataset.Spec{Name: "linked-clusters", Level: 1}, compute.Options{Method: compute.Diffusion, Sigma2: 0.03}),
		failure(compute.Tied, "Axes that are arbitrary", "With every point a neighbour of every other, all eigenvalues are equal.",
			dataset.Spec{Name: "s-curve", N: 200}, compute.Options{Method: compute.Laplacian, K: 199}),
		failure(compute.Unstable, "A picture that does not repeat", "LTSA draws the digits differently for each subset of them.",
			dataset.Spec{Name: "mnist", N: 500}, compute.Options{Method: compute.LTSA}),
		failure(compute.NoStructure, "No structure at all", "Noise has drowned the roll, and the picture is no better than one of shuffled columns.",
			dataset.Spec{Name: "noise", Level: 200}, compute.Options{Method: compute.PCA}),
		failure(compute.Scale, "Columns on different scales", "One stretched column decides all distances.",
			dataset.Spec{Name: "scaling", Level: 1000}, compute.Options{Method: compute.Isomap}),
	}
}

// failure shows one method, with the finding of that kind highlighted.
func failure(kind compute.FindingKind, title, summary string, spec dataset.Spec, o compute.Options) Example {
	spec.Seed = compute.DefaultSeed
	return Example{Name: string(kind), Title: title, Summary: summary, Failure: true, State: State{
		Setup: Setup{Pipeline: compute.FromSpec(spec), Methods: []compute.Options{o}},
		Look:  Look{Finding: kind},
	}}
}

func example(name string) (State, error) {
	var names []string
	for _, e := range Examples() {
		if e.Name == name {
			return e.State, nil
		}
		names = append(names, e.Name)
	}
	return State{}, fmt.Errorf("there is no example %q: choose one of %s", name, strings.Join(names, ", "))
}
