package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
)

// subject is a matrix on which findings, remedies and defaults are scored.
type subject struct {
	name string
	x    *mat.Dense
}

// Whole families are held out, since a rule that suits one level of a shape tends to suit the others.
var (
	fittedLevels = map[string][]float64{
		"density": {500, 1000, 3500}, "noise": {0.1, 0.5, 2}, "hole": {0.4}, "classic": {0}, "s-curve": {0, 0.2}, "linked-clusters": {0.8, 0.99},
	}
	heldOutLevels = map[string][]float64{
		"punctured-sphere": {0.5, 0.8, 1}, "torus": {0.1, 0.4}, "toroidal-helix": {8, 32}, "twin-peaks": {0.5, 2},
		"twisted": {0, 0.5}, "bent": {0}, "mnist-ones": {0},
	}
)

// group is the shapes or the tables, on one side of the split.
type group struct {
	title    string
	subjects []subject
}

// subjectGroups returns the fitted shapes and tables, and then the held-out ones.
func subjectGroups(ctx context.Context, s settings) ([]group, error) {
	fitted, heldOut, err := readTables(ctx, s.tables)
	if err != nil {
		return nil, err
	}
	groups := []group{{title: "Fitted shapes"}, {title: "Fitted tables"}, {title: "Held-out shapes"}, {title: "Held-out tables"}}
	add := func(g int, name string, d *dataset.Dataset) {
		if strings.Contains(name, s.only) {
			groups[g].subjects = append(groups[g].subjects, subject{name, d.X})
		}
	}
	for side, levels := range []map[string][]float64{fittedLevels, heldOutLevels} {
		for _, info := range dataset.Catalog() {
			for _, level := range levels[info.Name] {
				d, err := dataset.Generate(ctx, dataset.Spec{Name: info.Name, Level: level, Seed: 1})
				if err != nil {
					return nil, err
				}
				add(2*side, fmt.Sprint(info.Name, " ", level), d)
			}
		}
		for _, d := range [][]*dataset.Dataset{fitted, heldOut}[side] {
			add(2*side+1, d.Name, d)
		}
	}
	if s.fitted {
		groups = groups[:2]
	}
	return groups, nil
}

// shuffled returns the subject with each column shuffled by itself.
func (s subject) shuffled() subject {
	x, random := mat.DenseCopyOf(s.x), rand.New(rand.NewPCG(7, 7))
	for j := range x.RawMatrix().Cols {
		column := mat.Col(nil, j, x)
		random.Shuffle(len(column), func(a, b int) { column[a], column[b] = column[b], column[a] })
		x.SetCol(j, column)
	}
	return subject{s.name + ", shuffled", x}
}
