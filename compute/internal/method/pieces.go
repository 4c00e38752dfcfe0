package method

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// faintestLink is the kernel weight below which a solver in float64 cannot
// tell a link from none.
const faintestLink = 1e-12

// fewRows is the size from which a piece counts as data in its own right, however large the rest.
const fewRows = 20

// LongestLink is the distance beyond which a kernel leaves two rows unlinked.
func LongestLink(sigma2 float64) float64 { return reach(sigma2, faintestLink) }

// pieces returns the rows of each connected piece, largest first, and whether
// Detach made any of them.
func (job *Job) pieces(ctx context.Context, links Links) (pieces [][]int, detached bool, err error) {
	piece, count := make([]int, job.Len()), 1
	switch links {
	case ByGraph:
		longest := math.Inf(1)
		if job.Sigma2 > 0 {
			longest = LongestLink(job.Sigma2)
		}
		if piece, count, err = neighbors.PiecesWithin(ctx, job.Graph.Lengths, func(int) float64 { return longest }); err != nil {
			return nil, false, err
		}
		if before := count; job.Detach {
			if piece, count, err = job.detachOutliers(ctx, piece, count, longest); err != nil {
				return nil, false, err
			}
			detached = count > before
		}
	case ByAffinity:
		if piece, count, err = neighbors.Pieces(ctx, job.Problem.Affinities.Links()); err != nil {
			return nil, false, err
		}
	case ByKernel:
		if piece, count, err = job.linkedWithin(ctx, LongestLink(job.Sigma2)); err != nil {
			return nil, false, err
		}
	}
	return rowsByPiece(piece, count), detached, ctx.Err()
}

func rowsByPiece(piece []int, count int) [][]int {
	if count == 1 {
		return [][]int{pick.All(len(piece))}
	}
	pieces := make([][]int, count)
	for row, p := range piece {
		pieces[p] = append(pieces[p], row)
	}
	slices.SortStableFunc(pieces, func(a, b []int) int { return len(b) - len(a) })
	return pieces
}

// linkedWithin returns the pieces of the graph of all pairs within limit of
// each other, without listing those pairs.
func (job *Job) linkedWithin(ctx context.Context, limit float64) (piece []int, count int, err error) {
	if job.allWithin(limit) {
		return make([]int, job.Len()), 1, nil
	}
	nb, err := job.neighbors(ctx, min(UsualK, job.Len()-1))
	if err != nil {
		return nil, 0, err
	}
	lengths, err := neighbors.Graph(ctx, nb)
	if err != nil {
		return nil, 0, err
	}
	if piece, count, err = neighbors.PiecesWithin(ctx, lengths, func(int) float64 { return limit }); err != nil {
		return nil, 0, err
	}

	// A link that both its ends fail to list joins two rows whose lists end within limit.
	crowded := pick.Where(job.Len(), func(i int) bool { return nb.Distance[(i+1)*nb.K-1] <= limit })
	for before := 0; count > 1 && count != before; {
		before = count
		// Any two pieces differ in some bit of their numbers.
		links := sparse.NewDOK(count, count)
		for bit := range bits.Len(uint(count - 1)) {
			if err := job.linkHalves(ctx, links, piece, crowded, bit, limit); err != nil {
				return nil, 0, err
			}
		}
		var merged []int
		if merged, count, err = neighbors.Pieces(ctx, links.ToCSR()); err != nil {
			return nil, 0, err
		}
		piece = pick.Values(merged, piece)
	}
	return piece, count, nil
}

// allWithin says whether every row is within limit of the first.
func (job *Job) allWithin(limit float64) bool {
	for j := range job.Len() {
		if job.Problem.Distance(job.Problem.X.RawRowView(0), j) > limit {
			return false
		}
	}
	return true
}

// linkHalves splits rows by one bit of their piece's number, and records the
// pieces that come within limit of each other across that split.
func (job *Job) linkHalves(ctx context.Context, links *sparse.DOK, piece, rows []int, bit int, limit float64) error {
	var halves [2][]int
	for _, row := range rows {
		side := piece[row] >> bit & 1
		halves[side] = append(halves[side], row)
	}
	from, to := halves[0], halves[1]
	if len(from) > len(to) {
		from, to = to, from
	}
	if len(from) == 0 {
		return nil
	}
	nearest, err := job.Backend.Nearest(ctx, job.Problem.Only(to), job.Problem.Queries(job.Problem.X, from, to), 1)
	if err != nil {
		return err
	}
	for q, distance := range nearest.Distance {
		if distance <= limit {
			a, b := piece[from[q]], piece[to[nearest.Index[q]]]
			links.Set(a, b, 1)
			links.Set(b, a, 1)
		}
	}
	return nil
}
