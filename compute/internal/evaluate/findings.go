package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/internal/quality"
)

// These say what is asked of pictures and remedies, in trustworthiness, measured on all rows.
const (
	farBehind = 0.1  // A picture this far behind the best method's is bad.
	nearBest  = 0.01 // One this near it, and near any remedy's, may be good.
	high      = 0.95 // A good one also reaches this.
	excellent = 0.98 // The best of those reach this.
	harm      = 0.01 // A remedy that loses this much does harm.
)

var (
	localMethods    = []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion}
	spectralMethods = slices.Concat(localMethods, []compute.Method{compute.KernelPCA, compute.PCA, compute.LTSA, compute.Hessian, compute.MLLE})
)

// scoreFindings prints how findings, remedies and defaults do on shapes and on tables.
func scoreFindings(ctx context.Context, s settings) error {
	groups, err := subjectGroups(ctx, s)
	if err != nil {
		return err
	}
	titles, tallies := []string{""}, make([]tally, len(groups))
	for g, group := range groups {
		titles = append(titles, group.title)
		for _, subject := range group.subjects {
			pictures, err := draw(ctx, subject.x, spectralMethods)
			if err != nil {
				return fmt.Errorf("%s: %w", subject.name, err)
			}
			shuffled, err := draw(ctx, shuffleColumns(subject.x, 7), localMethods[:1])
			if err != nil {
				return fmt.Errorf("%s, shuffled: %w", subject.name, err)
			}
			if tallies[g].add(pictures, shuffled[0]); s.each {
				for _, p := range pictures {
					fmt.Println(subject.name, p)
				}
				fmt.Println(subject.name, "shuffled", shuffled[0])
			}
		}
	}
	printHeader(titles...)
	for i, row := range tallies[0].rows() {
		cells := []string{row.title}
		for _, t := range tallies {
			cells = append(cells, fmt.Sprint(t.rows()[i].value))
		}
		printRow(cells...)
	}
	return nil
}

// picture is one method's default embedding of a subject.
type picture struct {
	*compute.Embedding
	*compute.Scores
	findings []compute.Finding
	// gains holds what each remedy really does to trustworthiness, and idle counts those that move no row.
	gains     []float64
	idle      int
	good, bad bool
	behind    float64
}

// draw embeds some rows by some methods, applies every remedy, and judges each picture beside the best.
func draw(ctx context.Context, x *mat.Dense, methods []compute.Method) ([]*picture, error) {
	data, err := compute.Prepare(ctx, x, compute.Config{})
	if err != nil {
		return nil, err
	}
	var pictures []*picture
	var best, bestRemedied, mostKept float64
	for _, m := range methods {
		p, err := scored(ctx, data, compute.Options{Method: m})
		if err != nil {
			return nil, err
		}
		if p.findings, err = p.Diagnose(ctx); err != nil {
			return nil, err
		}
		for _, f := range p.findings {
			// Standardising changes the distances that the score is measured against.
			if r := f.Remedy; r != nil && f.Kind != compute.Scale {
				after, err := scored(ctx, data, compute.Options{Method: m}.With(r.Param, r.Value))
				if err != nil {
					return nil, err
				}
				if r.Param != "dims" {
					bestRemedied = max(bestRemedied, after.Trustworthiness)
				}
				if p.gains = append(p.gains, after.Trustworthiness-p.Trustworthiness); mat.Equal(after.Coords, p.Coords) {
					p.idle++
				}
			}
		}
		pictures = append(pictures, p)
		best, mostKept = max(best, p.Trustworthiness), max(mostKept, p.NeighborsKept)
	}
	for _, p := range pictures {
		// Trustworthiness forgives a fold, so the share of neighbours kept has a say.
		p.behind = best - p.Trustworthiness
		p.bad = p.behind > farBehind || p.NeighborsKept < mostKept/2
		isGood := func(s *compute.Scores) bool {
			return max(best, bestRemedied)-s.Trustworthiness < nearBest && s.Trustworthiness >= high && s.NeighborsKept > mostKept*3/4
		}
		if p.good = isGood(p.Scores); p.good {
			seen, err := data.Score(ctx, onScreen(p.Coords), compute.Truth{})
			if err != nil {
				return nil, err
			}
			p.good = isGood(seen)
		}
	}
	return pictures, nil
}

