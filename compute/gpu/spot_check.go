//go:build cgo

package gpu

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/nearest"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

var errWrong = errors.New("the GPU gave a result that differs from the CPU's")

const (
	spotCheckCount = 4
	// leeway is the relative error, beyond that of long sums, which a sound device stays well within.
	leeway = 1e-3
	// tiny covers entries that float32 loses to underflow.
	tiny = 1e-30
)

// spotCheck is one row of a result over all pairs, computed on the CPU.
type spotCheck struct {
	row    int
	values []float64
}

// distanceSpotChecks measures from a few queries, or rows of p if there are none, to all rows of p.
func distanceSpotChecks(ctx context.Context, p backend.Points, queries *mat.Dense) ([]spotCheck, error) {
	queries = cmp.Or(queries, p.X)
	var spotChecks []spotCheck
	for _, row := range pick.Sample(queries.RawMatrix().Rows, spotCheckCount) {
		spotChecks = append(spotChecks, spotCheck{row, make([]float64, p.Len())})
	}
	return spotChecks, parallel.For(ctx, p.Len(), 256, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			for _, w := range spotChecks {
				w.values[j] = p.Distance(queries.RawRowView(w.row), j)
			}
		}
	})
}

// checkNearest makes sure that no row is nearer than the last on a list without being on it.
// The listed distances need no check, since the CPU measured them.
func checkNearest(spotChecks []spotCheck, lists *backend.Neighbors, own bool) error {
	for _, w := range spotChecks {
		rows, distances := lists.Row(w.row)
		last, limit := int(rows[lists.K-1]), distances[lists.K-1]
		due := pick.Where(len(w.values), func(j int) bool {
			return (!own || j != w.row) && (w.values[j] < limit || w.values[j] == limit && j <= last)
		})
		if len(due) != lists.K {
			return errWrong
		}
	}
	return nil
}

// checkWithin makes sure that no row within a spot check's radius was missed.
func checkWithin(spotChecks []spotCheck, hits [][]nearest.Hit, radius []float64) error {
	for _, w := range spotChecks {
		due := pick.Where(len(w.values), func(j int) bool { return j != w.row && w.values[j] <= radius[w.row] })
		if len(due) != len(hits[w.row]) {
			return errWrong
		}
	}
	return nil
}

// entrySpotCheck is a row of a matrix, with the most by which the device's entries may differ from it in total.
type entrySpotCheck struct {
	spotCheck
	slack float64
}

// newEntrySpotCheck turns distances into entries, in place. Each distance may err by a relative amount.
func newEntrySpotCheck(w spotCheck, e backend.Entry, relative float64) entrySpotCheck {
	slack := 0.0
	for j, distance := range w.values {
		w.values[j] = e.At(distance)
		slack += math.Abs(e.At(distance*(1-min(relative, 1)))-w.values[j]) + leeway*math.Abs(w.values[j]) + tiny
	}
	return entrySpotCheck{w, slack}
}

// entrySpotChecks returns a few rows of Cross, or of Pairwise if there are no queries.
func entrySpotChecks(ctx context.Context, l *layout, p backend.Points, queries *mat.Dense, e backend.Entry) ([]entrySpotCheck, error) {
	distances, err := distanceSpotChecks(ctx, p, queries)
	if err != nil {
		return nil, err
	}
	spotChecks := make([]entrySpotCheck, len(distances))
	return spotChecks, parallel.For(ctx, len(distances), 1, func(i, _ int) {
		w := newEntrySpotCheck(distances[i], e, leeway+l.growth())
		if queries == nil {
			w.values[w.row] = 0
		}
		spotChecks[i] = w
	})
}

// pathSpotChecks returns a few rows of Geodesics.
func pathSpotChecks(ctx context.Context, graph *sparse.CSR) ([]entrySpotCheck, error) {
	n, _ := graph.Dims()
	sources := pick.Sample(n, spotCheckCount)
	paths, err := neighbors.Distances(progress.With(ctx, nil), graph, sources)
	if err != nil {
		return nil, err
	}
	var spotChecks []entrySpotCheck
	for i, source := range sources {
		w := spotCheck{source, make([]float64, n)}
		for j, length := range paths[i] {
			w.values[j] = float64(length)
		}
		spotChecks = append(spotChecks, newEntrySpotCheck(w, backend.Entry{Form: backend.Squared}, leeway+float64(n)*unit))
	}
	return spotChecks, nil
}

// agrees reports whether the error in a sum over the row, with weights up to largest, is within its slack. NaN is not.
func (w entrySpotCheck) agrees(difference, largest float64) bool {
	return math.Abs(difference) <= w.slack*largest
}

// checkEntries compares the spot checks with their rows of a matrix that is stored row by row.
func checkEntries(spotChecks []entrySpotCheck, entries []float32) error {
	for _, w := range spotChecks {
		difference := 0.0
		for j, want := range w.values {
			difference += math.Abs(float64(entries[w.row*len(w.values)+j]) - want)
		}
		if !w.agrees(difference, 1) {
			return errWrong
		}
	}
	return nil
}

// checkProduct compares the spot checks' entries of a matrix's product with a vector, whose largest magnitude is given.
// It is the only check of the matrix itself, which never leaves the device.
func checkProduct(spotChecks []entrySpotCheck, product, vector []float64, largest float64) error {
	for _, w := range spotChecks {
		if !w.agrees(product[w.row]-floats.Dot(w.values, vector), largest) {
			return errWrong
		}
	}
	return nil
}
