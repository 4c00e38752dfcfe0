package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// unseen is the first of the seeds that no fit uses.
const unseen = 7001

func conditions() []condition {
	return []condition{
		{name: "n = 1,000", n: 1000},
		{name: "n = 500", n: 500},
		{name: "σ² = 0.5", n: 3500, variance: 0.5},
		{name: "σ² = 1", n: 3500, variance: 1},
		{name: "σ² = 1.5", n: 3500, variance: 1.5},
		{name: "σ² = 1 in 10 columns", n: 3500, variance: 1, columns: 10},
	}
}

// scoreRepair prints how far repaired Isomap is behind the oracle, and what is flagged that has no layers.
func scoreRepair(ctx context.Context, s settings) error {
	header := []string{"Mean Q_reg, repaired (oracle)"}
	for _, h := range conditions() {
		header = append(header, h.name)
	}
	printHeader(append(header, "Flagged, of ruined")...)
	for _, f := range families(s.only) {
		row, total := []string{f.name}, outcome{}
		if f.heldOut {
			if s.fitted {
				continue
			}
			row[0] += ", held out"
		}
		for _, h := range conditions() {
			var sum outcome
			for seed := range uint64(s.seeds) {
				if err := sum.add(ctx, f, h, unseen+seed); err != nil {
					return err
				}
			}
			row = append(row, fmt.Sprintf("%.2f (%.2f)", sum.repaired/float64(s.seeds), sum.oracle/float64(s.seeds)))
			total.ruined += sum.ruined
			total.flagged += sum.flagged
		}
		printRow(append(row, fmt.Sprintf("%d of %d", total.flagged, total.ruined))...)
	}
	return scoreFalsePositives(ctx, s)
}

// outcome sums the results of some samples.
type outcome struct {
	repaired, oracle float64
	ruined, flagged  int // These are counted without repair.
}

func (o *outcome) add(ctx context.Context, f family, h condition, seed uint64) error {
	const ruinous = 0.35 // A Q_reg this far beyond the oracle's means a ruined picture.
	d, err := f.sample(ctx, h, seed)
	if err != nil {
		return err
	}
	s, err := newGraphed(ctx, d)
	if err != nil {
		return err
	}
	oracle, err := s.oracle(ctx, f.leap)
	if err != nil {
		return err
	}
	v, err := runRepair(ctx, d, compute.Isomap)
	if err != nil {
		return err
	}
	plain, _ := quality.Regression(v.plain.Coords, d.Target)
	repaired, _ := quality.Regression(v.repaired.Coords, d.Target)
	o.oracle += oracle
	o.repaired += repaired
	if plain > oracle+ruinous {
		o.ruined++
		if v.flagged {
			o.flagged++
		}
	}
	return nil
}

// repairRun is a default embedding, with and without repair.
type repairRun struct {
	plain, repaired *compute.Embedding
	flagged         bool // Short circuits were reported without repair.
}

func runRepair(ctx context.Context, d *dataset.Dataset, m compute.Method) (v repairRun, err error) {
	data, err := compute.Prepare(ctx, d.X, compute.Config{})
	if err != nil {
		return v, err
	}
	if v.plain, err = data.Embed(ctx, compute.Options{Method: m}); err != nil {
		return v, err
	}
	if v.repaired, err = data.Embed(ctx, compute.Options{Method: m, Repair: true}); err != nil {
		return v, err
	}
	findings, err := v.plain.Diagnose(ctx)
	v.flagged = slices.ContainsFunc(findings, func(f compute.Finding) bool { return f.Kind == compute.ShortCircuit })
	return v, err
}

// scoreFalsePositives prints how many data sets with no known layers are flagged, or lose an edge.
func scoreFalsePositives(ctx context.Context, s settings) error {
	shapes, err := unlayeredSamples(ctx, unseen, s.seeds)
	if err != nil {
		return err
	}
	fitted, heldOut, err := readTables(ctx, s.tables)
	if err != nil {
		return err
	}
	if s.fitted {
		heldOut = nil
	}
	printHeader("With no known layers", "Samples", "Flagged", "Lose an edge to repair", "Which")
	for _, group := range []struct {
		name string
		sets []*dataset.Dataset
	}{{"shapes", shapes}, {"tables", fitted}, {"tables, held out", heldOut}} {
		var flagged, cut int
		var names []string
		for _, d := range group.sets {
			v, err := runRepair(ctx, d, compute.Laplacian)
			if err != nil {
				return fmt.Errorf("%s: %w", d.Name, err)
			}
			if v.flagged {
				flagged++
			}
			if len(v.repaired.Removed) > 0 {
				cut++
			}
			if v.flagged || len(v.repaired.Removed) > 0 {
				names = append(names, fmt.Sprintf("%s (%d edges)", d.Name, len(v.repaired.Removed)))
			}
		}
		printRow(group.name, fmt.Sprint(len(group.sets)), fmt.Sprint(flagged), fmt.Sprint(cut), strings.Join(names, ", "))
	}
	return nil
}

func unlayeredSamples(ctx context.Context, first uint64, seeds int) (samples []*dataset.Dataset, err error) {
	for _, spec := range unlayered() {
		for seed := range uint64(seeds) {
			spec.Seed = first + seed
			d, err := dataset.Generate(ctx, spec)
			if err != nil {
				return nil, err
			}
			d.Name = fmt.Sprintf("%s %g of %d rows", spec.Name, spec.Level, spec.N)
			samples = append(samples, d)
		}
	}
	return samples, nil
}

func printHeader(cells ...string) {
	fmt.Println()
	printRow(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }
