package diagnose

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/advice"
)

// checkNearlyApart reports a group that hangs on the rest by so little that the first
// coordinate only marks it off, and no coordinate is left to show its shape.
func checkNearlyApart(ctx context.Context, d *diagnosis) error {
	if d.picture.Dot == nil || d.reported(Localized, NarrowKernel, ClosedGroups) {
		return nil
	}
	rows := d.inputRows(d.picture.Dot)
	remedy, err := d.otherSetting(ctx)
	d.report(Finding{Kind: NearlyApart, Rows: rows, Remedy: remedy, evident: true},
		"A group of %s is nearly apart from the rest. The first coordinate only tells the two apart, and the group shrinks to a dot. Embed it by itself to see its shape.",
		advice.Count(len(rows), "row"))
	return err
}
