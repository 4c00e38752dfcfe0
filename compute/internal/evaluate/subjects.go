package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// subject is a matrix on which findings, remedies and defaults are scored.
type subject struct {
	name string
	x    *mat.Dense
}

// fittedLevels names the built-in shapes on which rules and thresholds were fitted.
var fittedLevels = map[string][]float64{
	"density": {500, 1000, 3500}, "noise": {0.1, 0.5, 2}, "hole": {0.4}, "classic": {0}, "twisted": {0, 0.5}, "bent": {0},
	"s-curve": {0, 0.2}, "linked-clusters": {0.8, 0.99}, "punctured-sphere": {0.5, 0.8, 1}, "torus": {0.1, 0.4},
	"toroidal-helix": {8, 32}, "twin-peaks": {0.5, 2}, "mnist-ones": {0},
}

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
	var shapes []subject
	for _, info := range dataset.Catalog() {
		for _, level := range fittedLevels[info.Name] {
			d, err := dataset.Generate(ctx, dataset.Spec{Name: info.Name, Level: level, Seed: 1})
			if err != nil {
				return nil, err
			}
			shapes = append(shapes, subject{fmt.Sprint(info.Name, " ", level), d.X})
		}
	}
	groups := []group{{"Fitted shapes", shapes}, {"Fitted tables", subjectsOf(fitted)}}
	if !s.fitted {
		groups = append(groups, group{"Held-out shapes", heldOutSubjects()}, group{"Held-out tables", subjectsOf(heldOut)})
	}
	for i, g := range groups {
		groups[i].subjects = slices.DeleteFunc(g.subjects, func(other subject) bool { return !strings.Contains(other.name, s.only) })
	}
	return groups, nil
}

func subjectsOf(tables []*dataset.Dataset) (subjects []subject) {
	for _, d := range tables {
		subjects = append(subjects, subject{d.Name, d.X})
	}
	return subjects
}

// shuffleColumns returns x with each column shuffled by itself.
func shuffleColumns(x *mat.Dense, seed uint64) *mat.Dense {
	n, columns := x.Dims()
	shuffled := mat.NewDense(n, columns, nil)
	random := rand.New(rand.NewPCG(seed, 7))
	for j := range columns {
		shuffled.SetCol(j, pick.Values(mat.Col(nil, j, x), random.Perm(n)))
	}
	return shuffled
}
