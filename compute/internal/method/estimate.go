package method

import (
	"cmp"
	"fmt"
	"math"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/memory"
)

// These estimates refuse a hopeless job before it starts. Stages whose size
// depends on the data check again, exactly, before they allocate.

// entryBytes is the size of a sparse matrix's entry with its column.
const entryBytes = 16

// coordinateBytes covers the fit, its layout and the result, with their lists of rows and pieces.
func coordinateBytes(n int, p Params) float64 { return 8 * float64(n) * float64(3*p.Dims+4) }

// vectorBytes covers the smallest Lanczos basis.
func vectorBytes(n int, p Params) float64 { return 8 * float64(n) * float64(4*p.Dims+16) }

// edges is the number of entries in the neighbour lists. Where k is still to be
// chosen, or there is none, a graph of JudgedK is searched for short circuits.
func edges(n int, p Params) float64 { return float64(n) * float64(min(n, cmp.Or(p.K, JudgedK))) }

// graphBytes covers the neighbour lists, the graph and a matrix of its shape.
func graphBytes(n int, p Params) float64 { return vectorBytes(n, p) + 3*entryBytes*edges(n, p) }

// walkBytes covers the weights, the Laplacian and its factor.
func walkBytes(n int, p Params) float64 {
	const factorBytes = 950 // Each row of a surface takes so many, with the analysis.
	return graphBytes(n, p) + 4*entryBytes*edges(n, p) + factorBytes*float64(n)
}

// alignmentBytes covers the patches, and a matrix that joins the neighbours of neighbours.
func alignmentBytes(n int, p Params) float64 {
	const widerFactorBytes = 1700
	return walkBytes(n, p) + entryBytes*min(float64(n)*float64(n), 4*edges(n, p)) + widerFactorBytes*float64(n)
}

// pairBytes covers one float32 triangle of all pairs, or of the landmarks.
func pairBytes(n int, p Params) float64 {
	rows := float64(n)
	if p.approximate(n) {
		rows = float64(p.Landmarks)
	}
	return vectorBytes(n, p) + 2*rows*rows
}

// Bytes is a lower estimate of the memory that a fit of n rows takes.
func (r Recipe) Bytes(n int, p Params) float64 {
	if p.Dims += p.spareDims(); r.bytes == nil {
		return coordinateBytes(n, p)
	}
	return r.bytes(n, p)
}

// CheckMemory refuses a fit of n rows that cannot fit in memory, and says what to change.
func (r Recipe) CheckMemory(n int, p Params) error {
	remedies := []advice.Remedy{advice.FewerRows, advice.FewerDims}
	if r.Links == ByGraph {
		remedies = append(remedies, advice.SmallerK)
	}
	bytes, approximated := r.Bytes(n, p), p
	approximated.Exact, approximated.Landmarks = false, 2
	switch {
	case bytes < 2*r.Bytes(n, approximated):
	case p.approximate(n):
		remedies = []advice.Remedy{advice.FewerLandmarks}
	case p.Exact:
		remedies = []advice.Remedy{advice.Set("Allow an approximation", "exact", 0), advice.FewerRows}
	default:
		remedies = []advice.Remedy{advice.UseLandmarks, advice.FewerRows}
	}
	return memory.Check(fmt.Sprintf("%s on %d rows", r.Title, n), int64(min(bytes, math.MaxInt64/2)), remedies...)
}
