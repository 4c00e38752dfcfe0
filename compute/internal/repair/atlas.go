package repair

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// atlas measures routes over a thinned sheet. Its lengths are halfway between the frame's, which
// hide how tight a squeezed fold is, and the data's own, in which the guide's paths zigzag.
type atlas struct {
	places      backend.Points
	lists       [][]int // They hold each row's neighbours in the guide.
	piece       []int
	landmarks   []int
	routes      [][landmarkCount]float32 // They lead to each row from the landmarks, and are 0 from those of another piece.
	step        float64                  // It is the mean length of an edge.
	provisional bool                     // Some pieces have been joined, and not yet mended.
	slack       float64                  // It counts steps.
}

// newAtlas measures a guide of a sheet that was seen in frame f.
func newAtlas(ctx context.Context, s *sheet, f frame, guide *sparse.CSR) (a *atlas, err error) {
	a = &atlas{slack: s.Slack, places: backend.Points{X: new(mat.Dense)}, lists: make([][]int, s.n)}
	a.places.X.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(f.stretch[j]) }, mat.NewDense(s.n, s.dims, s.moved))
	guide.DoNonZero(func(i, j int, _ float64) { a.lists[i] = append(a.lists[i], j) })
	if a.piece, _, err = neighbors.Pieces(ctx, guide); err != nil {
		return nil, err
	}
	a.joinPieces(s.near)
	return a, a.survey(ctx)
}

// joinPieces joins each two pieces by one edge, where most rows of one list rows of the
// other. If a fold was torn from end to end, that is on the fold, and mending does the rest.
func (a *atlas) joinPieces(nb *backend.Neighbors) {
	var links []link
	outward := make([]float64, nb.Len())
	for i := range outward {
		for _, j := range nb.Index[i*nb.K:][:Degree] {
			if a.piece[i] != a.piece[j] {
				links = append(links, link{ends: [2]int{i, int(j)}})
				outward[i]++
			}
		}
	}
	for at, l := range links {
		for _, j := range nb.Index[l.ends[0]*nb.K:][:nb.K/2] {
			links[at].doubt -= outward[j]
		}
	}
	slices.SortFunc(links, byDoubt)
	joined := neighbors.NewForest(nb.Len())
	for _, l := range links {
		if i, j := l.ends[0], l.ends[1]; joined.Join(a.piece[i], a.piece[j]) {
			a.lists[i], a.provisional = append(a.lists[i], j), true
		}
	}
}

// survey measures the routes along the lists.
func (a *atlas) survey(ctx context.Context) (err error) {
	g := join(a.lists, a.chord)
	a.step = stat.Mean(g.RawMatrix().Data, nil)
	if a.piece, _, err = neighbors.Pieces(ctx, g); err != nil {
		return err
	}
	var routes [][]float32
	a.landmarks, routes, err = neighbors.Landmarks(ctx, g, landmarkCount)
	a.routes = make([][landmarkCount]float32, len(a.lists))
	for landmark, lengths := range routes {
		for i, length := range lengths {
			if !math.IsInf(float64(length), 1) {
				a.routes[i][landmark] = length
			}
		}
	}
	return err
}

func (a *atlas) chord(i, j int) float64 { return a.places.Distance(a.places.X.RawRowView(i), j) }

// apart says whether the sheet takes a long way between two rows. Rows of separate sheets are not apart.
func (a *atlas) apart(i, j int) bool {
	const detour = 2 // Half a circle takes π/2, and a graph's paths zigzag.
	return i != j && a.piece[i] == a.piece[j] && a.route(i, j) > detour*a.chord(i, j)+a.slack*a.step
}

// route is a lower bound on the way between two rows of a piece: the largest difference of their routes from one landmark.
func (a *atlas) route(i, j int) float64 {
	var square float32
	for landmark, length := range &a.routes[i] {
		if difference := length - a.routes[j][landmark]; difference*difference > square {
			square = difference * difference
		}
	}
	return math.Sqrt(float64(square))
}

// mend closes the guide's tears, such as along a fold too tight for the normals
// to follow. A pair of nb that is apart lies across either a tear or a gap.
// Joining it makes the routes flatter in the first case, and seldom in the second.
// A sheet that is not flat may gain a little either way, so the strain must halve.
// It says whether it did.
func (a *atlas) mend(ctx context.Context, nb *backend.Neighbors, gain float64) (bool, error) {
	var links []link
	for i := range nb.Len() {
		list, distances := nb.Row(i)
		for at, j := range list[:Degree] {
			if a.apart(i, int(j)) {
				links = append(links, link{ends: [2]int{i, int(j)}, doubt: distances[at]})
			}
		}
	}
	slices.SortFunc(links, byDoubt)
	c := a.chart()
	before := c.strain
	links = slices.DeleteFunc(pick.Values(links, pick.Sample(len(links), rounds*probes)), func(l link) bool {
		i, j := l.ends[0], l.ends[1]
		return ctx.Err() != nil || a.piece[i] != c.piece || !c.admit(&a.routes[i], &a.routes[j], a.chord(i, j), gain)
	})
	if !(c.strain < before/2) {
		return false, ctx.Err()
	}
	for _, l := range links {
		a.lists[l.ends[0]] = append(a.lists[l.ends[0]], l.ends[1])
	}
	a.provisional = false
	return true, a.survey(ctx)
}
