package compute

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/james-bowman/sparse"
	"github.com/james-bowman/sparse/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/neighbors"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

const (
	// pathRows is the size up to which a graph's distances are all its shortest paths.
	pathRows = 4000
	// pathLandmarks stand in for those in a larger graph.
	pathLandmarks = 64
)

// prepareAffinities makes data of a square matrix of similarities. Methods with a kernel take
// the matrix as it is. The others, and the scores, need distances, which are derived from it.
func prepareAffinities(ctx context.Context, x mat.Matrix, c Config) (*Data, error) {
	if !reflect.ValueOf(c.Steps).IsZero() || c.Metric != Euclidean {
		return nil, advice.BadOption.Errorf("a matrix of similarities has no features to prepare or to measure")
	}
	a, notes, err := symmetricAffinities(ctx, x)
	if err != nil {
		return nil, err
	}
	n, links := a.Size(), a.Links()
	if links.NNZ() == 0 {
		return nil, advice.BadData.Errorf("no two rows have a positive similarity, so there is nothing to embed")
	}
	c.Affinities, c.Features, c.Metric = false, nil, Precomputed
	var points *mat.Dense
	switch distance := kernelDistance(a); {
	case 2*links.NNZ() >= n*(n-1):
		points, err = dense.Build(ctx, n, n, func(i int, row []float64) {
			a.Pairs.DoRowNonZero(i, func(_, j int, v float64) { row[j] = v })
			for j, v := range row {
				row[j] = distance(i, j, v)
			}
			row[i] = 0
		})
	case n <= pathRows:
		points, err = pathsFrom(ctx, pick.All(n), links, distance)
	default:
		c.Metric = Euclidean
		points, err = pathsFrom(ctx, pick.Sample(n, pathLandmarks), links, distance)
	}
	if err != nil {
		return nil, err
	}
	d, err := Prepare(ctx, points, c)
	if err == nil {
		d.problem.Affinities, d.notes = a.Subset(d.first), notes
	}
	return d, err
}

