package compute

import (
	"context"
	"errors"
	"io"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/diagnose"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// Cache keeps every stage of the pipelines that share it, by the stage's inputs, and drops the
// least recently used beyond a budget. It is safe for concurrent use.
type Cache = cache.Cache

// DefaultCacheBudget suits a window, in bytes.
const DefaultCacheBudget = cache.DefaultBudget

// NewCache returns a cache that keeps about budget bytes, beyond what is in use.
func NewCache(budget int64) *Cache { return cache.New(budget) }

// Runner runs pipelines, whole or stage by stage. The zero value runs on the CPU, and shares nothing between samples.
type Runner struct {
	Processor *Processor
	Cache     *Cache
	// Content, if set, may return what to read in place of a path's file, or else nil.
	Content func(path string) (io.Reader, error)
}

// Sample is a pipeline's data, ready for any method. It never changes, so any goroutine may use it.
type Sample struct {
	// Pipeline is the one that made the sample, without its Options.
	Pipeline
	// Data is what was read or generated, with its own columns, before any steps or variant.
	Data *dataset.Dataset
	// AtLevel is Data with the features that a variant gave it, or else Data itself.
	AtLevel *dataset.Dataset
	// Kept lists the rows that a variant left, and is nil if that is all. The others get no coordinates.
	Kept   []int
	Engine *Data
	// Untouched is the sample that this one's level departs from, if it has a variant or holds its parameters.
	Untouched *Sample
}

// Run runs a pipeline from end to end.
func (r Runner) Run(ctx context.Context, p Pipeline) (*Sample, *Embedding, error) {
	s, err := r.Load(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	e, err := s.Embed(ctx, p.Options)
	return s, e, err
}

// Load runs all stages before the method: Read, the steps on features, and the level.
func (r Runner) Load(ctx context.Context, p Pipeline) (*Sample, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	return cache.Get(ctx, r.Cache, p.SampleKey(), (*Sample).bytes, func(ctx context.Context) (*Sample, error) {
		if base, _ := p.untouched(); p.Vary.Variant != "" {
			s, err := r.Load(ctx, base)
			if err != nil {
				return nil, err
			}
			return s.atLevel(ctx, p.withoutOptions(), r.Cache)
		}
		d, err := r.Read(ctx, p)
		if err != nil {
			return nil, err
		}
		return r.prepare(ctx, p, d)
	})
}

func (p Pipeline) withoutOptions() Pipeline {
	p.Options = Options{}
	return p.Normal()
}

// Read reads or generates a pipeline's data, and keeps the rows that it chooses.
func (r Runner) Read(ctx context.Context, p Pipeline) (*dataset.Dataset, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	d, err := cache.Get(ctx, r.Cache, p.SampleKey().source, datasetBytes, func(ctx context.Context) (*dataset.Dataset, error) {
		return r.readAll(ctx, p.Reading())
	})
	rows := p.Preparation.Rows
	if err != nil || len(rows) == 0 {
		return d, err
	}
	if last := rows[len(rows)-1]; last >= d.Len() {
		return nil, advice.BadOption.Errorf("row %d is chosen, but %s has %d: choose among those", last+1, d.Name, d.Len())
	}
	return d.Subset(rows), nil
}

func (r Runner) readAll(ctx context.Context, s Source) (d *dataset.Dataset, err error) {
	if s.Path == "" {
		d, err = dataset.Generate(ctx, s.Spec)
		if on := s.Read.Standardize; err == nil && on != nil && *on {
			d = d.Standardize()
		}
		return d, err
	}
	if r.Content != nil {
		if s.Read.Content, err = r.Content(s.Path); err != nil {
			return nil, err
		}
	}
	s.Read.KeepSparse = true
	return dataset.Read(ctx, s.Path, s.Read)
}

// prepare makes a sample of the data that Read gave for a pipeline with no variant.
func (r Runner) prepare(ctx context.Context, p Pipeline, d *dataset.Dataset) (_ *Sample, err error) {
	s := &Sample{Pipeline: p.withoutOptions(), Data: d, AtLevel: d}
	steps := p.Preparation.For(d)
	config := Config{Metric: p.Metric, Processor: r.Processor, Features: d.Features, Cache: r.Cache, PaperKernel: p.Source.Path == ""}
	if config.Affinities = d.Affinities; d.Distances && !d.Affinities {
		config.Metric = Precomputed
	}
	if config.Steps, err = steps.steps(d); err != nil {
		return nil, err
	}
	if s.Engine, err = Prepare(ctx, steps.input(d), config); err != nil {
		return nil, err
	}
	if base, needed := p.untouched(); needed {
		s.Untouched, err = r.Load(ctx, base)
	}
	return s, err
}

// Forget drops all that was computed from a file, which may have changed since.
func (r Runner) Forget(path string) {
	if r.Cache != nil {
		r.Cache.Drop(func(key any) bool {
			source, ok := key.(sourceKey)
			return ok && source.path == path
		})
	}
}

// suggested fills in the dimensions and the k that o leaves out, if the data set suggests
// any. Data that is drawn at random lends the method its seed.
func (s *Sample) suggested(o Options) Options {
	if o.Dims == 0 {
		o.Dims = min(s.Data.Dims, s.Engine.MaxDims(o.Method))
	}
	if o.K == 0 && o.Radius == 0 && s.Data.K < s.Data.Len() {
		o.K = s.Data.K
	}
	if s.isDrawn() {
		o.Seed = s.Seeded(s.Seed()).Options.Seed
	}
	return o
}

// Embed runs a method, with what the data set suggests and what the level sets or holds.
func (s *Sample) Embed(ctx context.Context, o Options) (*Embedding, error) {
	asked := s.suggested(o)
	o, err := s.optionsAtLevel(ctx, asked)
	if err != nil {
		return nil, err
	}
	e, err := s.Engine.Embed(ctx, o)
	if refusal, ok := errors.AsType[*Error](err); ok && o != asked && s.Vary.info().ChangesData() {
		return nil, refusal.Try(slices.Concat([]Remedy{advice.Set("Stop holding the parameters", "hold", 0)}, refusal.Remedies)...)
	}
	return e, err
}

// Afresh returns the sample with none of the stages that have been computed on it, so that a method can be timed alone.
func (s *Sample) Afresh() (_ *Sample, err error) {
	fresh := *s
	fresh.Engine, err = s.Engine.only(pick.Where(s.Data.Len(), func(row int) bool { return s.Engine.distinctOf[row] != diagnose.Omitted }))
	return &fresh, err
}

// Place puts rows that Dataset.ReadMore gave in an embedding of the sample, after the same steps.
func (s *Sample) Place(ctx context.Context, e *Embedding, more *dataset.Dataset) (*mat.Dense, error) {
	if v := s.Vary.Variant; (v == Stretch || v == ExtraDims) && s.Engine != s.Untouched.Engine {
		return nil, advice.BadOption.Errorf("new rows have no place in data under the variant %s", v).Try(advice.Choose("Choose another variant", "vary"))
	}
	return e.Project(ctx, s.Preparation.For(s.Data).input(more))
}

// Truth is what the scores are measured against.
func (s *Sample) Truth() Truth { return Truth{Class: s.Data.Class, Target: s.Data.Target} }

// bytes leaves out what Read, or the untouched sample, has counted already.
func (s *Sample) bytes() int64 {
	switch {
	case s.Vary.Variant != "" && s.Untouched.Engine == s.Engine:
		return 0
	case s.Vary.Variant != "":
		return s.Engine.bytes(s.Untouched.Engine.prepared)
	case len(s.Preparation.Rows) > 0:
		return s.Engine.bytes(s.Data.X) + datasetBytes(s.Data)
	}
	return s.Engine.bytes(s.Data.X)
}

func datasetBytes(d *dataset.Dataset) int64 {
	const perLabel = 32 // A label may be held both as text and as a number.
	bytes := int64(d.Len()) * int64(16+perLabel*len(d.Labels))
	if d.Sparse != nil {
		bytes += 16 * int64(d.Sparse.NNZ())
	}
	for _, m := range []*mat.Dense{d.X, d.Raw, d.Truth, d.Sheet} {
		if m != nil {
			bytes += 8 * int64(len(m.RawMatrix().Data))
		}
	}
	return bytes
}
