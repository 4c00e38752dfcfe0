package method

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// QuickRows is the size of a sample that shows the broad shape of the data, and is solved in milliseconds.
const QuickRows = 500

// TrialRows is the least size of a sample that is dense enough to show the faults of a graph.
const TrialRows = 2048

// Picture is a layout with the measurements by which defaults and diagnosis judge it. It is for one goroutine.
type Picture struct {
	Solution *Solution
	*Layout
	// Main holds the coordinates of the largest piece, and MainRows its rows of the problem.
	Main     *mat.Dense
	MainRows []int
	// Spikes are the coordinates of Main that a few rows take over.
	Spikes []quality.Spike
	// Dot lists the rows of Main that a spectral method has shrunk to a dot, if there are any.
	Dot []int

	t float64
	// These hold, for each sample, its estimate and the trustworthiness of its own picture by the same parameters.
	estimates map[*Problem]quality.Estimate
	redrawn   map[*Problem]float64
}

// Picture lays the solution out as Layout does, after t steps if the method takes steps.
func (s *Solution) Picture(ctx context.Context, t float64) (*Picture, error) {
	t = s.Recipe.Used(Params{T: t}).T
	layout, err := s.Layout(ctx, t)
	if err != nil {
		return nil, err
	}
	return layout.Picture(t), nil
}

// Picture measures a layout that was made after t steps.
func (l *Layout) Picture(t float64) *Picture {
	pic := &Picture{Solution: l.solution, Layout: l, t: t, estimates: map[*Problem]quality.Estimate{}, redrawn: map[*Problem]float64{}}
	pic.Main, pic.MainRows = l.MainPiece()
	pic.Spikes = quality.Spikes(pic.Main, quality.SpikeShare)
	if r := l.solution.Recipe; r.Walks || r.Directed {
		pic.Dot = quality.Dot(pic.Main)
	}
	return pic
}

// Flaws counts the kinds of fault that trustworthiness overlooks, since it sees only the ranks of distances.
func (pic *Picture) Flaws() (count int) {
	for _, flawed := range []bool{pic.Spikes != nil, pic.Dot != nil} {
		if flawed {
			count++
		}
	}
	return count
}

// Estimate gives the trustworthiness of the picture.
func (pic *Picture) Estimate(ctx context.Context) (quality.Estimate, error) {
	return pic.estimateOn(ctx, Sample{Problem: pic.Solution.Problem})
}

// estimateOn estimates the trustworthiness of the picture as if the sample's rows were all that it had.
func (pic *Picture) estimateOn(ctx context.Context, s Sample) (quality.Estimate, error) {
	if r, known := pic.estimates[s.Problem]; known {
		return r, nil
	}
	r, err := s.Estimate(ctx, s.Of(pic.Coords))
	if err == nil {
		pic.estimates[s.Problem] = r
	}
	return r, err
}

// These stand for a problem's estimator, and its sample of some size, among the Stages.
type (
	estimatorKey struct{}
	sampleKey    int
)

// Estimate gives the trustworthiness of coordinates that have a row for each of the problem's.
func (p *Problem) Estimate(ctx context.Context, y *mat.Dense) (quality.Estimate, error) {
	ctx = progress.With(ctx, nil)
	estimator, err := p.estimator(ctx)
	if err != nil {
		return quality.Estimate{}, err
	}
	return estimator.Estimate(ctx, y)
}

func (p *Problem) estimator(ctx context.Context) (*quality.Estimator, error) {
	return cache.Get(ctx, p.Stages, estimatorKey{}, (*quality.Estimator).Bytes, func(ctx context.Context) (*quality.Estimator, error) {
		return quality.NewEstimator(ctx, p.Points, p.Mass)
	})
}

// Sample is some rows of a problem, as a problem of their own.
type Sample struct {
	*Problem
	// Rows is nil if the sample is the whole.
	Rows []int
}

