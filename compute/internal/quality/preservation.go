// Package quality measures an embedding: how well it keeps the input, and how
// well it predicts ground truth, which only Classification and Regression see.
package quality

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	scoredNeighbors = 12
	maxScoredRows   = 10_000  // Larger data is scored on a sample.
	sampledRows     = 2_000   // The sample has at most so many rows.
	sampledPairs    = 1 << 29 // It shrinks to as little as a quarter, to compare no more pairs than this.
)

// Preservation says how well an embedding keeps neighbourhoods. 1 is perfect. Trustworthiness
// and continuity are those of Venna and Kaski (2001), for which chance is about 0.5.
type Preservation struct {
	// NeighborsKept is the mean share of a row's K nearest that are also among its K nearest in the embedding.
	NeighborsKept float64
	// Trustworthiness falls when neighbours in the embedding are far apart in the input.
	Trustworthiness float64
	// Continuity falls when neighbours in the input are far apart in the embedding.
	Continuity float64
	// These are the terms of the three means, with NaN for a row that was not scored.
	RowNeighborsKept, RowTrustworthiness, RowContinuity []float64
	// K is the size of a neighbourhood: 12, or fewer than half the rows.
	K int
	// Sampled is the number of rows scored if they were a sample, and 0 otherwise.
	Sampled int
}

// Neighborhoods scores the embedding y of input. Rows that are not finite in
// either are left out, and the scores are NaN if fewer than three remain. Above
// 10,000 rows it scores a seeded sample of them, each ranked against all rows.
func Neighborhoods(ctx context.Context, input backend.Points, y *mat.Dense) (*Preservation, error) {
	r, err := NewReference(ctx, input, y)
	if err != nil {
		return nil, err
	}
	return r.Preservation(ctx, y)
}

// Reference holds the input's side of the scores, which all embeddings of the same rows share.
type Reference struct {
	rows    []int // These rows of the input take part.
	k       int
	sampled int
	input   *space // It is nil if there are too few rows to score.
}

// NewReference finds the input's neighbours among the rows that are finite there and in y.
func NewReference(ctx context.Context, input backend.Points, y *mat.Dense) (r *Reference, err error) {
	rows := placedRows(y, func(i int) bool { return !slices.ContainsFunc(input.X.RawRowView(i), notFinite) })
	n := len(rows)
	r = &Reference{rows: rows, k: min(scoredNeighbors, (n-1)/2)}
	if r.k < 1 {
		return r, nil
	}
	if n > maxScoredRows {
		r.sampled = min(sampledRows, max(sampledRows/4, sampledPairs/n))
	}
	r.input, err = newSpace(ctx, input, rows, pick.Sample(n, cmp.Or(r.sampled, n)), r.k)
	return r, err
}

// Bytes estimates the memory that the reference holds.
func (r *Reference) Bytes() int64 {
	return 8*int64(len(r.rows)) + int64(cmp.Or(r.sampled, len(r.rows)))*int64(32+4*r.k)
}

// NeighborsKept is that score alone, which costs far less than the others.
func (r *Reference) NeighborsKept(ctx context.Context, y *mat.Dense) (float64, error) {
	if r.input == nil {
		return math.NaN(), nil
	}
	after, err := newSpace(ctx, backend.Points{X: y}, r.rows, r.input.queries, r.k)
	if err != nil {
		return 0, err
	}
	return r.kept(after, make([]float64, y.RawMatrix().Rows)), nil
}

// kept returns the mean share of a row's nearest that it also has in after, and puts each row's in perRow.
func (r *Reference) kept(after *space, perRow []float64) float64 {
	total := 0
	for q, nearest := range r.input.nearest {
		shared := 0
		for _, j := range after.nearest[q] {
			if slices.Contains(nearest, j) {
				shared++
			}
		}
		perRow[r.rows[r.input.queries[q]]] = float64(shared) / float64(r.k)
		total += shared
	}
	return float64(total) / float64(r.k*len(r.input.nearest))
}

