package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
)

// scoreIslands counts how often t-SNE and UMAP are found to tear the data or to invent
// clusters: on real clusters, where that is a false alarm, and on data that has none.
func scoreIslands(ctx context.Context, s settings) error {
	tsne, umap := compute.Options{Method: compute.TSNE}, compute.Options{Method: compute.UMAP}
	printHeader("Data", "Method", "`torn`", "`false-clusters`")
	for _, c := range []struct {
		data, method string
		draw         func(*rand.Rand) *mat.Dense
		options      compute.Options
	}{
		{"Gaussian clusters", "t-SNE", gaussianClusters, tsne},
		{"Gaussian clusters", "UMAP", gaussianClusters, umap},
		{"An even square", "t-SNE", evenSquare, tsne},
		{"An even square", "UMAP", evenSquare, umap},
		{"An even square", "t-SNE, perplexity 3", evenSquare, tsne.With("perplexity", 3)},
		{"An even square", "UMAP, k = 4", evenSquare, umap.With("k", 4)},
	} {
		counts := map[compute.FindingKind]int{}
		for seed := range s.seeds {
			e, err := compute.Embed(ctx, c.draw(rand.New(rand.NewPCG(uint64(seed), 0))), c.options)
			if err != nil {
				return err
			}
			findings, err := e.Diagnose(ctx)
			if err != nil {
				return err
			}
			for _, f := range findings {
				counts[f.Kind]++
			}
		}
		outOf := func(kind compute.FindingKind) string { return fmt.Sprintf("%d of %d", counts[kind], s.seeds) }
		printRow(c.data, c.method, outOf(compute.Torn), outOf(compute.FalseClusters))
	}
	return nil
}

func someRows(random *rand.Rand) int { return 300 + random.IntN(2200) }

// gaussianClusters draws 2 to 12 clusters in 2 to 50 columns. The nearest two centres are six deviations apart.
func gaussianClusters(random *rand.Rand) *mat.Dense {
	const apart = 6
	count, columns := 2+random.IntN(11), int(2*math.Pow(25, random.Float64()))
	centres := mat.NewDense(count, columns, nil)
	centres.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, centres)
	least := math.Inf(1)
	for i := range count {
		for j := range i {
			least = min(least, floats.Distance(centres.RawRowView(i), centres.RawRowView(j), 2))
		}
	}
	x := mat.NewDense(someRows(random), columns, nil)
	x.Apply(func(i, j int, _ float64) float64 { return apart/least*centres.At(i%count, j) + random.NormFloat64() }, x)
	return x
}

func evenSquare(random *rand.Rand) *mat.Dense {
	x := mat.NewDense(someRows(random), 2, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return random.Float64() }, x)
	return x
}