// Sample returns about size rows, always the same. It returns all unless that would at least halve the work.
func (p *Problem) Sample(ctx context.Context, size int) (Sample, error) {
	if p.Len() <= 2*size {
		return Sample{Problem: p}, nil
	}
	bytes := func(s Sample) int64 { return 8 * int64(s.Len()) * int64(s.Columns()+2) }
	return cache.Get(ctx, p.Stages, sampleKey(size), bytes, func(ctx context.Context) (Sample, error) {
		rows := pick.Sample(p.Len(), size)
		s := Sample{p.Subset(rows), rows}
		if p.Stages != nil {
			s.Stages = p.Stages.Scope(ctx)
		}
		return s, nil
	})
}

// Whole says whether the sample has every row.
func (s Sample) Whole() bool { return s.Rows == nil }

// Of returns the sample's rows of a matrix that has one for each of the whole problem's.
func (s Sample) Of(y *mat.Dense) *mat.Dense {
	if s.Whole() {
		return y
	}
	return pick.Rows(y, s.Rows)
}

// Trial compares a picture with the one that other parameters give.
type Trial struct {
	// Before and After are the trustworthiness of each, on the same rows.
	Before, After float64
	Sample        Sample
	// Picture is the other one, of the sample. It is nil if only its coordinates were estimated.
	Picture *Picture
}

// Try solves a sample of about size rows with the parameters p, which suit the whole.
// On a sample, whatever p leaves out gets the first choice and no fallback.
func (pic *Picture) Try(ctx context.Context, p Params, size int, b backend.Backend) (t Trial, err error) {
	ctx = progress.Silenced(ctx)
	sample, err := pic.Solution.Problem.Sample(ctx, size)
	if err != nil {
		return t, err
	}
	t.Sample = sample
	if t.Picture, t.After, err = pic.redraw(ctx, p, sample, b); err != nil {
		return t, err
	}
	before, err := pic.estimateOn(ctx, sample)
	if t.Before = before.Trustworthiness; err != nil || sample.Whole() || t.After < t.Before || p.Dims != pic.Solution.Params.Dims {
		return t, err
	}
	// A picture that was made for just these rows has an edge over one that was made for all.
	if _, known := pic.redrawn[sample.Problem]; !known {
		_, pic.redrawn[sample.Problem], _ = pic.redraw(ctx, pic.Solution.Params, sample, b) // A failure scores 0.
	}
	t.Before = max(t.Before, pic.redrawn[sample.Problem])
	return t, ctx.Err()
}

// redraw returns the picture of a sample by the parameters p, and its trustworthiness.
func (pic *Picture) redraw(ctx context.Context, p Params, sample Sample, b backend.Backend) (*Picture, float64, error) {
	whole := pic.Solution.Problem
	recipe, err := Lookup(pic.Solution.Recipe.Name)
	if err != nil {
		return nil, 0, err
	}
	if !sample.Whole() && recipe.Links != AllPairs && p.Radius+p.Sigma2 > 0 && !whole.IsSpannedBy(p.Sigma2) {
		ratio, err := sample.SpacingOver(ctx, whole, b)
		if err != nil {
			return nil, 0, err
		}
		p = p.Scaled(ratio)
	}
	p.K = min(p.K, sample.Len()-1)
	var s *Solution
	if sample.Whole() {
		s, err = Solve(ctx, whole, recipe, p, b)
	} else {
		s, err = Chooser{sample.Problem, recipe.on(whole, p), b}.solve(ctx, p)
	}
	if err != nil {
		return nil, 0, err
	}
	other, err := s.Picture(ctx, pic.t)
	if err != nil {
		return nil, 0, err
	}
	estimate, err := other.Estimate(ctx)
	return other, estimate.Trustworthiness, err
}

// Spacing is the median distance from a row to its twelfth neighbour.
func (p *Problem) Spacing(ctx context.Context, b backend.Backend) (float64, error) {
	nb, err := p.Neighbors(ctx, b, min(UsualK, p.Len()-1))
	if err != nil {
		return 0, err
	}
	distances, err := neighborDistances(ctx, nb, nb.K)
	if err != nil {
		return 0, err
	}
	return distances[len(distances)/2], nil
}

// SpacingOver is how many times farther a row's neighbours are in p than in other.
func (p *Problem) SpacingOver(ctx context.Context, other *Problem, b backend.Backend) (float64, error) {
	own, err := p.Spacing(ctx, b)
	if err != nil {
		return 0, err
	}
	theirs, err := other.Spacing(ctx, b)
	return own / theirs, err
}