// Preservation scores an embedding that places the reference's rows.
func (r *Reference) Preservation(ctx context.Context, y *mat.Dense) (*Preservation, error) {
	total := y.RawMatrix().Rows
	p := &Preservation{
		NeighborsKept: math.NaN(), Trustworthiness: math.NaN(), Continuity: math.NaN(), K: r.k, Sampled: r.sampled,
		RowNeighborsKept: undefined(total), RowTrustworthiness: undefined(total), RowContinuity: undefined(total),
	}
	if r.input == nil {
		return p, nil
	}
	before, rows, queries, n := r.input, r.rows, r.input.queries, len(r.rows)
	after, err := newSpace(ctx, backend.Points{X: y}, rows, queries, p.K)
	if err != nil {
		return nil, err
	}
	p.NeighborsKept = r.kept(after, p.RowNeighborsKept)

	stage := progress.Start(ctx, "scores", 2*len(queries))
	worst := float64(p.K) * float64(2*n-3*p.K-1) / 2
	score := func(judge, claimant *space, perRow []float64) (float64, error) {
		excess, err := judge.excessRanks(ctx, claimant.nearest, stage)
		sum := 0
		for q, e := range excess {
			perRow[rows[queries[q]]] = 1 - float64(e)/worst
			sum += e
		}
		return 1 - float64(sum)/worst/float64(len(queries)), err
	}
	if p.Trustworthiness, err = score(before, after, p.RowTrustworthiness); err != nil {
		return nil, err
	}
	if p.Continuity, err = score(after, before, p.RowContinuity); err != nil {
		return nil, err
	}
	return p, nil
}

func pickPoints(ctx context.Context, p backend.Points, rows []int) (backend.Points, error) {
	x, err := nearUnit(ctx, p.Only(rows).X)
	return backend.Points{X: x, Metric: p.Metric}, err
}

// space is the input or the embedding, with the neighbours of the scored rows.
type space struct {
	points  backend.Points
	queries []int
	nearest [][]int32
}

// newSpace keeps some rows of all, and searches for the queries, which are places among those.
func newSpace(ctx context.Context, all backend.Points, rows, queries []int, k int) (*space, error) {
	p, err := pickPoints(ctx, all, rows)
	if err != nil {
		return nil, err
	}
	var sample *mat.Dense
	listed := k
	if len(queries) < p.Len() {
		sample, listed = pick.Rows(p.X, queries), k+1 // Each query finds itself too.
	}
	found, err := cpu.Backend{}.Nearest(ctx, p, sample, listed)
	if err != nil {
		return nil, err
	}
	s := &space{points: p, queries: queries, nearest: make([][]int32, len(queries))}
	for q, row := range queries {
		list, _ := found.Row(q)
		s.nearest[q] = slices.DeleteFunc(list, func(j int32) bool { return int(j) == row })[:k]
	}
	return s, nil
}

// excessRanks sums, for each query, how far beyond its k nearest the claimed neighbours rank in s.
func (s *space) excessRanks(ctx context.Context, claimed [][]int32, stage *progress.Stage) ([]int, error) {
	n := s.points.Len()
	excess := make([]int, len(s.queries))
	queries := pick.Rows(s.points.X, s.queries)
	return excess, cpu.CrossInBatches(ctx, s.points, queries, backend.Entry{Form: backend.Squared}, func(first, end int, entries []float32) error {
		defer stage.Add(end - first)
		return parallel.For(ctx, end-first, 4, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				distances := entries[i*n : (i+1)*n]
				distances[s.queries[first+i]] = float32(math.Inf(1))
				excess[first+i] = excessRank(distances, s.nearest[first+i], claimed[first+i])
			}
		})
	})
}

func excessRank(distances []float32, nearest, claimed []int32) (excess int) {
	for _, j := range claimed {
		if slices.Contains(nearest, j) {
			continue
		}
		d := distances[j]
		tied := math.Nextafter32(d, math.MaxFloat32) // Lower rows win ties.
		rank := 1 + simd.CountBelow(distances[:j], tied) + simd.CountBelow(distances[j:], d)
		excess += max(rank-len(nearest), 1) // The exact list overrules float32.
	}
	return excess
}
