package method

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// Solution holds a fit of each piece of a problem. Layout puts them in one picture.
type Solution struct {
	Problem *Problem
	Recipe  Recipe
	// Params are those that gave the solution, with nothing left to choose.
	Params Params
	// Given are those that were asked for.
	Given Params
	// Graph is nil unless the recipe links rows by one.
	Graph *Graph
	// Piece numbers each row's piece, from 0 for the largest.
	Piece  []int
	Pieces int

	Residual      float64
	Converged     bool
	Approximation string
	// Recall is the measured share of the true neighbours that an approximate search found, and 0 if none was used.
	Recall float64

	detached bool // Params.Detach made some of the pieces.
	parts    []*part
}

// part is a piece, with the stray rows that were placed in it.
type part struct {
	*Fit
	fitted []int // These are the piece's own rows.
	rows   []int // Coords has these rows: the fitted ones, then the strays.
	sketch bool  // The piece is too small for the recipe, so PCA drew it.
}

// solvePieces runs a recipe on each sizeable piece of the problem. Rows of a smaller
// piece are placed in a sizeable one as new points if they lie near it, and
// otherwise stay a part of their own.
func solvePieces(ctx context.Context, p *Problem, recipe Recipe, params Params, b backend.Backend) (s *Solution, err error) {
	if err := recipe.checkK(params, p.Len()); err != nil {
		return nil, err
	}
	job := &Job{Problem: p, Params: params, Backend: b, spare: recipe.spareDims(params, p.Len())}
	job.Dims += job.spare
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
	s = &Solution{Problem: p, Recipe: recipe, Params: params, Graph: job.Graph, Piece: huge.Make[int](p.Len()), Pieces: len(pieces), detached: detached, Converged: true}
	for number, rows := range pieces {
		for _, row := range rows {
			s.Piece[row] = number
		}
	}

	if recipe.Settles {
		pieces = [][]int{pick.All(p.Len())}
	}
	sizeable := 1
	for sizeable < len(pieces) && len(pieces[sizeable]) >= max(job.Dims+2, min(p.Len()/100, fewRows)) {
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
	job := whole.subset(rows)
	job.Dims = min(job.Dims, len(rows)-1)
	job.spare = max(0, whole.spare-(whole.Dims-job.Dims))
	if len(rows) == whole.Len() {
		job.Show = progress.Positions(ctx)
	}
	recipe := s.Recipe.Fit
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
	if fit.Place == nil {
		fit.Place = rebuildingPlacer(job, fit.Coords)
	}
	fit.Place = whole.Problem.subsetPlacer(rows, fit.Place)
	s.parts = append(s.parts, &part{Fit: fit, fitted: rows, rows: slices.Clip(rows), sketch: sketch})
	if !sketch && fit.Values != nil {
		s.Residual = max(s.Residual, fit.Residual)
		s.Converged = s.Converged && fit.Converged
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
	owner := slices.Repeat([]int{-1}, s.Problem.Len())
	for i, part := range s.parts {
		for _, row := range part.rows {
			owner[row] = i
		}
	}
	return owner
}

// GapRatio is that of the largest piece's fit.
func (s *Solution) GapRatio() float64 {
	main, last := s.parts[0], s.Params.Dims-1
	if len(main.Values) > s.Params.Dims && !s.Params.Independent {
		return main.Values[last] / main.Values[last+1] // Only LLE has such spare values, and they ascend.
	}
	return main.GapRatio
}

// Bytes is the memory that the fitted coordinates and their placers hold, roughly.
func (s *Solution) Bytes() int64 {
	return 8 * int64(len(s.Piece)) * int64(3+2*s.parts[0].Coords.RawMatrix().Cols)
}
