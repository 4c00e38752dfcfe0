package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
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
	// Converged is false if the solver gave up.
	Converged bool
	// Fallback says why the CPU finished what the GPU began, if it did.
	Fallback string
}

// checks run in this order, which puts causes before their symptoms and mere notes last.
var checks = []func(context.Context, *diagnosis) error{
	checkScale, checkKernel, checkPieces, checkClosedGroups, checkShortCircuits,
	checkConvergence, checkSpikes, checkHarmonics, checkGeodesics, checkTears, checkFalseClusters, checkFolds, addNotes,
}

// Run returns the findings of an embedding.
func Run(ctx context.Context, c Case, b backend.Backend) ([]Finding, error) {
	s := c.Solution
	d := &diagnosis{Case: c, Chooser: method.Chooser{Problem: s.Problem, Recipe: s.Recipe, Backend: b}, params: s.Params}
	d.main, d.mainRows = c.Layout.MainPiece()
	for _, check := range checks {
		if err := check(ctx, d); err != nil {
			return nil, err
		}
	}
	return d.findings, ctx.Err()
}

// diagnosis collects the findings of one embedding.
type diagnosis struct {
	Case
	method.Chooser
	params   method.Params
	main     *mat.Dense // The largest piece has these coordinates,
	mainRows []int      // and these rows of the problem.
	findings []Finding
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

// remedy returns the remedy that turns the embedding's parameters into better, which
// differs in one, to three digits. It is nil if they are the same.
func (d *diagnosis) remedy(better method.Params) *advice.Remedy {
	for _, p := range method.Parameters {
		now, value := d.params.Scaled(d.Unit).Get(p.Name), better.Scaled(d.Unit).Get(p.Name)
		if value == now {
			continue
		}
		verb := "Raise"
		if value < now {
			verb = "Lower"
		}
		if !p.Integer {
			value, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
		}
		return new(advice.Set(verb+" "+strings.ToLower(p.Title), p.Name, value))
	}
	return nil
}
