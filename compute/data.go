package compute

import (
	"context"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/prepare"
)

// Config says how rows are compared, and where. The zero value is Euclidean
// distance on the CPU.
type Config struct {
	Metric    Metric
	Processor *Processor
	// Features names the columns in findings. Without it they are numbered from 1.
	Features []string
	// Cache keeps the stages that are computed on the data. If it is nil, the data gets one of its own.
	Cache *Cache
	Steps Steps
	// Affinities means that the matrix holds the similarities between all rows: a kernel, or a
	// graph's weights. A sparse one stays sparse. The Metric and the Steps must be left out.
	Affinities bool
	// PaperKernel makes the fixed kernel the diffusion map's default, as it is for the built-in data and its study.
	PaperKernel bool
}

// Data is a matrix made ready for embedding, with the stages that have been
// computed on it. It is safe for concurrent use.
type Data struct {
	// prepared holds the features that steps made, or the matrix itself if steps is nil.
	prepared *mat.Dense
	steps    *prepare.Fitted
	// unprepared is the matrix that the steps started from, and is nil if there are none.
	unprepared mat.Matrix
	// untouched, unless nil, has the features before a variant moved them. Scores take their neighbours from it.
	untouched *Data
	// input holds all rows, as unit vectors under Cosine.
	input backend.Points
	// problem holds the distinct complete rows, divided by unit.
	problem *method.Problem
	unit    float64
	// span, unless nil, has turned those rows, which were few and very long. table then holds the distances between all input rows.
	span  *prepare.Span
	table *mat.Dense
	// first is the input row behind each row of problem, and distinctOf is the reverse, or -1.
	first, distinctOf []int
	features          []string
	processor         *Processor
	paperKernel       bool
	// notes tell how a matrix of similarities was changed.
	notes []advice.Note
}

// Prepare checks x, whose rows are samples. A row that holds a NaN is missing:
// it keeps its place, with NaN for coordinates. A *mat.Dense is not copied, so
// it must not change afterwards.
func Prepare(ctx context.Context, x mat.Matrix, c Config) (*Data, error) {
	if c.Affinities {
		return prepareAffinities(ctx, x, c)
	}
	if _, columns := x.Dims(); c.Features != nil && len(c.Features) != columns {
		return nil, advice.BadOption.Errorf("there are %d names for %d columns", len(c.Features), columns)
	}
	steps, prepared, err := fitSteps(ctx, x, c.Steps)
	if err != nil {
		return nil, err
	}
	if steps != nil {
		c.Features = steps.Names(c.Features)
	}
	input, err := measurable(ctx, prepared, c.Metric)
	if err != nil {
		return nil, err
	}
	rows, err := surveyRows(ctx, input)
	if err != nil {
		return nil, err
	}
	if c.Metric == Precomputed {
		if input, err = distanceMatrix(ctx, input); err != nil {
			return nil, err
		}
	}
	d := &Data{input: backend.Points{X: input, Metric: c.Metric}, prepared: prepared, steps: steps, unit: 1, features: c.Features, processor: c.Processor, paperKernel: c.PaperKernel}
	if !reflect.ValueOf(c.Steps).IsZero() {
		d.unprepared = x
	}
	if d.first, d.distinctOf, err = rows.distinctRows(ctx, input); err != nil {
		return nil, err
	}
	switch complete := len(rows.complete); {
	case complete < 2:
		return nil, advice.BadData.Errorf("an embedding needs at least 2 rows with no missing value, but the data has %d", complete)
	case len(d.first) < 2:
		return nil, advice.BadData.Errorf("all %d rows are the same, so there is no shape to embed; check which columns are used", complete)
	}

	all := &method.Problem{Points: d.input, Mass: huge.Make[float64](len(d.distinctOf))}
	for _, row := range rows.complete {
		all.Mass[d.first[d.distinctOf[row]]]++
	}
	d.problem = all.Subset(d.first)
	if d.problem.Stages = cache.ForRows(len(d.first)); c.Cache != nil {
		d.problem.Stages = c.Cache.Scope(ctx)
	}
	if c.Metric != Cosine {
		d.unit = lengthUnit(d.problem.X)
	}
	if d.unit < 1/method.MaxMagnitude {
		return nil, advice.BadData.Errorf("the rows differ by less than %g; multiply the data by a large number", 1/method.MaxMagnitude)
	}
	if d.problem.X, err = scaled(ctx, d.problem.X, 1/d.unit); err != nil {
		return nil, err
	}
	if prepare.WorthTurning(d.input) {
		return d, d.turn(ctx)
	}
	return d, nil
}

// turn replaces the problem's rows by shorter ones with the same distances, if it can.
func (d *Data) turn(ctx context.Context) (err error) {
	if d.span, err = prepare.NewSpan(ctx, d.problem.Points); d.span == nil {
		return err
	}
	d.problem.Points = d.span.Points
	rows, err := spread(ctx, d.span.Distances, d.distinctOf, d.unit)
	if err == nil {
		d.table, err = spread(ctx, mat.DenseCopyOf(rows.T()), d.distinctOf, 1)
	}
	return err
}

// measured returns all input rows in the form in which their distances cost least.
func (d *Data) measured() backend.Points {
	return backend.Points{X: d.input.X, Metric: d.input.Metric, Distances: d.table}.Tabulated()
}

// measurable returns the rows that the metric is computed on.
func measurable(ctx context.Context, rows *mat.Dense, metric Metric) (*mat.Dense, error) {
	if metric != Cosine {
		return rows, nil
	}
	if _, err := surveyRows(ctx, rows); err != nil {
		return nil, err
	}
	return directions(ctx, rows)
}

// scaled returns factor·x: x itself if factor is 1.
func scaled(ctx context.Context, x *mat.Dense, factor float64) (*mat.Dense, error) {
	if factor == 1 {
		return x, nil
	}
	n, columns := x.Dims()
	return dense.Build(ctx, n, columns, func(i int, row []float64) { floats.ScaleTo(row, factor, x.RawRowView(i)) })
}

// MaxDims is the most coordinates that the method can give for this data.
func (d *Data) MaxDims(m Method) int {
	recipe, _ := method.Lookup(m) // An unknown method is bounded by the rows alone.
	return recipe.MaxDims(d.problem)
}

// bytes estimates the memory that the data holds beyond x, which it was prepared from.
func (d *Data) bytes(x *mat.Dense) int64 {
	bytes := 24 * int64(d.input.Len())
	for _, copied := range slices.Compact([]*mat.Dense{x, d.prepared, d.input.X, d.problem.X})[1:] {
		bytes += 8 * int64(len(copied.RawMatrix().Data))
	}
	if d.span != nil && d.span.Original != d.input.X {
		bytes += 8 * int64(len(d.span.Original.RawMatrix().Data))
	}
	if d.table != nil {
		bytes += 2 * 8 * int64(len(d.table.RawMatrix().Data))
	}
	return bytes
}

// spread gives each input row the row of y that distinctOf names, times factor, or NaN for -1.
func spread(ctx context.Context, y *mat.Dense, distinctOf []int, factor float64) (*mat.Dense, error) {
	return dense.Build(ctx, len(distinctOf), y.RawMatrix().Cols, func(i int, row []float64) {
		for j := range row {
			row[j] = math.NaN()
			if distinctOf[i] >= 0 {
				row[j] = factor * y.RawRowView(distinctOf[i])[j]
			}
		}
	})
}
