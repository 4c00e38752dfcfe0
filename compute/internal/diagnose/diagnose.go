package diagnose

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
	"github.com/unroll-app/unroll/compute/internal/threshold"
)

// Omitted stands in Case.DistinctOf for a row that was left out on purpose.
const Omitted = -2

// Case is an embedding with what diagnosis must know about it.
type Case struct {
	Solution *method.Solution
	Layout   *method.Layout
	// Unit is the length, in the input's units, of one unit of the solution's problem.
	Unit float64
	// InputRow gives the first input row behind each of the problem's distinct rows.
	InputRow []int
	// DistinctOf gives each input row's row of the problem, or -1 if it has a missing value.
	DistinctOf []int
	// Features names the input's columns. It may be nil.
	Features []string
	// Unturned, unless nil, has the problem's rows in those columns, since its own have been turned into fewer.
	Unturned *mat.Dense
	// Converged is false if the solver gave up.
	Converged bool
	// Fallback says why the CPU finished what the GPU began, if it did.
	Fallback string
	// T is the number of diffusion steps behind the layout.
	T float64
	// Shuffled, unless nil, returns the problem of some rows with each column shuffled by itself.
	Shuffled func(context.Context, backend.Points) (*method.Problem, error)
	// BeatsChance, unless nil, says whether the picture keeps clearly more neighbours than for shuffled columns.
	BeatsChance *bool
	// Stability says how well the pictures of subsets agree with this one, and whether that is enough.
	// Unless it may measure, it calls the picture stable if it does not know.
	Stability func(ctx context.Context, measure bool) (agreement float64, stable bool, err error)
}

// checks run in this order. Each may rely on what those before it found, and the dear ones come late.
var checks = []func(context.Context, *diagnosis) error{
	checkScale, checkKernel, checkPieces, checkClosedGroups, checkConvergence, checkTie, checkSpikes, checkNearlyApart,
	checkHarmonics, checkShortCircuits, checkStructure, checkGeodesics, checkTears, checkFalseClusters, checkStability, checkOverlay, addNotes,
}

// Run returns the findings of an embedding. It measures the picture, looks for causes, and tries each remedy that a check proposes.
func Run(ctx context.Context, c Case, b backend.Backend) (_ []Finding, err error) {
	s := c.Solution
	d := &diagnosis{Case: c, Problem: s.Problem, Recipe: s.Recipe, Backend: b, params: s.Params, picture: c.Layout.Picture(c.T)}
	d.main, d.mainRows = d.picture.Main, d.picture.MainRows
	if err := d.measure(ctx); err != nil {
		return nil, err
	}
	for _, check := range checks {
		known := len(d.findings)
		if err := check(ctx, d); err != nil {
			return nil, err
		}
		for i := known; i < len(d.findings); i++ {
			if d.findings[i].Remedy, err = d.tried(ctx, d.findings[i].Remedy); err != nil {
				return nil, err
			}
		}
		d.findings = slices.DeleteFunc(d.findings, d.unproven)
	}
	// Short circuits are looked for late, but cause much of the rest.
	if at := slices.IndexFunc(d.findings, func(f Finding) bool { return f.Kind == ShortCircuit }); at > 0 {
		f := d.findings[at]
		d.findings = slices.Insert(slices.Delete(d.findings, at, at+1), 0, f)
	}
	return d.findings, ctx.Err()
}

// unproven says whether a finding names a possible cause that no remedy bore out, although the picture
// is faithful or, for short circuits, the data has too many dimensions to have layers.
func (d *diagnosis) unproven(f Finding) bool {
	return f.Remedy == nil && f.IsFault() && !f.evident && (d.faithful() || f.Kind == ShortCircuit && d.solid())
}

// diagnosis collects the findings of one embedding.
type diagnosis struct {
	Case
	Problem  *method.Problem
	Recipe   method.Recipe
	Backend  backend.Backend
	params   method.Params
	picture  *method.Picture
	main     *mat.Dense // These are the coordinates of the largest piece.
	mainRows []int      // These are its rows of the problem.
	estimate quality.Estimate
	// The data spreads around a typical row in so many dimensions. That and the sample are left out if the picture is flawless.
	dimension float64
	sample    method.Sample
	findings  []Finding
}

