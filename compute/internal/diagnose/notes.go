package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// addNotes reports what was done to the data or the computation.
func addNotes(_ context.Context, d *diagnosis) error {
	if rows := pick.Where(len(d.DistinctOf), func(row int) bool { return d.DistinctOf[row] < 0 && d.DistinctOf[row] != Omitted }); len(rows) > 0 {
		d.report(Finding{Kind: Missing, Rows: rows},
			"A missing value leaves %s without coordinates: %s.", advice.Count(len(rows), "row"), rowList(rows))
	}
	if rows := pick.Where(len(d.DistinctOf), func(row int) bool { return d.DistinctOf[row] >= 0 && d.InputRow[d.DistinctOf[row]] != row }); len(rows) > 0 {
		d.report(Finding{Kind: Duplicates, Rows: rows},
			"The data has %s: %s. A copy, even one that differs by rounding, gets the coordinates of the row it repeats, and takes no neighbour's place.",
			advice.Count(len(rows), "repeated row"), rowList(rows))
	}
	if d.Solution.Approximation != "" {
		d.report(Finding{Kind: Approximation}, "This is an approximation, from %s.", d.Solution.Approximation)
	}
	if d.Fallback != "" {
		d.report(Finding{Kind: Fallback}, "The GPU failed, so the CPU finished the work: %s.", d.Fallback)
	}
	return nil
}
