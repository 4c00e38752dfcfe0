package repair

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// routes are the shortest paths from some landmarks to every row.
type routes struct {
	landmarks []int
	lengths   [][]float32
}

// newRoutes measures g without some of its edges.
func newRoutes(ctx context.Context, g *sparse.CSR, cut [][2]int) (r routes, err error) {
	if g, err = neighbors.Without(ctx, g, cut); err == nil {
		r.landmarks, r.lengths, err = neighbors.Landmarks(ctx, g, landmarkCount)
	}
	return r, err
}

// flatten triangulates the ascending rows of one piece from the landmarks among them.
func (r routes) flatten(rows []int, dims int) (x *mat.Dense, strain float64) {
	var among []int
	var lengths [][]float32
	for landmark, row := range r.landmarks {
		if at, found := slices.BinarySearch(rows, row); found {
			among, lengths = append(among, at), append(lengths, r.lengths[landmark])
		}
	}
	return triangulate(len(rows), dims, among, func(at, landmark int) float64 { return float64(lengths[landmark][rows[at]]) })
}

// mend returns the edges cut from g, less those that lower the landmarks' strain.
// Such an edge closes a tear, as along a fold too tight for the normals to follow. One between
// layers adds strain. A few stitches draw a tear shut in the chart, so it tries only a sample.
func (r routes) mend(g *sparse.CSR, cut [][2]int, dims int) [][2]int {
	m := len(r.landmarks)
	lengths, trial := mat.NewDense(m, m, nil), mat.NewDense(m, m, nil)
	lengths.Apply(func(a, b int, _ float64) float64 { return float64(r.lengths[a][r.landmarks[b]]) }, lengths)
	if math.IsInf(mat.Max(lengths), 1) { // Separate pieces have no one strain.
		return cut
	}
	_, least := triangulate(m, dims, pick.All(m), lengths.At)
	var stitches [][2]int
	for _, e := range pick.Values(cut, pick.Sample(len(cut), m)) {
		i, j, length := e[0], e[1], g.At(e[0], e[1])
		trial.Apply(func(a, b int, old float64) float64 {
			return min(old, length+float64(min(r.lengths[a][i]+r.lengths[b][j], r.lengths[a][j]+r.lengths[b][i])))
		}, lengths)
		if _, strain := triangulate(m, dims, pick.All(m), trial.At); strain < least {
			lengths, trial, least, stitches = trial, lengths, strain, append(stitches, e)
		}
	}
	return slices.DeleteFunc(slices.Clone(cut), func(e [2]int) bool { return slices.Contains(stitches, e) })
}
