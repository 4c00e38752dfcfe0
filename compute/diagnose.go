package compute

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// Diagnose returns what went wrong, if anything, with causes before their
// symptoms and mere notes last. It never looks at ground truth.
func (e *Embedding) Diagnose(ctx context.Context) ([]Finding, error) {
	recipe, err := e.Options.Method.recipe()
	if err != nil {
		return nil, err
	}
	x := &exam{Embedding: e, recipe: recipe}
	x.main, x.mainRows = mainPiece(e.solution, e.layout)
	_, err = e.data.processor.run(ctx, func(b backend.Backend) error {
		x.backend, x.findings = b, nil
		for _, check := range []func(context.Context) error{
			x.checkScale, x.checkKernel, x.checkPieces, x.checkClosedGroups, x.checkShortCircuits,
			x.checkConvergence, x.checkSpikes, x.checkHarmonics, x.checkGeodesics, x.checkFolds,
		} {
			if err := check(ctx); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	x.addNotes()
	return x.findings, nil
}

// exam collects the findings of one embedding.
type exam struct {
	*Embedding
	recipe   method.Recipe
	backend  backend.Backend
	main     *mat.Dense // the largest piece's coordinates
	mainRows []int      // and its rows of the problem
	findings []Finding
}

// report adds a finding.
func (x *exam) report(f Finding, format string, args ...any) {
	f.Message, f.Rows = fmt.Sprintf(format, args...), slices.Compact(slices.Sorted(slices.Values(f.Rows)))
	x.findings = append(x.findings, f)
}

// remedy returns the remedy that turns the embedding's options into better, which
// differs in one, to three digits. It is nil if they are the same.
func (x *exam) remedy(better Options) *Remedy {
	for _, p := range Parameters() {
		now, value := x.Options.Get(p.Name), better.Get(p.Name)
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
		return &Remedy{Label: verb + " " + strings.ToLower(p.Title), Param: p.Name, Value: value}
	}
	return nil
}

func (x *exam) checkScale(context.Context) error {
	if metric := x.data.input.Metric; metric == Precomputed || metric == Cosine {
		return nil
	}
	if column, share := quality.DominantColumn(x.data.problem.X); column >= 0 {
		remedy := &Remedy{Label: "Standardise the columns", Param: "standardize", Value: 1}
		x.report(Finding{Kind: Scale, Remedy: remedy},
			"Feature %d holds %.4g%% of the variance, so distances all but ignore the narrower columns. That is wrong if their units differ.",
			column+1, 100*share)
	}
	return nil
}

// addNotes reports what was done to the data or the computation.
func (x *exam) addNotes() {
	d := x.data
	if rows := pick.Where(len(d.site), func(row int) bool { return d.site[row] < 0 }); len(rows) > 0 {
		x.report(Finding{Kind: Missing, Rows: rows},
			"A missing value leaves %s without coordinates: %s.", counted(len(rows), "row"), rowList(rows))
	}
	if rows := pick.Where(len(d.site), func(row int) bool { return d.site[row] >= 0 && d.first[d.site[row]] != row }); len(rows) > 0 {
		x.report(Finding{Kind: Duplicates, Rows: rows},
			"The data has %s: %s. A copy gets the coordinates of the row it repeats, and takes no neighbour's place.",
			counted(len(rows), "repeated row"), rowList(rows))
	}
	if x.Approximation != "" {
		x.report(Finding{Kind: Approximation}, "This is an approximation, from %s.", x.Approximation)
	}
	if x.Fallback != "" {
		x.report(Finding{Kind: Fallback}, "The GPU failed, so the CPU finished the work: %s.", x.Fallback)
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// rowList names the first few rows, counting from 1.
func rowList(rows []int) string {
	const named = 5
	if len(rows) == 1 {
		return fmt.Sprint("row ", rows[0]+1)
	}
	list := fmt.Sprint("rows ", rows[0]+1)
	for _, row := range rows[1:min(named, len(rows)-1)] {
		list += fmt.Sprint(", ", row+1)
	}
	if len(rows) > named+1 {
		return fmt.Sprintf("%s and %d more", list, len(rows)-named)
	}
	return fmt.Sprint(list, " and ", rows[len(rows)-1]+1)
}