// onScreen moves each row by about a pixel. The scores would otherwise credit a picture with the order of rows inside a dot.
func onScreen(y *mat.Dense) *mat.Dense {
	const pixels = 500
	var seen mat.Dense
	pixel, random := quality.Extent(y)/pixels, rand.New(rand.NewPCG(1, 1))
	seen.Apply(func(_, _ int, v float64) float64 { return v + pixel*(random.Float64()-0.5) }, y)
	return &seen
}

func scored(ctx context.Context, data *compute.Data, o compute.Options) (*picture, error) {
	e, err := data.Embed(ctx, o)
	if err != nil {
		return nil, err
	}
	scores, err := data.Score(ctx, e.Coords, compute.Truth{})
	return &picture{Embedding: e, Scores: scores}, err
}

func (p *picture) has(kind compute.FindingKind) bool {
	return slices.ContainsFunc(p.findings, func(f compute.Finding) bool { return f.Kind == kind })
}

// blamed says whether a finding finds fault with the picture. That a graph is in pieces
// is a plain fact, and columns on different scales are a fault of the distances that judge it.
func (p *picture) blamed() bool {
	return slices.ContainsFunc(p.findings, func(f compute.Finding) bool {
		return f.IsFault() && f.Kind != compute.Disconnected && f.Kind != compute.Scale
	})
}

func (p *picture) String() string {
	text := fmt.Sprintf("%-9s k=%-2d T=%.3f kept=%.2f", p.Options.Method, p.Options.K, p.Trustworthiness, p.NeighborsKept)
	switch {
	case p.good:
		text += " good"
	case p.bad:
		text += " BAD"
	}
	for _, f := range p.findings {
		if !f.IsFault() {
			continue
		}
		if text += " " + string(f.Kind); f.Remedy != nil {
			text += fmt.Sprintf("(%s=%g %+.3f)", f.Remedy.Param, f.Remedy.Value, f.Remedy.After-f.Remedy.Before)
		}
	}
	if p.gains != nil {
		text += fmt.Sprintf(" really %+.3f", p.gains)
	}
	return text
}

// share counts the cases in which something holds.
type share struct{ some, all int }

func (s *share) count(holds bool) {
	if s.all++; holds {
		s.some++
	}
}

func (s share) String() string { return fmt.Sprintf("%d of %d", s.some, s.all) }

type tally struct {
	localBehind, behind, silent, accused, wronged, harmful, idle, shuffled, unshuffled share
	shortfall                                                                          float64 // It sums how far each picture is behind the best.
}

func (t *tally) add(pictures []*picture, shuffled *picture) {
	for _, p := range pictures {
		t.shortfall += p.behind
		if t.behind.count(p.behind > farBehind); slices.Contains(localMethods, p.Options.Method) {
			t.localBehind.count(p.behind > farBehind)
		}
		if p.bad {
			t.silent.count(!slices.ContainsFunc(p.findings, compute.Finding.IsFault))
		}
		if p.good {
			t.accused.count(p.blamed())
			if p.Trustworthiness >= excellent {
				t.wronged.count(p.blamed())
			}
		}
		for i, gain := range p.gains {
			t.harmful.count(gain < -harm)
			t.idle.count(i < p.idle)
		}
	}
	if shuffled.Trustworthiness < high { // Otherwise it has few enough dimensions to draw.
		t.shuffled.count(shuffled.has(compute.NoStructure))
	}
	t.unshuffled.count(pictures[0].has(compute.NoStructure))
}

type tallyRow struct {
	title string
	value any
}

func (t *tally) rows() []tallyRow {
	return []tallyRow{
		{"Defaults of the four local methods over 0.1 behind the best", t.localBehind},
		{"Defaults of all nine over 0.1 behind the best", t.behind},
		{"Their mean distance behind it", fmt.Sprintf("%.4f", t.shortfall/float64(max(1, t.behind.all)))},
		{"Bad pictures with no finding", t.silent},
		{"Good pictures with a finding", t.accused},
		{"The same, of those that reach 0.98", t.wronged},
		{"Remedies that lower trustworthiness by over 0.01", t.harmful},
		{"Remedies that change nothing", t.idle},
		{"`no-structure` on shuffled columns that cannot be drawn", t.shuffled},
		{"`no-structure` on the data as it is", t.unshuffled},
	}
}
