package method

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// Solution holds a fit of each piece of a problem. Layout puts them in one picture.
type Solution struct {
	Graph  *Graph // nil unless the recipe links rows by one
	Piece  []int  // of each row; 0 is the largest
	Pieces int
	// Detached says that Params.Detach made some of the pieces.
	Detached bool

	Residual      float64
	Converged     bool
	Approximation string

	problem *Problem
	recipe  Recipe
	parts   []*part
}

// part is a piece, with the stray rows that were placed in it.
type part struct {
	*Fit
	fitted []int // the piece's rows
	rows   []int // the rows of Coords: fitted, then the strays
	sketch bool  // too small for the recipe, so drawn by PCA
}

// Solve runs a recipe on each sizeable piece of the problem. Rows of a smaller
// piece are placed in a sizeable one as new points if they lie near it, and
// otherwise stay a part of their own.
func Solve(ctx context.Context, p *Problem, recipe Recipe, params Params, b backend.Backend) (s *Solution, err error) {
	if err := recipe.checkK(params, p.Len()); err != nil {
		return nil, err
	}
	job := &Job{Problem: p, Params: params, Backend: b}
	if recipe.Links == ByGraph {
		if job.Graph, err = p.Graph(ctx, b, params); err != nil {
			return nil, err
		}
	}
	pieces, detached, err := job.pieces(ctx, recipe.Links)
	if err != nil {
		return nil, err
	}
	if len(pieces) == p.Len() {
		return nil, advice.BadOption.Errorf("no two rows are joined, so there is nothing to embed").
			Try(advice.Choose("Raise σ²", "sigma2"), advice.Choose("Raise the radius", "radius"))
	}
	s = &Solution{Graph: job.Graph, Piece: huge.Make[int](p.Len()), Pieces: len(pieces), Detached: detached, Converged: true, problem: p, recipe: recipe}
	for number, rows := range pieces {
		for _, row := range rows {
			s.Piece[row] = number
		}
	}

	sizeable := 1
	for sizeable < len(pieces) && len(pieces[sizeable]) >= max(params.Dims+2, min(p.Len()/100, fewRows)) {
		sizeable++
	}
	for _, rows := range pieces[:sizeable] {
		if err := s.add(ctx, job, rows, false); err != nil {
			return nil, err
		}
	}
	apart, err := s.adopt(ctx, job, pieces[sizeable:])
	if err != nil {
		return nil, err
	}
	job.Backend = cpu.Backend{}
	for _, rows := range apart {
		if err := s.add(progress.With(ctx, nil), job, rows, true); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// add fits one piece of the whole job.
func (s *Solution) add(ctx context.Context, whole *Job, rows []int, sketch bool) (err error) {
	job := &Job{Problem: whole.Subset(rows), Params: whole.Params, Backend: whole.Backend}
	job.Dims = min(job.Dims, len(rows)-1)
	job.Spare -= min(job.Spare, whole.Dims-job.Dims)
	recipe := s.recipe.fit
	switch {
	case len(rows) == 1:
		recipe = lonePoint
	case sketch:
		recipe = pca
	case whole.Graph != nil:
		if job.Graph, err = whole.Graph.subset(ctx, rows); err != nil {
			return err
		}
	}
	fit, err := recipe(ctx, job)
	if err != nil {
		return err
	}
	fit.Place = whole.subsetPlacer(rows, fit.Place)
	s.parts = append(s.parts, &part{Fit: fit, fitted: rows, rows: slices.Clip(rows), sketch: sketch})
	if !sketch {
		s.Residual, s.Converged = max(s.Residual, fit.Residual), s.Converged && fit.Converged
	}
	if s.Approximation == "" {
		s.Approximation = fit.Approximation
	}
	return nil
}

func lonePoint(context.Context, *Job) (*Fit, error) {
	place := func(_ context.Context, _ backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		return mat.NewDense(rowCount(queries), 1, nil), nil
	}
	return &Fit{Coords: mat.NewDense(1, 1, nil), Values: []float64{0}, Converged: true, Place: place}, nil
}

// owners returns the part of each row, or -1 where it has none yet.
func (s *Solution) owners() []int {
	owner := slices.Repeat([]int{-1}, s.problem.Len())
	for i, part := range s.parts {
		for _, row := range part.rows {
			owner[row] = i
		}
	}
	return owner
}

// Bytes is the memory that the fitted coordinates and their placers hold, roughly.
func (s *Solution) Bytes() int64 {
	return 8 * int64(len(s.Piece)) * int64(3+2*len(s.parts[0].Values))
}
