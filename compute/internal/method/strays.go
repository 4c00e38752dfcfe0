package method

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// OutlierWidths is how many times the median distance between rows an outlier lies from the rest.
const OutlierWidths = 4

// MostOutliers is the number of outliers among n rows beyond which they count as data.
func MostOutliers(n int) int { return max(min(n/10, fewRows), n/100) }

// HasOutliers says whether Detach would set any row apart from the graph that params ask for.
func (p *Problem) HasOutliers(ctx context.Context, b backend.Backend, params Params) (bool, error) {
	g, err := p.Graph(ctx, b, params)
	if err != nil {
		return false, err
	}
	params.Detach = true
	_, detached, err := (&Job{Problem: p, Params: params, Backend: b, Graph: g}).pieces(ctx, ByGraph)
	return detached, err
}

// adopt places the small pieces that lie near a fitted part in it, and returns the others.
func (s *Solution) adopt(ctx context.Context, job *Job, small [][]int) (apart [][]int, err error) {
	if len(small) == 0 {
		return nil, nil
	}
	p, b, owner := s.Problem, job.Backend, s.owners()
	strays := slices.Sorted(slices.Values(slices.Concat(small...)))
	hosts := pick.Where(p.Len(), func(row int) bool { return owner[row] >= 0 })
	nearest, err := p.Subset(hosts).Nearest(ctx, b, p.Queries(p.X, strays, hosts), 1)
	if err != nil {
		return nil, err
	}

	const nearShare = 0.25 // It is a share of the typical distance within a part.
	near, newcomers := make([]float64, len(s.parts)), make([][]int, len(s.parts))
	for i, part := range s.parts {
		near[i] = nearShare * p.typicalDistance(part.fitted)
	}
	for _, rows := range small {
		// However faint the weights on a lone row's edges, a walk from it steps along one.
		hangs := len(rows) == 1 && job.Sigma2 > 0 && s.Graph != nil && s.Graph.Lengths.RowNNZ(rows[0]) > 0
		host := make([]int, 0, len(rows))
		for _, row := range rows {
			q, _ := slices.BinarySearch(strays, row)
			if h := owner[hosts[nearest.Index[q]]]; hangs || nearest.Distance[q] <= near[h] {
				host = append(host, h)
			}
		}
		if len(host) < len(rows) {
			apart = append(apart, rows)
		} else {
			newcomers[host[0]] = append(newcomers[host[0]], rows...)
		}
	}
	for i, part := range s.parts {
		if len(newcomers[i]) == 0 {
			continue
		}
		slices.Sort(newcomers[i])
		placed, err := part.Place(ctx, b, pick.Rows(p.X, newcomers[i]))
		if err != nil {
			return nil, err
		}
		var all mat.Dense
		all.Stack(part.Coords, placed)
		part.Coords, part.rows = &all, append(part.rows, newcomers[i]...)
	}
	return apart, nil
}

// detachOutliers splits off the rows that hang on their piece only by edges far
// longer than the piece is wide. A piece that would lose many rows stays whole:
// those are a sparse part of the data.
func (job *Job) detachOutliers(ctx context.Context, piece []int, count int, longest float64) ([]int, int, error) {
	pieces, limits := rowsByPiece(piece, count), make([]float64, count)
	for _, rows := range pieces {
		limits[piece[rows[0]]] = min(longest, OutlierWidths*job.Problem.typicalDistance(rows))
	}
	if least := slices.Min(limits); !slices.ContainsFunc(job.Graph.Lengths.RawMatrix().Data, func(length float64) bool { return length > least }) {
		return piece, count, nil
	}
	limit := func(row int) float64 { return limits[piece[row]] }
	part, parts, err := neighbors.PiecesWithin(ctx, job.Graph.Lengths, limit)
	if err != nil {
		return nil, 0, err
	}
	kept := make([]int, count)
	for _, rows := range rowsByPiece(part, parts) {
		kept[piece[rows[0]]] = max(kept[piece[rows[0]]], len(rows))
	}
	for _, rows := range pieces {
		if p, n := piece[rows[0]], len(rows); n-kept[p] > MostOutliers(n) {
			limits[p] = longest
		}
	}
	return neighbors.PiecesWithin(ctx, job.Graph.Lengths, limit)
}

// withoutOutliers returns the graph without the edges to far outliers. A path
// through one puts distant rows two hops apart, which would hide short circuits.
func (p *Problem) withoutOutliers(ctx context.Context, g *sparse.CSR) (*sparse.CSR, error) {
	limit := OutlierWidths * p.typicalDistance(pick.All(p.Len()))
	var far [][2]int
	for i := range p.Len() {
		columns, lengths := csrRow(g, i)
		for e, length := range lengths {
			if length > limit && i < columns[e] {
				far = append(far, [2]int{i, columns[e]})
			}
		}
	}
	return neighbors.Without(ctx, g, far)
}

// typicalPairs is the size of a sample that gives a typical distance.
const typicalPairs = 256

// typicalDistance is the median over some pairs of the rows.
func (p *Problem) typicalDistance(rows []int) float64 {
	if len(rows) == 1 {
		return 0
	}
	pairs := min(typicalPairs, len(rows)*len(rows))
	return p.pairDistances(pairs, len(rows), func(i int) int { return rows[i] })[pairs/2]
}

// pairDistances draws so many pairs from the n rows that row numbers, and returns their distances in ascending order.
func (p *Problem) pairDistances(pairs, n int, row func(i int) int) []float64 {
	random := rand.New(rand.NewPCG(1, 1))
	distances := make([]float64, pairs)
	for at := range distances {
		i := random.IntN(n)
		distances[at] = p.Distance(p.X.RawRowView(row(i)), row((i+1+random.IntN(n-1))%n))
	}
	slices.Sort(distances)
	return distances
}
