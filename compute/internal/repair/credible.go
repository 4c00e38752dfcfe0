package repair

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Credible returns the short circuits that the graph search found in g if the
// data leads from end to end of nearly all of them in shorter steps, and otherwise none.
// Tables often fall into strands that lie side by side, one for each subject or
// level. Only jumps join those, so no jump is more wrong than another.
func (t Tuning) Credible(ctx context.Context, g *sparse.CSR, edges [][2]int) ([][2]int, error) {
	if len(edges) == 0 {
		return nil, nil
	}
	sample := pick.Values(edges, pick.Sample(len(edges), probes))
	lengths := make([]float64, len(sample))
	for at, e := range sample {
		lengths[at] = g.At(e[0], e[1])
	}
	longest := pick.Median(lengths) / t.Leap
	rest, err := neighbors.Without(ctx, g, edges)
	if err != nil {
		return nil, err
	}
	piece, _, err := neighbors.PiecesWithin(ctx, rest, func(int) float64 { return longest })
	if err != nil {
		return nil, err
	}
	// An end may be an outlier, so its neighbours speak for it.
	raw, joined := rest.RawMatrix(), 0
	around := func(i int) []int { return pick.Values(piece, raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]]) }
	for _, e := range sample {
		if others := around(e[1]); slices.ContainsFunc(around(e[0]), func(p int) bool { return slices.Contains(others, p) }) {
			joined++
		}
	}
	if float64(joined) < (1-t.Doubtful)*float64(len(sample)) {
		return nil, nil
	}
	return edges, nil
}
