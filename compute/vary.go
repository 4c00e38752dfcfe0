package compute

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// Each function here makes one variant from an untouched sample. Its random draws depend
// only on the seed and the row, so a step to another level moves points instead of replacing them.

// Each variant draws from a stream of its own.
const (
	noiseStream = iota + 1
	stretchStream
	extraStream
)

func (v Variation) random(stream, row int) *rand.Rand {
	return rand.New(rand.NewPCG(v.Seed*golden+uint64(stream), uint64(row)*golden))
}

func share(level float64, n int) int { return int(math.Round(level * float64(n))) }

func thinned(_ context.Context, s *Sample, v Variation) ([]int, error) {
	n := s.Data.Len()
	return randomRows(pick.All(n), share(v.Level, n), v.Seed), nil
}

func holed(ctx context.Context, s *Sample, v Variation) ([]int, error) {
	d, rows := s.Engine, s.Engine.placedRows()
	centre := v.Around - 1
	if centre < 0 {
		centre = centralRow(d.input, rows)
	} else if centre >= len(d.distinctOf) || d.distinctOf[centre] < 0 {
		return nil, advice.BadOption.Errorf("there is no complete row %d to make a hole around", v.Around)
	}
	distance := make([]float64, len(d.distinctOf))
	for _, row := range rows {
		distance[row] = d.input.Distance(d.input.X.RawRowView(centre), row)
	}
	return parallel.Aside(ctx, func() []int {
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
		for _, row := range rows[:share(v.Level, len(rows))] {
			distance[row] = -1
		}
		return pick.Where(len(distance), func(row int) bool { return distance[row] >= 0 })
	})
}

// centralRow returns the row nearest to the rows' mean. Where there are only
// distances, that is the row whose squared distances have the least sum.
func centralRow(p backend.Points, rows []int) int {
	remoteness := func(row int) float64 { return floats.Norm(p.X.RawRowView(row), 2) }
	if p.Metric != Precomputed {
		mean := dense.Mean(p.X, rows)
		remoteness = func(row int) float64 { return floats.Distance(mean, p.X.RawRowView(row), 2) }
	}
	all := make([]float64, len(rows))
	for at, row := range rows {
		all[at] = remoteness(row)
	}
	return rows[floats.MinIdx(all)]
}

// euclidean returns the sample's engine under the metric in which features move.
func (s *Sample) euclidean(ctx context.Context) (*Data, error) {
	if s.Metric == Euclidean {
		return s.Engine, nil
	}
	return Prepare(ctx, s.Engine.prepared, Config{Processor: s.Engine.processor})
}

func noisy(ctx context.Context, s *Sample, v Variation) (*mat.Dense, error) {
	d, err := s.euclidean(ctx)
	if err != nil {
		return nil, err
	}
	spacing, err := d.spacing(ctx)
	if err != nil {
		return nil, err
	}
	n, columns := s.Engine.prepared.Dims()
	deviation := v.Level * spacing / math.Sqrt(float64(columns))
	return dense.Build(ctx, n, columns, func(i int, row []float64) {
		random := v.random(noiseStream, i)
		for j, value := range s.Engine.prepared.RawRowView(i) {
			row[j] = value + deviation*random.NormFloat64()
		}
	})
}

func stretched(ctx context.Context, s *Sample, v Variation) (*mat.Dense, error) {
	x, random := s.Engine.prepared, v.random(stretchStream, 0)
	n, columns := x.Dims()
	direction := make([]float64, columns)
	for j := range direction {
		direction[j] = random.NormFloat64()
	}
	floats.Scale(1/floats.Norm(direction, 2), direction)
	middle := floats.Dot(dense.Mean(x, s.Engine.placedRows()), direction)
	return dense.Build(ctx, n, columns, func(i int, row []float64) {
		along := floats.Dot(x.RawRowView(i), direction) - middle
		floats.AddScaledTo(row, x.RawRowView(i), (v.Level-1)*along, direction)
	})
}

// widened gives the new columns the standard deviation of the second principal axis, or of the only one.
func widened(ctx context.Context, s *Sample, v Variation) (*mat.Dense, error) {
	d, err := s.euclidean(ctx)
	if err != nil {
		return nil, err
	}
	axes, err := d.Embed(ctx, Options{Method: PCA, Dims: min(2, d.MaxDims(PCA))})
	if err != nil {
		return nil, err
	}
	width := math.Sqrt(12 * axes.Eigenvalues[len(axes.Eigenvalues)-1])
	n, columns := s.Engine.prepared.Dims()
	return dense.Build(ctx, n, columns+int(v.Level), func(i int, row []float64) {
		random := v.random(extraStream, i)
		for j := copy(row, s.Engine.prepared.RawRowView(i)); j < len(row); j++ {
			row[j] = width * (random.Float64() - 0.5)
		}
	})
}

func withK(_ context.Context, _ *Sample, o Options, level float64) (Options, error) {
	o.K, o.Radius = int(level), 0
	return o, nil
}

// withSigma2 multiplies the σ² that the method has at the factor 1, if it has one.
func withSigma2(ctx context.Context, s *Sample, o Options, level float64) (Options, error) {
	usual, err := s.Engine.Embed(progress.Silenced(ctx), o)
	if err != nil {
		return o, err
	}
	return usual.Options.widened(level), nil
}
