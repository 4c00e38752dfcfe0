package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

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

// A fit has the first status that applies.
const (
	Failed       Status = "failed"       // There is no embedding, so it is scored as if all points lay in one place.
	Unconverged  Status = "unconverged"  // The eigensolver reached its bound on work.
	Disconnected Status = "disconnected" // The graph or kernel is in pieces.
	Localized    Status = "localized"    // One row holds most of a coordinate.
	OK           Status = "ok"
)

// Troubles lists the statuses other than OK.
func Troubles() []Status { return []Status{Failed, Unconverged, Disconnected, Localized} }

// Fit is the outcome of one candidate on one sample.
type Fit struct {
	Candidate
	Scores Scores `json:"scores"`
	// Used spells the parameters, where the method chose them.
	Used    string `json:"used,omitempty"`
	Status  Status `json:"status"`
	Pieces  int    `json:"pieces,omitempty"`
	Backend string `json:"backend,omitempty"`
	Error   string `json:"error,omitempty"`
}

// fitter runs several fits at once, which fills the cores that a solver's serial parts leave idle.
type fitter struct {
	runner   compute.Runner
	measures []Measure
	width    int
	slots    *semaphore.Weighted
}

// newFitter keeps the n × n matrices of simultaneous fits within a budget.
func newFitter(runner compute.Runner, measures []Measure, n int) fitter {
	const budget = 2 << 30
	width := max(1, min(runtime.GOMAXPROCS(0), budget/4/n/n))
	return fitter{runner, measures, width, semaphore.NewWeighted(int64(width))}
}

// Search tries the whole grid of each curve on one sample, as a run does on a tuning sample.
func Search(ctx context.Context, processor *compute.Processor, p compute.Pipeline, curves []string) ([]Fit, error) {
	f := newFitter(compute.Runner{Processor: processor}, Paper().Measures(), p.Size())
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
				fits[i], err = f.fit(ctx, s, candidates[i])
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
func (f fitter) fit(ctx context.Context, s *compute.Sample, c Candidate) (Fit, error) {
	fit, err := f.attempt(ctx, s, c)
	if ctx.Err() != nil {
		return fit, ctx.Err()
	}
	if err != nil {
		fit = Fit{Candidate: c, Status: Failed, Error: err.Error()}
		fit.Scores, err = f.errors(ctx, s, mat.NewDense(s.Data.Len(), 1, nil))
	}
	return fit, err
}

func (f fitter) attempt(ctx context.Context, s *compute.Sample, c Candidate) (fit Fit, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	fit = Fit{Candidate: c, Status: OK}
	coords := s.Data.Sheet
	if c.Method != Floor {
		e, err := s.Embed(ctx, c.Options())
		if err != nil {
			return fit, err
		}
		coords = e.Coords
		fit.Status = status(e)
		fit.Pieces = e.Pieces
		fit.Backend = e.Backend
		if c.Parameters() == "" {
			fit.Used = spellUsed(e.Options)
		}
	}
	if fit.Scores, err = f.errors(ctx, s, coords); err != nil || !slices.Contains(f.measures, Kept) {
		return fit, err
	}
	if fit.Scores[Kept], err = s.Engine.NeighborsKept(ctx, coords); err != nil {
		return fit, err
	}
	fit.Scores[Agreement], err = s.Agreement(ctx, c.Options(), coords)
	return fit, cmp.Or(err, checkFinite(fit.Scores))
}

// errors returns the scores against ground truth that the study has.
func (f fitter) errors(ctx context.Context, sample *compute.Sample, coords *mat.Dense) (scores Scores, err error) {
	s, err := sample.Truth().Score(ctx, coords)
	if err != nil {
		return scores, err
	}
	all := Scores{QClas: s.QClas, QReg: s.QReg}
	for _, m := range f.measures {
		scores[m] = all[m]
	}
	return scores, checkFinite(scores)
}

func checkFinite(scores Scores) error {
	if sum := floats.Sum(scores[:]); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("the embedding's scores are not finite")
	}
	return nil
}

// spellUsed names the numbers among some options that are not the same for all data, as in "k=12".
func spellUsed(o compute.Options) string {
	var parts []string
	for _, p := range compute.Parameters() {
		if value := o.Get(p.Name); value != p.Default && value != 0 && !p.Switch {
			parts = append(parts, fmt.Sprintf("%s=%g", p.Name, fourDigits(value)))
		}
	}
	return strings.Join(parts, " ")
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
		column := slices.DeleteFunc(mat.Col(nil, j, coords), math.IsNaN)
		if floats.Norm(column, math.Inf(1)) > floats.Norm(column, 2)/math.Sqrt2 {
			return true
		}
	}
	return false
}
