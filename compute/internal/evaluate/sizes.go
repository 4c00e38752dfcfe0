package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// sizeThresholds are the numbers of rows above which a default is tried on a sample, or a method may approximate.
var sizeThresholds = []int{2 * method.QuickRows, 2 * method.TrialRows, 8000, method.ExactLimit}

// scoreSizes prints how the trustworthiness of default pictures changes from just under each size threshold to just
// over it. The larger sample holds the smaller. It takes the shapes that are held out of the findings.
func scoreSizes(ctx context.Context, s settings) error {
	const margin = 10
	titles := []string{"Rows"}
	for _, m := range spectralMethods {
		titles = append(titles, string(m))
	}
	printHeader(titles...)
	for _, n := range sizeThresholds {
		changes := make([][]float64, len(spectralMethods))
		for _, shape := range heldOutShapes {
			if !strings.Contains(shape.name, s.only) {
				continue
			}
			x := shape.sample(n+margin, rand.New(rand.NewPCG(uint64(n), 12)))
			under, err := defaultScores(ctx, mat.DenseCopyOf(x.Slice(0, n-margin, 0, x.RawMatrix().Cols)))
			if err != nil {
				return err
			}
			over, err := defaultScores(ctx, x)
			if err != nil {
				return err
			}
			for m := range changes {
				changes[m] = append(changes[m], over[m]-under[m])
			}
			if s.each {
				fmt.Printf("%s %d: %.3f %.3f\n", shape.name, n, under, over)
			}
		}
		cells := []string{fmt.Sprint(n)}
		for _, change := range changes {
			cells = append(cells, fmt.Sprintf("%+.3f to %+.3f", slices.Min(change), slices.Max(change)))
		}
		printRow(cells...)
	}
	return nil
}

// defaultScores returns the trustworthiness of each spectral method's default picture.
func defaultScores(ctx context.Context, x *mat.Dense) (scores []float64, err error) {
	data, err := compute.Prepare(ctx, x, compute.Config{})
	if err != nil {
		return nil, err
	}
	for _, m := range spectralMethods {
		p, err := scored(ctx, data, compute.Options{Method: m})
		if err != nil {
			return nil, err
		}
		scores = append(scores, p.Trustworthiness)
	}
	return scores, nil
}
