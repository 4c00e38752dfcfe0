package method

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Pseudotime returns each row's diffusion distance from a root, summed over all times
// (Haghverdi et al. 2016), for a solution whose values are a random walk's eigenvalues.
// It runs from 0 to 1, and is NaN for the rows of other pieces, which no walk reaches.
func (s *Solution) Pseudotime(root int) []float64 {
	const slowest = 1 - 1e-12 // A mode that never decays would outweigh all others infinitely.
	p := s.parts[s.owners()[root]]
	weights := ones(len(p.Values))
	for j, value := range p.Values {
		if !p.sketch {
			weights[j] = value / (1 - min(value, slowest))
		}
	}
	distances, offset := make([]float64, len(p.rows)), make([]float64, len(weights))
	origin := p.Coords.RawRowView(slices.Index(p.rows, root))
	for at := range distances {
		floats.Mul(floats.SubTo(offset, p.Coords.RawRowView(at), origin), weights)
		distances[at] = floats.Norm(offset, 2)
	}
	times := slices.Repeat([]float64{math.NaN()}, s.Problem.Len())
	farthest := cmp.Or(slices.Max(distances), 1)
	for at, row := range p.rows {
		times[row] = distances[at] / farthest
	}
	return times
}
