package method

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/eigen"
)

// A picture is often followed by a request for further coordinates. Beyond manyRows a second solve takes too long to wait for.
const (
	manyRows   = 200_000
	usualModes = 10
)

// spareDims is how many further eigenvectors are solved for n rows. Independent chooses
// among them, and LLE's cost little once its matrix has been factored.
func (r Recipe) spareDims(p Params, n int) int {
	if r.Rebuilds && n > manyRows {
		return max(p.spareDims(), usualModes-p.Dims)
	}
	return p.spareDims()
}

// Widened returns the solution with its first dims coordinates, or nil if it has not solved so many.
func (s *Solution) Widened(dims int) *Solution {
	if s.parts[0].Coords.RawMatrix().Cols < dims {
		return nil
	}
	wide := *s
	wide.Params.Dims, wide.Params.Independent = dims, false
	return &wide
}

type roughKey struct{}

// Roughly returns the context in which to solve for further coordinates. For a walk on many rows, it asks for fewer digits.
func (s *Solution) Roughly(ctx context.Context) context.Context {
	if s.Problem.Len() <= manyRows || s.Params.Exact || !s.Recipe.Walks {
		return ctx
	}
	return context.WithValue(ctx, roughKey{}, true)
}

// IsRough reports whether Roughly made ctx.
func IsRough(ctx context.Context) bool { return ctx.Value(roughKey{}) != nil }

// modeSettings says how well a walk's modes are wanted. Rough ones are as good as a colour or a plot can show.
func modeSettings(ctx context.Context) eigen.Settings {
	if IsRough(ctx) {
		return eigen.Settings{Tolerance: 0.01, Slack: 1e-3}
	}
	return eigen.Settings{Tolerance: 1e-4}
}
