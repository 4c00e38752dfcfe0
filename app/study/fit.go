package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Status says whether a fit can be trusted. All but OK and Failed are degenerate
// fits, which are scored like any other.
type Status string

// The statuses. A fit has the first that applies.
const (
	Failed       Status = "failed"       // no embedding: scored as if all points lay in one place
	Unconverged  Status = "unconverged"  // the eigensolver reached its bound on work
	Disconnected Status = "disconnected" // the graph or kernel is in pieces
	Localized    Status = "localized"    // one row holds most of a coordinate
	OK           Status = "ok"
)

// Troubles lists the statuses other than OK.
func Troubles() []Status { return []Status{Failed, Unconverged, Disconnected, Localized} }

// Fit is the outcome of one candidate on one sample.
type Fit struct {
	Candidate
	Scores  [2]float64 `json:"scores"` // by Measure
	Status  Status     `json:"status"`
	Pieces  int        `json:"pieces,omitempty"`
	Backend string     `json:"backend,omitempty"`
	Error   string     `json:"error,omitempty"`
}

// fitter runs several fits at once, which fills the cores that a solver's serial parts leave idle.
type fitter struct {
	runner compute.Runner
	width  int
	slots  *semaphore.Weighted
}

// newFitter keeps the n × n matrices of simultaneous fits within a budget.
func newFitter(processor *compute.Processor, n int) fitter {
	const budget = 2 << 30
	width := max(1, min(runtime.GOMAXPROCS(0), budget/4/n/n))
	return fitter{compute.Runner{Processor: processor}, width, semaphore.NewWeighted(int64(width))}
}

// Search tries the whole grid of each curve on one sample, as a run does on a tuning sample.
func Search(ctx context.Context, processor *compute.Processor, p compute.Pipeline, curves []string) ([]Fit, error) {
	f := newFitter(processor, p.Size())
	s, err := f.runner.Load(ctx, p)
	if err != nil {
		return nil, err
	}
	return f.fitAll(ctx, s, grids(s.Data, curves))
}

func grids(d *dataset.Dataset, curves []string) []Candidate {
	variance := totalVariance(d.X)
	var candidates []Candidate
	for _, curve := range curves {
		candidates = append(candidates, grid(curve, variance)...)
	}
	return candidates
}

// fitAll fits the candidates to one sample, so that they
// share its neighbour search. Those that differ only in t follow one another,
// and so share their solve.
func (f fitter) fitAll(ctx context.Context, s *compute.Sample, candidates []Candidate) ([]Fit, error) {
	fits := make([]Fit, len(candidates))
	group, ctx := errgroup.WithContext(compute.WithProgress(ctx, nil))
	group.SetLimit(f.width)
	for next := 0; next < len(candidates); {
		first := next
		for next < len(candidates) && sameSolve(candidates[first], candidates[next]) {
			next++
		}
		end := next
		group.Go(func() (err error) {
			if err := f.slots.Acquire(ctx, 1); err != nil {
				return err
			}
			defer f.slots.Release(1)
			for i := first; i < end && err == nil; i++ {
				fits[i], err = fit(ctx, s, candidates[i])
			}
			return err
		})
	}
	return fits, group.Wait()
}

func sameSolve(a, b Candidate) bool {
	a.T = b.T
	return a == b
}

// fit returns an error only for a cancel. Any other failure is a result.
func fit(ctx context.Context, s *compute.Sample, c Candidate) (Fit, error) {
	f, err := attempt(ctx, s, c)
	if ctx.Err() != nil {
		return f, ctx.Err()
	}
	if err != nil {
		f = Fit{Candidate: c, Status: Failed, Error: err.Error()}
		f.Scores, err = score(ctx, s, mat.NewDense(s.Data.Len(), 1, nil))
	}
	return f, err
}

func attempt(ctx context.Context, s *compute.Sample, c Candidate) (f Fit, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	f = Fit{Candidate: c, Status: OK}
	coords := s.Data.Sheet
	if c.Method != Floor {
		e, err := s.Embed(ctx, c.Options())
		if err != nil {
			return f, err
		}
		coords, f.Status, f.Pieces, f.Backend = e.Coords, status(e), e.Pieces, e.Backend
	}
	f.Scores, err = score(ctx, s, coords)
	return f, err
}

func score(ctx context.Context, sample *compute.Sample, coords *mat.Dense) (scores [2]float64, err error) {
	s, err := sample.Truth().Score(ctx, coords)
	if err != nil {
		return scores, err
	}
	if sum := s.QClas + s.QReg; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return scores, errors.New("the embedding's scores are not finite")
	}
	return [2]float64{QClas: s.QClas, QReg: s.QReg}, nil
}

func status(e *compute.Embedding) Status {
	switch {
	case !e.Converged:
		return Unconverged
	case e.Pieces > 1:
		return Disconnected
	case isLocalized(e.Coords):
		return Localized
	}
	return OK
}

// isLocalized reports whether one row holds over half of a coordinate's squared weight.
func isLocalized(coords *mat.Dense) bool {
	for j := range coords.RawMatrix().Cols {
		column := mat.Col(nil, j, coords)
		if floats.Norm(column, math.Inf(1)) > floats.Norm(column, 2)/math.Sqrt2 {
			return true
		}
	}
	return false
}