func (d *diagnosis) chooser() method.Chooser {
	return method.Chooser{Problem: d.Problem, Recipe: d.Recipe, Backend: d.Backend}
}

func (d *diagnosis) report(f Finding, format string, args ...any) {
	f.Message = fmt.Sprintf(format, args...)
	f.Rows = slices.Compact(slices.Sorted(slices.Values(f.Rows)))
	d.findings = append(d.findings, f)
}

// reported says whether there is a finding of one of these kinds already.
func (d *diagnosis) reported(kinds ...Kind) bool {
	return slices.ContainsFunc(d.findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// inputRows renumbers some rows of the largest piece as rows of the input.
func (d *diagnosis) inputRows(inMain []int) []int {
	return pick.Values(d.InputRow, pick.Values(d.mainRows, inMain))
}

func (d *diagnosis) faithful() bool { return d.estimate.Trustworthiness >= threshold.Faithful }

// flawless says whether it is also in one piece, and has no flaw that the score overlooks.
func (d *diagnosis) flawless() bool {
	return d.faithful() && d.Solution.Pieces == 1 && d.picture.Flaws() == 0
}

// lacking says whether the picture loses more than its data excuses: as much as a faithful one may, and that
// again for each dimension that it has no room for. One that is as long as the last one shown is no excuse.
func (d *diagnosis) lacking() bool {
	excused := d.hiddenDimensions()
	if d.couldLieFlat() || excused == 1 && d.Recipe.Isometric && d.Solution.GapRatio() > threshold.CloseBehind {
		excused = 0
	}
	return d.estimate.Trustworthiness < max(threshold.Faithful-excused*(1-threshold.Faithful), threshold.Poor)
}

// perfect is the trustworthiness that leaves no room for a worthwhile gain.
const perfect = 1 - threshold.Worthwhile

// needsNoMore says whether the picture, or that of a remedy already found, leaves no other remedy a worthwhile gain.
func (d *diagnosis) needsNoMore() bool {
	return d.estimate.Trustworthiness >= perfect ||
		slices.ContainsFunc(d.findings, func(f Finding) bool { return f.Kind == Harmonic && f.Remedy.After >= perfect })
}

// explained says whether a finding accounts for what the picture loses. A few outliers in pieces of their own do
// not, and nor does a lack of structure in data that one more dimension would draw.
func (d *diagnosis) explained() bool {
	return slices.ContainsFunc(d.findings, func(f Finding) bool {
		switch n := d.Problem.Len(); f.Kind {
		case Disconnected:
			return n-len(d.mainRows) > method.MostOutliers(n)
		case NoStructure:
			return d.hiddenDimensions() > 1
		}
		return f.IsFault()
	})
}

// measure estimates the trustworthiness of the picture and, unless that is flawless, the data's dimension.
func (d *diagnosis) measure(ctx context.Context) (err error) {
	if d.estimate, err = d.picture.Estimate(ctx); err != nil || d.flawless() {
		return err
	}
	// Few columns allow a sample that is dense enough for layers to stay apart.
	if d.sample, err = d.Problem.Sample(ctx, max(method.QuickRows, 2*method.TrialRows/d.Problem.Columns())); err != nil {
		return err
	}
	listed := d.Problem
	if d.Solution.Graph == nil {
		listed = d.sample.Problem
	}
	d.dimension, err = listed.LocalDimension(ctx, d.Backend, min(method.JudgedK, listed.Len()-1))
	return err
}

// hiddenDimensions counts those of the data that the picture lacks.
func (d *diagnosis) hiddenDimensions() float64 {
	return math.Round(d.dimension) - float64(d.params.Dims)
}

// thin says whether the data has no more dimensions than the picture.
func (d *diagnosis) thin() bool { return d.hiddenDimensions() <= 0 }

// solid says whether it has more than noise could add.
func (d *diagnosis) solid() bool { return d.dimension >= float64(d.params.Dims+1) }

// couldLieFlat is thin, but lets noise add up to a dimension where no search for short circuits will find the layers.
func (d *diagnosis) couldLieFlat() bool {
	return d.thin() || d.Recipe.Links == method.AllPairs && !d.solid()
}
