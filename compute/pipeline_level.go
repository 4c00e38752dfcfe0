package compute

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/progress"
)

// Variation puts any data at a level of difficulty. Without a Variant, the levels are a built-in data set's own.
type Variation struct {
	Variant Variant
	Level   float64
	// Around is the row, counted from 1, that a hole is made around. 0 takes a central one.
	Around int
	Seed   uint64
	// Hold says whether each method keeps, at every level, the parameters that it chose
	// for the untouched data. Nil holds them under a Variant, and otherwise chooses again.
	Hold *bool
}

// info describes the variant, and is zero if there is none.
func (v Variation) info() VariantInfo {
	info, _ := v.Variant.Info() // Validate reports an unknown one.
	return info
}

// IsDrawn reports whether the variation needs a seed.
func (v Variation) IsDrawn() bool {
	return v.Variant != "" && v.Variant != Hole && v.info().ChangesData()
}

// Varied returns the pipeline at the start of a variant's levels, or back at its own for an empty one.
func (p Pipeline) Varied(v Variant) Pipeline {
	info, _ := v.Info()
	p.Vary = Variation{Variant: v, Level: info.Start, Seed: cmp.Or(p.Seed(), DefaultSeed), Hold: p.Vary.Hold}
	return p.Normal()
}

// Variants lists those that make sense for the pipeline's data.
func (p Pipeline) Variants() []VariantInfo {
	return slices.DeleteFunc(Variants(), func(v VariantInfo) bool { return v.MovesRows() && p.Source.Read.IsSquare() })
}

func (p Pipeline) validateLevel() error {
	v := p.Vary
	if v.Variant == "" {
		return nil
	}
	info, err := v.Variant.Info()
	switch {
	case err != nil:
		return err
	case info.MovesRows() && p.Source.Read.IsSquare():
		return advice.BadOption.Errorf("the variant %s changes features, and a matrix of distances has none", v.Variant).
			Try(advice.Choose("Choose another variant", "vary"))
	case v.Around < 0:
		return advice.BadOption.Errorf("there is no row %d to make a hole around", v.Around)
	}
	return info.check(v.Level)
}

// Level is the present value of the parameter that the levels step through:
// the variant's level if there is a variant, and otherwise the generator's difficulty.
func (p Pipeline) Level() float64 {
	if p.Vary.Variant != "" {
		return p.Vary.Level
	}
	return p.Source.Spec.Level
}

// At returns the pipeline at another level.
func (p Pipeline) At(level float64) Pipeline {
	if p.Vary.Variant != "" {
		p.Vary.Level = level
	} else {
		p.Source.Spec.Level = level
	}
	return p
}

// Levels names the parameter that can be stepped through, and lists its values in ascending
// order, the present one among them. A file, or a choice of rows, has none without a variant.
func (p Pipeline) Levels() (name string, levels []float64) {
	name, levels = p.Info().LevelName, p.Info().Levels
	if p.Vary.Variant != "" {
		info := p.Vary.info()
		name, levels = info.LevelName, slices.Concat(info.Levels, info.further)
	} else if len(levels) == 0 || len(p.Preparation.Rows) > 0 {
		return name, nil
	}
	if i, found := slices.BinarySearch(levels, p.Level()); !found {
		return name, slices.Insert(slices.Clone(levels), i, p.Level())
	}
	return name, levels
}

// Holds reports whether the methods keep their parameters from level to level.
func (p Pipeline) Holds() bool {
	if p.Vary.Hold != nil {
		return *p.Vary.Hold
	}
	return p.Vary.Variant != ""
}

// untouched returns the pipeline that p's level departs from, if a sample needs one.
func (p Pipeline) untouched() (_ Pipeline, needed bool) {
	if p.Vary.Variant == "" {
		_, levels := p.Levels()
		needed = p.Holds() && len(levels) > 0
		p.Vary = Variation{}
		return p.At(p.Info().DefaultLevel), needed
	}
	p.Vary = Variation{}
	return p, true
}

