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
	witnessCount = 4
	// leeway is the relative error, beyond that of long sums, which a sound device stays well within.
	leeway = 1e-3
	// tiny covers entries that float32 loses to underflow.
	tiny = 1e-30
)

// witness is one row of a result over all pairs, computed on the CPU.
type witness struct {
	row    int
	values []float64
}

// distanceWitnesses measures from a few queries, or rows of p if there are none, to all rows of p.
func distanceWitnesses(ctx context.Context, p backend.Points, queries *mat.Dense) ([]witness, error) {
	queries = cmp.Or(queries, p.X)
	var witnesses []witness
	for _, row := range pick.Sample(queries.RawMatrix().Rows, witnessCount) {
		witnesses = append(witnesses, witness{row, make([]float64, p.Len())})
	}
	return witnesses, parallel.For(ctx, p.Len(), 256, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			for _, w := range witnesses {
				w.values[j] = p.Distance(queries.RawRowView(w.row), j)
			}
		}
	})
}

// checkNearest makes sure that no row is nearer than the last on a list without being on it.
// The listed distances need no check, since the CPU measured them.
func checkNearest(witnesses []witness, lists *backend.Neighbors, own bool) error {
	for _, w := range witnesses {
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

// checkWithin makes sure that no row within a witness's radius was missed.
func checkWithin(witnesses []witness, hits [][]nearest.Hit, radius []float64) error {
	for _, w := range witnesses {
		due := pick.Where(len(w.values), func(j int) bool { return j != w.row && w.values[j] <= radius[w.row] })
		if len(due) != len(hits[w.row]) {
			return errWrong
		}
	}
	return nil
}

// entryWitness is a row of a matrix, with the most by which the device's entries may differ from it in total.
type entryWitness struct {
	witness
	slack float64
}

// newEntryWitness turns distances into entries, in place. Each distance may err by a relative amount.
func newEntryWitness(w witness, e backend.Entry, relative float64) entryWitness {
	slack := 0.0
	for j, distance := range w.values {
		w.values[j] = e.At(distance)
		slack += math.Abs(e.At(distance*(1-min(relative, 1)))-w.values[j]) + leeway*math.Abs(w.values[j]) + tiny
	}
	return entryWitness{w, slack}
}

// entryWitnesses returns a few rows of Cross, or of Pairwise if there are no queries.
func entryWitnesses(ctx context.Context, l *layout, p backend.Points, queries *mat.Dense, e backend.Entry) ([]entryWitness, error) {
	distances, err := distanceWitnesses(ctx, p, queries)
	if err != nil {
		return nil, err
	}
	witnesses := make([]entryWitness, len(distances))
	return witnesses, parallel.For(ctx, len(distances), 1, func(i, _ int) {
		w := newEntryWitness(distances[i], e, leeway+l.growth())
		if queries == nil {
			w.values[w.row] = 0
		}
		witnesses[i] = w
	})
}

// pathWitnesses returns a few rows of Geodesics.
func pathWitnesses(ctx context.Context, graph *sparse.CSR) ([]entryWitness, error) {
	n, _ := graph.Dims()
	sources := pick.Sample(n, witnessCount)
	paths, err := neighbors.Distances(progress.With(ctx, nil), graph, sources)
	if err != nil {
		return nil, err
	}
	var witnesses []entryWitness
	for i, source := range sources {
		w := witness{source, make([]float64, n)}
		for j, length := range paths[i] {
			w.values[j] = float64(length)
		}
		witnesses = append(witnesses, newEntryWitness(w, backend.Entry{Form: backend.Squared}, leeway+float64(n)*unit))
	}
	return witnesses, nil
}

// agrees reports whether the error in a sum over the row, with weights up to largest, is within its slack. NaN is not.
func (w entryWitness) agrees(difference, largest float64) bool {
	return math.Abs(difference) <= w.slack*largest
}

// checkEntries compares the witnesses with their rows of a matrix that is stored row by row.
func checkEntries(witnesses []entryWitness, entries []float32) error {
	for _, w := range witnesses {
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

// checkProduct compares the witnesses' entries of a matrix's product with a vector, whose largest magnitude is given.
// It is the only check of the matrix itself, which never leaves the device.
func checkProduct(witnesses []entryWitness, product, vector []float64, largest float64) error {
	for _, w := range witnesses {
		if !w.agrees(product[w.row]-floats.Dot(w.values, vector), largest) {
			return errWrong
		}
	}
	return nil
}
