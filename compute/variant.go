package compute

import (
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// Variant names a way to make any data harder by degrees.
type Variant string

// The first five variants change the data, and the last two a method's parameters.
const (
	// FewerRows keeps a share of the rows, in subsets that are nested.
	FewerRows Variant = "density"
	// Noise moves each row by Gaussian noise, in units of the median distance to the twelfth neighbour.
	Noise Variant = "noise"
	// Hole removes a share of the rows, those nearest to one of them.
	Hole Variant = "hole"
	// Stretch multiplies lengths along one random direction.
	Stretch Variant = "scaling"
	// ExtraDims adds columns of uniform noise, each as wide as the second principal axis.
	ExtraDims Variant = "dimension"
	// VaryK sets the number of neighbours.
	VaryK Variant = "k"
	// VarySigma2 multiplies the kernel's σ².
	VarySigma2 Variant = "sigma2"
)

// VariantInfo describes a variant to users.
type VariantInfo struct {
	Variant        Variant
	Title, Summary string
	// LevelName says what the level measures.
	LevelName string
	// Levels are the usual steps, in ascending order.
	Levels []float64
	// Start is the level to show first, at which the data is untouched.
	Start float64
	// Logarithmic means that the levels are best spaced by their logarithms.
	Logarithmic bool

	// further are steps beyond the usual ones, which a pipeline offers too. Wide data bears much noise before it breaks.
	further     []float64
	least, most float64
	whole       bool
	// rows, unless nil, returns the rows that are left at a level.
	rows func(ctx context.Context, s *Sample, v Variation) ([]int, error)
	// features, unless nil, returns the features at a level.
	features func(ctx context.Context, s *Sample, v Variation) (*mat.Dense, error)
	// options, unless nil, returns a method's options at a level.
	options func(ctx context.Context, s *Sample, o Options, level float64) (Options, error)
}

// Variants lists all variants.
func Variants() []VariantInfo {
	return []VariantInfo{
		{Variant: FewerRows, Title: "Fewer rows", Summary: "Keeps a random share of the rows.",
			LevelName: "share of rows kept", Levels: []float64{0.0625, 0.125, 0.25, 0.5, 1}, Start: 1, Logarithmic: true,
			least: 1e-6, most: 1, rows: thinned},
		{Variant: Noise, Title: "Noise", Summary: "Moves each row at random. At 1 it moves about as far as its twelfth neighbour lies.",
			LevelName: "noise", Levels: []float64{0, 0.1, 0.25, 0.5, 1, 2}, further: []float64{3, 4, 8},
			most: 1e6, features: noisy},
		{Variant: Hole, Title: "A hole", Summary: "Removes the rows nearest to the pinned row, or to a central one.",
			LevelName: "share of rows removed", Levels: []float64{0, 0.05, 0.1, 0.2, 0.4},
			most: 0.99, rows: holed},
		{Variant: Stretch, Title: "A stretch", Summary: "Stretches or squeezes the data along one random direction.",
			LevelName: "stretch factor", Levels: []float64{0.125, 0.25, 0.5, 1, 2, 4, 8}, Start: 1, Logarithmic: true,
			least: 1e-12, most: 1e12, features: stretched},
		{Variant: ExtraDims, Title: "Extra dimensions", Summary: "Adds columns of noise, each as wide as the second principal axis.",
			LevelName: "columns added", Levels: []float64{0, 1, 2, 3, 5},
			most: 1000, whole: true, features: widened},
		{Variant: VaryK, Title: "Neighbours (k)", Summary: "Leaves the data alone, and joins each row to more or fewer neighbours.",
			LevelName: "k", Levels: []float64{4, 6, 8, 12, 16, 24, 32, 50, 70, 100}, Start: method.UsualK, Logarithmic: true,
			least: 1, most: math.MaxInt32, whole: true, options: withK},
		{Variant: VarySigma2, Title: "Kernel width (σ²)", Summary: "Leaves the data alone, and widens or narrows each method's kernel.",
			LevelName: "kernel width factor", Levels: []float64{0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16}, Start: 1, Logarithmic: true,
			least: 1e-12, most: 1e12, options: withSigma2},
	}
}

// Info describes the variant, or says that there is no such one.
func (v Variant) Info() (VariantInfo, error) {
	var names []string
	for _, info := range Variants() {
		if info.Variant == v {
			return info, nil
		}
		names = append(names, string(info.Variant))
	}
	return VariantInfo{}, advice.BadOption.Errorf("there is no variant %q: choose one of %s", v, strings.Join(names, ", "))
}

// ChangesData tells the variants that change the data from those that change parameters.
func (v VariantInfo) ChangesData() bool { return v.options == nil }

// MovesRows means that the variant changes features, which a matrix of distances does not have.
func (v VariantInfo) MovesRows() bool { return v.features != nil }

// check refuses a level that the variant does not have.
func (v VariantInfo) check(level float64) error {
	if level >= v.least && level <= v.most && (!v.whole || level == math.Trunc(level)) {
		return nil
	}
	kind := "number"
	if v.whole {
		kind = "whole number"
	}
	return advice.BadOption.Errorf("%s has no level %g: its level (%s) is a %s from %g to %g", v.Variant, level, v.LevelName, kind, v.least, v.most)
}
