package method

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Isomap has no fallbacks, since a method that keeps distances shows an outlier at any k.
var isomapRecipe = Recipe{
	Name:       "isomap",
	Title:      "Isomap",
	Summary:    "Keeps the distances along the neighbour graph.",
	Parameters: graphParameters(landmarksParameter),
	Fit:        isomap,
	Links:      ByGraph,
	Isometric:  true,
	Geodesic:   true,
	bytes:      func(n int, p Params) float64 { return graphBytes(n, p) + pairBytes(n, p) },
}

// isomap is classical scaling of the shortest paths in the graph (Tenenbaum,
// de Silva and Langford 2000).
func isomap(ctx context.Context, job *Job) (*Fit, error) {
	if job.approximate(job.Len()) {
		return landmarkIsomap(ctx, job)
	}
	geodesics, err := job.Backend.Geodesics(ctx, job.Graph.Lengths)
	if err != nil {
		return nil, err
	}
	defer geodesics.Release()
	fit, place, err := classicalScaling(ctx, geodesics, squaredToInner, ones(job.Len()), job.Dims)
	if err != nil {
		return nil, err
	}
	fit.Place = func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		entries, err := graphEntries(ctx, b, job, queries)
		if err != nil {
			return nil, err
		}
		placed := mat.NewDense(entries.Len(), job.Dims, nil)
		return placed, neighbors.DistancesVia(ctx, job.Graph.Lengths, entries, func(q int, distances []float32) {
			for i, d := range distances {
				distances[i] = d * d
			}
			place.apply(placed.RawRowView(q), distances)
		})
	}
	return fit, nil
}

// landmarkPaths holds some rows, and the shortest paths from each to all.
type landmarkPaths struct {
	rows  []int
	paths [][]float32
}

// landmarkPaths is a stage, so that further coordinates need no further search.
func (job *Job) landmarkPaths(ctx context.Context, count int) (landmarkPaths, error) {
	type key struct {
		graph *Graph
		count int
	}
	size := func(landmarkPaths) int64 { return 4 * int64(count) * int64(job.Len()) }
	return cache.Get(ctx, job.Problem.Stages, key{job.Graph, count}, size, func(ctx context.Context) (found landmarkPaths, err error) {
		found.rows, found.paths, err = neighbors.Landmarks(ctx, job.Graph.Lengths, count)
		return found, err
	})
}

// PathLandmarks is the number of landmarks from which the largest piece has shortest paths, or 0.
func (s *Solution) PathLandmarks() int {
	if between := s.parts[0].Geodesics; between != nil {
		return rowCount(between)
	}
	return 0
}

// landmarkIsomap scales a few well-spread rows and triangulates the rest from
// their paths to those (de Silva and Tenenbaum 2003).
func landmarkIsomap(ctx context.Context, job *Job) (*Fit, error) {
	n := job.Len()
	m := job.landmarkCount(max(64, 10*job.Dims, min(400, 10_000_000/n)))
	if err := memory.Check("landmark Isomap", 4*int64(m)*int64(n+2*m), advice.FewerLandmarks); err != nil {
		return nil, err
	}
	found, err := job.landmarkPaths(ctx, m)
	if err != nil {
		return nil, err
	}
	rows, paths := found.rows, found.paths
	between := mat.NewDense(m, m, nil)
	between.Apply(func(a, b int, _ float64) float64 { return float64(paths[min(a, b)][rows[max(a, b)]]) }, between)
	landmarks := backend.Points{X: between, Metric: backend.Precomputed}
	squared, err := job.Backend.Pairwise(ctx, landmarks, backend.Entry{Form: backend.Squared})
	if err != nil {
		return nil, err
	}
	defer squared.Release()
	fit, place, err := classicalScaling(ctx, squared, squaredToInner, ones(m), job.Dims)
	if err != nil {
		return nil, err
	}

	triangulate := func(ctx context.Context, count int, length func(q int, path []float32) float32) (*mat.Dense, error) {
		placed := mat.NewDense(count, job.Dims, nil)
		return placed, parallel.For(ctx, count, rowGrain, func(lo, hi int) {
			squares := make([]float32, m)
			for q := lo; q < hi; q++ {
				for l, path := range paths {
					d := length(q, path)
					squares[l] = d * d
				}
				place.apply(placed.RawRowView(q), squares)
			}
		})
	}
	fit.Approximation, fit.Geodesics = landmarkNote(m, n), between
	fit.Place = func(ctx context.Context, b backend.Backend, queries *mat.Dense) (*mat.Dense, error) {
		entries, err := graphEntries(ctx, b, job, queries)
		if err != nil {
			return nil, err
		}
		return triangulate(ctx, entries.Len(), func(q int, path []float32) float32 {
			index, distance := entries.Row(q)
			shortest := math.Inf(1)
			for e, i := range index {
				shortest = min(shortest, distance[e]+float64(path[i]))
			}
			return float32(shortest)
		})
	}
	if fit.Coords, err = triangulate(ctx, n, func(i int, path []float32) float32 { return path[i] }); err != nil {
		return nil, err
	}
	return principalAxes(ctx, fit, ones(n), job.Dims)
}

// graphEntries returns the edges that join new points to the graph. Those
// outside an ε-ball have infinite length.
func graphEntries(ctx context.Context, b backend.Backend, job *Job, queries *mat.Dense) (*backend.Neighbors, error) {
	nb, err := job.Problem.Nearest(ctx, b, queries, job.placementK())
	if err != nil {
		return nil, err
	}
	for q := range nb.Len() {
		_, distance := nb.Row(q)
		for e := inBall(distance, job.Radius); e < nb.K; e++ {
			distance[e] = math.Inf(1)
		}
	}
	return nb, nil
}

// FewLandmarks for each dimension show the broad shape of a graph.
const FewLandmarks = 32

// SampleGeodesics returns the shortest paths between some rows of the largest piece.
func (s *Solution) SampleGeodesics(ctx context.Context) (*mat.Dense, error) {
	const probes = 2 * FewLandmarks
	main := s.parts[0]
	var rows []int
	var length func(a, b int) float64
	if main.Geodesics != nil {
		rows = pick.Sample(rowCount(main.Geodesics), probes)
		length = func(a, b int) float64 { return main.Geodesics.At(rows[a], rows[b]) }
	} else {
		rows = pick.Values(main.fitted, pick.Sample(len(main.fitted), probes))
		paths, err := neighbors.Distances(ctx, s.Graph.Lengths, rows)
		if err != nil {
			return nil, err
		}
		length = func(a, b int) float64 { return float64(paths[a][rows[b]]) }
	}
	between := mat.NewDense(len(rows), len(rows), nil)
	between.Apply(func(a, b int, _ float64) float64 { return length(a, b) }, between)
	return between, nil
}