// atLevel returns an untouched sample under p's variant.
func (s *Sample) atLevel(ctx context.Context, p Pipeline, c *Cache) (_ *Sample, err error) {
	v, info := p.Vary, p.Vary.info()
	varied := &Sample{Pipeline: p, Data: s.Data, AtLevel: s.Data, Engine: s.Engine, Untouched: s}
	switch {
	case info.rows != nil:
		rows, err := info.rows(ctx, s, v)
		if err != nil || v.Level == info.Start {
			return varied, err
		}
		if varied.Engine, err = s.Engine.only(rows); err != nil {
			return nil, err
		}
		if c != nil {
			varied.Engine.problem.Stages = c.Scope(ctx)
		}
		varied.Kept = rows
	case info.features != nil:
		x := s.Engine.prepared
		if v.Level != info.Start {
			if x, err = info.features(ctx, s, v); err != nil {
				return nil, err
			}
		}
		names := slices.Clone(s.Engine.features)
		for extra := 1; len(names) < x.RawMatrix().Cols; extra++ {
			names = append(names, fmt.Sprint("added noise ", extra))
		}
		varied.AtLevel = s.Data.WithFeatures(x, names)
		if v.Level != info.Start {
			if varied.Engine, err = Prepare(ctx, x, Config{Metric: s.Metric, Processor: s.Engine.processor, Features: names, Cache: c, PaperKernel: s.Engine.paperKernel}); err != nil {
				return nil, err
			}
			varied.Engine.untouched = s.Engine
			varied.Engine.steps = s.Engine.steps
		}
	}
	return varied, nil
}

// optionsAtLevel applies a variant of the parameters, or else holds those that were chosen for the untouched data.
func (s *Sample) optionsAtLevel(ctx context.Context, o Options) (Options, error) {
	if set := s.Vary.info().options; set != nil {
		return set(ctx, s.Untouched, o, s.Vary.Level)
	}
	if !s.Holds() || s.Untouched == nil || s.Untouched.Engine == s.Engine {
		return o, nil
	}
	start := o
	start.Dims = min(o.Dims, s.Untouched.Engine.MaxDims(o.Method))
	e, err := s.Untouched.Embed(progress.Silenced(ctx), start)
	if err != nil {
		return o, err
	}
	held := e.Options
	held.Dims = o.Dims
	held.K = min(held.K, s.Engine.problem.Len()-1)
	return held, nil
}

// HasLevel reports whether the sample's data has enough rows for a level of a variant.
func (s *Sample) HasLevel(v Variant, level float64) bool {
	if s.Vary.Variant != "" {
		s = s.Untouched
	}
	switch rows := s.Engine.problem.Len(); v {
	case VaryK:
		return int(level) < rows
	case FewerRows:
		return level == 1 || share(level, rows) > method.UsualK
	}
	return true
}

// Chosen returns options that leave nothing to choose, and with which Embed gives e again. e is what it gave for o.
func (s *Sample) Chosen(ctx context.Context, o Options, e *Embedding) (_ Options, err error) {
	if s.Vary.Variant == VarySigma2 { // Embed would apply the level's factor to e's own options a second time.
		if e, err = s.Untouched.Embed(progress.Silenced(ctx), s.suggested(o)); err != nil {
			return o, err
		}
	}
	return e.Options, nil
}

// WriteCSV writes the data at the sample's level.
func (s *Sample) WriteCSV(w io.Writer) error { return s.excerpt(s.AtLevel).WriteCSV(w) }

// WriteEmbedding writes the coordinates, any further columns, and the labels of the rows that the sample's level keeps.
func (s *Sample) WriteEmbedding(w io.Writer, coords *mat.Dense, further ...dataset.Column) error {
	if s.Kept != nil {
		coords = pick.Rows(coords, s.Kept)
	}
	return s.excerpt(s.AtLevel.WithLabels(further)).WriteEmbedding(w, coords)
}

func (s *Sample) excerpt(d *dataset.Dataset) *dataset.Dataset {
	if s.Kept == nil {
		return d
	}
	return d.Excerpt(s.Kept)
}

// Agreement compares what some options gave at the sample's level with what they give for the
// untouched data. It is NaN for a sample with no variant.
func (s *Sample) Agreement(ctx context.Context, o Options, coords *mat.Dense) (float64, error) {
	if s.Vary.Variant == "" {
		return math.NaN(), nil
	}
	untouched, err := s.Untouched.Embed(progress.Silenced(ctx), s.suggested(o))
	if err != nil {
		return 0, err
	}
	return Agreement(untouched.Coords, coords), nil
}

// Len is the number of rows at the sample's level.
func (s *Sample) Len() int { return cmp.Or(len(s.Kept), s.Data.Len()) }
