package main

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/repair"
)

// trainingCase is a sample to fit on.
type trainingCase struct {
	graphed
	oracle float64 // It is NaN if no edge should go.
}

// fitRepair makes one sweep of coordinate descent from the present tuning. It
// keeps a step only if that saves more than one case can by chance, so the
// fit is done when a sweep changes nothing.
func fitRepair(ctx context.Context, s settings) error {
	const step, worthwhile = 1.25, 1
	cases, err := trainingCases(ctx, s)
	if err != nil {
		return err
	}
	best := repair.Fitted()
	least, err := repairLoss(ctx, best, cases)
	if err != nil {
		return err
	}
	printHeader("Constant", "Value", "Loss if lower", "Loss", "Loss if higher")
	for field := range reflect.TypeOf(best).Fields() {
		start := best
		value := reflect.ValueOf(start).FieldByIndex(field.Index).Convert(reflect.TypeFor[float64]()).Float()
		losses := []float64{0, least, 0}
		for at, factor := range map[int]float64{0: 1 / step, 2: step} {
			if losses[at], err = repairLoss(ctx, scaled(start, field, factor), cases); err != nil {
				return err
			}
		}
		printRow(field.Name, fmt.Sprintf("%.3g", value), fmt.Sprintf("%.1f", losses[0]), fmt.Sprintf("%.1f", losses[1]), fmt.Sprintf("%.1f", losses[2]))
		if at := floats.MinIdx(losses); losses[at] < least-worthwhile {
			best, least = scaled(start, field, math.Pow(step, float64(at-1))), losses[at]
		}
	}
	fmt.Printf("\nOn %d samples: %+v\n", len(cases), best)
	return nil
}

func scaled(t repair.Tuning, field reflect.StructField, factor float64) repair.Tuning {
	value := reflect.ValueOf(&t).Elem().FieldByIndex(field.Index)
	if value.CanInt() {
		value.SetInt(int64(math.Round(factor * float64(value.Int()))))
	} else {
		value.SetFloat(factor * value.Float())
	}
	return t
}

// trainingCases draws from the families and tables that are not held out.
func trainingCases(ctx context.Context, s settings) (cases []trainingCase, err error) {
	tables, _, err := readTables(ctx, s.tables)
	if err != nil {
		return nil, err
	}
	shapes, err := unlayeredSamples(ctx, 1, s.seeds)
	if err != nil {
		return nil, err
	}
	for _, d := range slices.Concat(shapes, tables) {
		rows := pick.Where(d.X.RawMatrix().Rows, func(i int) bool { return !floats.HasNaN(d.X.RawRowView(i)) })
		graphed, err := newGraphed(ctx, &dataset.Dataset{Name: d.Name, X: pick.Rows(d.X, rows)})
		if err != nil {
			return nil, err
		}
		cases = append(cases, trainingCase{graphed, math.NaN()})
	}
	// Small samples vary more and cost less, so there are more of them. The last two are for the graph search.
	sparse, noisy := condition{n: 500}, condition{n: 3500, variance: 1.5}
	for _, f := range slices.DeleteFunc(families(s.only), func(f family) bool { return f.heldOut }) {
		for at, h := range []condition{{n: 250}, sparse, sparse, {n: 1000}, noisy, {n: 1500}, {n: 2000, variance: 0.1}} {
			for seed := range s.seeds {
				d, err := f.sample(ctx, h, uint64(1+seed+at*s.seeds))
				if err != nil {
					return nil, err
				}
				d.Name = fmt.Sprint(f.name, h)
				var l trainingCase
				if l.graphed, err = newGraphed(ctx, d); err != nil {
					return nil, err
				}
				if l.oracle, err = l.graphed.oracle(ctx, f.leap); err != nil {
					return nil, err
				}
				cases = append(cases, l)
			}
		}
	}
	return cases, nil
}

// repairLoss sums the cases' losses, each at most 1: the Q_reg beyond the
// oracle's, or 1 for removing an edge where none should go.
func repairLoss(ctx context.Context, t repair.Tuning, cases []trainingCase) (loss float64, err error) {
	for _, l := range cases {
		edges, err := l.removedBy(ctx, t)
		if err != nil {
			return 0, err
		}
		if math.IsNaN(l.oracle) {
			loss += float64(min(1, len(edges)))
			continue
		}
		qreg, err := l.isomapWithout(ctx, edges)
		if err != nil {
			return 0, err
		}
		loss += max(0, min(qreg-l.oracle, 1))
	}
	return loss, nil
}

// removedBy returns the edges that repair removes under some tuning.
func (s graphed) removedBy(ctx context.Context, t repair.Tuning) (edges [][2]int, err error) {
	p := backend.Points{X: s.X}
	known, err := t.ShortCircuits(ctx, p, s.graph, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	layers, err := t.FindLayers(ctx, p, s.near, repair.Search{Known: len(known)})
	if layers != nil {
		edges, err = layers.Crossings(ctx, s.graph)
	}
	if err != nil || len(edges) > 0 {
		return edges, err
	}
	return t.Credible(ctx, s.graph, known)
}
