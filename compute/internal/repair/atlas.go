package repair

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// atlas measures routes over a thinned sheet, in the data's own lengths.
type atlas struct {
	places backend.Points
	lists  [][]int // of the guide
	piece  []int
	marks  []int
	routes [][landmarks]float32 // to each row from the marks, or 0 from those of another piece
	step   float64              // the mean length of an edge
	slack  float64              // in steps
}

// newAtlas measures the guide of a sheet that was seen in frame f.
func newAtlas(ctx context.Context, s *sheet, f frame) (*atlas, error) {
	g, err := s.guide(ctx)
	if err != nil {
		return nil, err
	}
	a := &atlas{slack: s.Slack, places: backend.Points{X: new(mat.Dense)}, lists: make([][]int, s.n)}
	a.places.X.Apply(func(_, j int, v float64) float64 { return v / f.stretch[j] }, mat.NewDense(s.n, s.dims, s.moved))
	g.DoNonZero(func(i, j int, _ float64) { a.lists[i] = append(a.lists[i], j) })
	return a, a.survey(ctx)
}

// survey measures the routes along the lists.
func (a *atlas) survey(ctx context.Context) (err error) {
	g := join(a.lists, a.chord)
	a.step = stat.Mean(g.RawMatrix().Data, nil)
	if a.piece, _, err = neighbors.Pieces(ctx, g); err != nil {
		return err
	}
	var routes [][]float32
	a.marks, routes, err = neighbors.Landmarks(ctx, g, landmarks)
	a.routes = make([][landmarks]float32, len(a.lists))
	for mark, lengths := range routes {
		for i, length := range lengths {
			if !math.IsInf(float64(length), 1) {
				a.routes[i][mark] = length
			}
		}
	}
	return err
}

func (a *atlas) chord(i, j int) float64 { return a.places.Distance(a.places.X.RawRowView(i), j) }

// apart says whether the sheet takes a long way between two rows. Rows of separate sheets are not apart.
func (a *atlas) apart(i, j int) bool {
	const detour = 2 // Half a circle takes π/2, and a graph's paths zigzag.
	if i == j || a.piece[i] != a.piece[j] {
		return false
	}
	// No route is shorter than the difference of two routes from one landmark.
	limit := float32(detour*a.chord(i, j) + a.slack*a.step)
	for mark, length := range &a.routes[i] {
		if difference := length - a.routes[j][mark]; difference*difference > limit*limit {
			return true
		}
	}
	return false
}

// mend closes the guide's tears, such as along a fold too tight for the normals
// to follow. A pair of nb that is apart lies across either a tear or a gap.
// Joining it makes the routes flatter in the first case, and seldom in the second.
// A sheet that is not flat may gain a little either way, so the strain must halve.
func (a *atlas) mend(ctx context.Context, nb *backend.Neighbors, gain float64) error {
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
		return ctx.Err()
	}
	for _, l := range links {
		a.lists[l.ends[0]] = append(a.lists[l.ends[0]], l.ends[1])
	}
	return a.survey(ctx)
}