// symmetricAffinities averages a matrix with its transpose, as a graph of directed neighbours needs, or mirrors it
// if it is triangular. A diagonal that is no number is absent, as a graph's is. The notes tell what was changed.
func symmetricAffinities(ctx context.Context, x mat.Matrix) (a *method.Affinities, notes []advice.Note, err error) {
	n, columns := x.Dims()
	if n != columns || n < 2 {
		return nil, nil, advice.BadData.Errorf("a matrix of similarities must be square, but this one has %d rows and %d columns", n, columns)
	}
	given := new(sparse.CSR)
	if s, ok := x.(sparse.TypeConverter); ok {
		given = s.ToCSR()
	} else if err := memory.Check("the similarities", 56*int64(n)*int64(n), advice.FewerRows); err != nil {
		return nil, nil, err
	} else {
		given.Clone(x)
	}
	var above, below float64 // Each is the largest magnitude on its side of the diagonal.
	given.DoNonZero(func(i, j int, v float64) {
		if v = math.Abs(v); j > i && v > above {
			above = v
		} else if j < i && v > below {
			below = v
		}
	})
	isTriangular := min(above, below) == 0

	transposed := given.ToCSC().RawMatrix() // The columns of a matrix are the rows of its transpose.
	a = &method.Affinities{Self: make([]float64, n)}
	start, halves := make([]int, 1, n+1), make([][2]float64, n)
	var linked []int
	var values []float64
	absent, negative, asymmetry := 0, 0, 0.0
	for i := range n {
		for h, half := range []*blas.SparseMatrix{given.RawMatrix(), transposed} {
			for at := half.Indptr[i]; at < half.Indptr[i+1]; at++ {
				halves[half.Ind[at]][h] += half.Data[at]
				linked = append(linked, half.Ind[at])
			}
		}
		if a.Self[i], halves[i] = halves[i][0], [2]float64{}; !isNumber(a.Self[i]) {
			a.Self[i] = 0
			absent++
		}
		own := slices.DeleteFunc(linked[start[i]:], func(j int) bool { return j == i })
		slices.Sort(own)
		linked = linked[:start[i]+len(slices.Compact(own))]
		for _, j := range linked[start[i]:] {
			ours, theirs := halves[j][0], halves[j][1]
			if isTriangular && (j > i) == (above > 0) {
				theirs = ours
			} else if isTriangular {
				ours = theirs
			}
			if ours+theirs < 0 && j > i {
				negative++
			}
			asymmetry = max(asymmetry, ours-theirs)
			values, halves[j] = append(values, ours/2+theirs/2), [2]float64{}
		}
		if total := a.Self[i] + floats.Norm(values[start[i]:], 1); !(math.Abs(total) < method.MaxMagnitude) {
			return nil, nil, advice.BadData.Errorf("a similarity of row %d to another is missing or infinite; give a number, or 0 where there is no link", i+1)
		}
		if start = append(start, len(linked)); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
	a.Pairs = sparse.NewCSR(n, n, start, linked, values)

	const rounding = 1e-6
	if absent > 0 {
		notes = append(notes, advice.Notef("Took the diagonal as absent where it is missing or infinite: in %s.", advice.Count(absent, "row")))
	}
	if isTriangular {
		notes = append(notes, advice.Notef("The similarities fill only one triangle, so it was mirrored."))
	} else if asymmetry > rounding*max(above, below) {
		notes = append(notes, advice.Notef("The similarities differ from their transpose by up to %.3g, so the two were averaged.", asymmetry))
	}
	if negative > 0 {
		notes = append(notes, advice.Notef("The similarity is negative for %s. Where a method needs a graph, that is no link.", advice.Count(negative, "pair")))
	}
	return a, notes, nil
}

// kernelDistance returns the distance between two rows in the space whose inner products are the
// similarities. If a row is not most similar to itself, as in a graph, all get a diagonal that makes it so.
func kernelDistance(a *method.Affinities) func(i, j int, similarity float64) float64 {
	const headroom = 1.1
	self, isKernel := a.Self, true
	a.Pairs.DoNonZero(func(i, j int, v float64) { isKernel = isKernel && self[i] > 0 && 2*v <= self[i]+self[j] })
	if !isKernel {
		self = slices.Repeat([]float64{headroom * slices.Max(a.Pairs.RawMatrix().Data)}, len(self))
	}
	return func(i, j int, similarity float64) float64 { return math.Sqrt(max(0, self[i]+self[j]-2*similarity)) }
}

// pathsFrom returns the lengths of the shortest paths from some sources, one in each column. Rows that
// no path joins are twice as far apart as any that one does. If there are fewer sources than rows, the
// lengths are features, scaled to distances, and a trace of noise keeps rows with the same paths distinct.
func pathsFrom(ctx context.Context, sources []int, links *sparse.CSR, distance func(i, j int, similarity float64) float64) (*mat.Dense, error) {
	raw := links.RawMatrix()
	lengths := make([]float64, 0, len(raw.Data))
	links.DoNonZero(func(i, j int, v float64) { lengths = append(lengths, distance(i, j, v)) })
	paths, err := neighbors.Distances(ctx, sparse.NewCSR(raw.I, raw.J, raw.Indptr, raw.Ind, lengths), sources)
	if err != nil {
		return nil, err
	}
	longest := slices.Max(lengths)
	for _, path := range paths {
		for _, length := range path {
			if !math.IsInf(float64(length), 1) {
				longest = max(longest, float64(length))
			}
		}
	}
	scale, noise := 1.0, 0.0
	if len(sources) < raw.I {
		scale = 1 / math.Sqrt(float64(len(sources)))
		noise = stat.Mean(lengths, nil) / 100
	}
	return dense.Build(ctx, raw.I, len(sources), func(i int, row []float64) {
		random := rand.New(rand.NewPCG(uint64(i)*golden, 1))
		for j, path := range paths {
			row[j] = scale * (min(float64(path[i]), 2*longest) + noise*random.Float64())
		}
	})
}
