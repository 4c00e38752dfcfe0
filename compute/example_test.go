package compute_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

func ExampleEmbed() {
	// Five points along a path that turns a corner.
	x := mat.NewDense(5, 2, []float64{0, 0, 1, 0, 2.5, 0, 2.5, 2, 2.5, 4.5})
	e, err := compute.Embed(context.Background(), x, compute.Options{Method: compute.Isomap, K: 1, Dims: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", e.Coords.RawMatrix().Data)
	// Output: [-3.0 -2.0 -0.5 1.5 4.0]
}

func ExampleEmbedding_Project() {
	ctx := context.Background()
	x := mat.NewDense(5, 2, []float64{0, 0, 1, 0, 2.5, 0, 2.5, 2, 2.5, 4.5})
	e, err := compute.Embed(ctx, x, compute.Options{Method: compute.Isomap, K: 1, Dims: 1})
	if err != nil {
		log.Fatal(err)
	}
	// One unit beyond the end of the path.
	placed, err := e.Project(ctx, mat.NewDense(1, 2, []float64{2.5, 5.5}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", placed.At(0, 0))
	// Output: 5.0
}

// Methods that run on one Data share their neighbour search.
func ExamplePrepare() {
	ctx := context.Background()
	roll, err := dataset.Generate(ctx, dataset.Spec{Name: "classic", Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	data, err := compute.Prepare(ctx, roll.X, compute.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range []compute.Method{compute.PCA, compute.Isomap} {
		e, err := data.Embed(ctx, compute.Options{Method: m})
		if err != nil {
			log.Fatal(err)
		}
		scores, err := data.Score(ctx, e.Coords, compute.Truth{Class: roll.Class, Target: roll.Target})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s unrolled it: %t\n", m, scores.QReg < 0.5)
	}
	// Output:
	// pca unrolled it: false
	// isomap unrolled it: true
}
