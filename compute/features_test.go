package compute_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// inEveryForm returns the same values held densely, sparsely, and as what standardising set aside.
func inEveryForm(x *mat.Dense) []*dataset.Dataset {
	rows, columns := x.Dims()
	names := make([]string, columns)
	for j := range names {
		names[j] = "f" + strconv.Itoa(j)
	}
	starts, indices, values := []int{0}, []int(nil), []float64(nil)
	for i := range rows {
		for j, v := range x.RawRowView(i) {
			if v != 0 {
				indices, values = append(indices, j), append(values, v)
			}
		}
		starts = append(starts, len(values))
	}
	dense := &dataset.Dataset{Features: names, X: x}
	return []*dataset.Dataset{dense, dense.Standardize(), {Features: names, Sparse: sparse.NewCSR(rows, columns, starts, indices, values)}}
}

func gappyTable(t *rapid.T) *mat.Dense {
	rows, columns := rapid.IntRange(1, 25).Draw(t, "rows"), rapid.IntRange(1, 5).Draw(t, "columns")
	cell := rapid.SampledFrom([]float64{0, 0, 0, 1, 2, -3, 0.5, 700, math.NaN()})
	return mat.NewDense(rows, columns, rapid.SliceOfN(cell, rows*columns, rows*columns).Draw(t, "cells"))
}

func roughly(a, b float64) bool { return scalar.EqualWithinAbsOrRel(a, b, 1e-9, 1e-9) }

func varies(values []float64) bool { return len(values) > 0 && slices.Min(values) < slices.Max(values) }

func TestContrastsMatchGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := gappyTable(t)
		rows, columns := x.Dims()
		group := rapid.SliceOf(rapid.IntRange(0, rows-1)).Draw(t, "group")
		want := map[int]compute.Contrast{}
		for j := range columns {
			var in, out []float64
			for i, v := range mat.Col(nil, j, x) {
				if !math.IsNaN(v) && slices.Contains(group, i) {
					in = append(in, v)
				} else if !math.IsNaN(v) {
					out = append(out, v)
				}
			}
			if len(in) == 0 || len(out) == 0 || !varies(slices.Concat(in, out)) {
				continue
			}
			var variance float64
			for _, side := range [][]float64{in, out} {
				if varies(side) {
					variance += stat.Variance(side, nil) / 2
				}
			}
			a, b := stat.Mean(in, nil), stat.Mean(out, nil)
			want[j] = compute.Contrast{Effect: (a - b) / math.Sqrt(variance), Mean: a, RestMean: b, Rows: len(in), RestRows: len(out)}
		}
		for _, d := range inEveryForm(x) {
			got, err := compute.Contrasts(t.Context(), d, group)
			if err != nil || len(got) != len(want) {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
			for i, c := range got {
				w := want[c.Column]
				if !roughly(c.Effect, w.Effect) || !roughly(c.Mean, w.Mean) || !roughly(c.RestMean, w.RestMean) || c.Rows != w.Rows || c.RestRows != w.RestRows ||
					i > 0 && math.Abs(c.Effect) > math.Abs(got[i-1].Effect) {
					t.Fatalf("number %d of %v should be %v, and in order", i, got, w)
				}
			}
		}
	})
}

func TestTrendsMatchGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := gappyTable(t)
		rows, columns := x.Dims()
		y := rapid.SliceOfN(rapid.SampledFrom([]float64{-2, 0, 0.1, 1, 3, 9, math.NaN()}), rows, rows).Draw(t, "coordinate")
		want := map[string]float64{}
		for j := range columns {
			var xs, ys []float64
			for i, v := range mat.Col(nil, j, x) {
				if !math.IsNaN(v + y[i]) {
					xs, ys = append(xs, v), append(ys, y[i])
				}
			}
			if len(xs) >= 3 && varies(xs) && varies(ys) {
				want["f"+strconv.Itoa(j)] = stat.Correlation(xs, ys, nil)
			}
		}
		if r, ok := want["f0"]; ok {
			want["pose"] = r
		}
		for _, d := range inEveryForm(x) {
			d.Labels = []dataset.Column{{Name: "name", Text: make([]string, rows)}, {Name: "pose", Numbers: mat.Col(nil, 0, x)}}
			got, err := compute.Trends(t.Context(), d, y)
			if err != nil || len(got) != len(want) {
				t.Fatalf("got %v, %v; want %v", got, err, want)
			}
			for i, trend := range got {
				if !roughly(trend.Correlation, want[trend.Name]) || trend.IsLabel != (trend.Name == "pose") ||
					i > 0 && math.Abs(trend.Correlation) > math.Abs(got[i-1].Correlation) {
					t.Fatalf("number %d of %v should be %v, and in order", i, got, want[trend.Name])
				}
			}
		}
	})
}

func TestFeaturesFarFromZeroKeepTheirPrecision(t *testing.T) {
	d := inEveryForm(mat.NewDense(4, 1, []float64{1e9, 1e9 + 2, 1e9 + 4, 1e9 + 6}))[0]
	contrasts, err := compute.Contrasts(t.Context(), d, []int{2, 3})
	if err != nil || !roughly(contrasts[0].Effect, 4/math.Sqrt2) {
		t.Errorf("got %v, %v", contrasts, err)
	}
	if _, err := compute.Contrasts(t.Context(), d, []int{4}); err == nil {
		t.Error("a row that does not exist was accepted")
	}
	cancelEverywhere(t, "Trends", func(ctx context.Context) ([]compute.Trend, error) {
		return compute.Trends(ctx, d, []float64{1, 2, 4, 3})
	})
}

func BenchmarkFeatureLists(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	const cells, genes, stored = 30_000, 10_000, 1000
	starts, indices, counts := []int{0}, []int(nil), []float64(nil)
	for range cells {
		for k := range stored {
			indices, counts = append(indices, k*genes/stored+random.IntN(genes/stored)), append(counts, float64(1+random.IntN(5)))
		}
		starts = append(starts, len(counts))
	}
	for name, d := range map[string]*dataset.Dataset{
		"counts": {Features: make([]string, genes), Sparse: sparse.NewCSR(cells, genes, starts, indices, counts)},
		"tall":   {Features: make([]string, 30), X: mat.NewDense(1_000_000, 30, counts)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := compute.Trends(b.Context(), d, counts[:d.Len()]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
