package compute

import (
	"context"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/cache"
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
	Data   *dataset.Dataset
	Engine *Data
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

// Load runs all stages before the method: Read, and then Prepare.
func (r Runner) Load(ctx context.Context, p Pipeline) (*Sample, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	return cache.Get(ctx, r.Cache, p.SampleKey(), (*Sample).bytes, func(ctx context.Context) (*Sample, error) {
		d, err := r.Read(ctx, p)
		if err != nil {
			return nil, err
		}
		return r.Prepare(ctx, p, d)
	})
}

// Read reads or generates a pipeline's data, and applies its preparation.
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
		return nil, fmt.Errorf("row %d is chosen, but %s has %d: choose among those", last+1, d.Name, d.Len())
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
	if d, err = dataset.Read(ctx, s.Path, s.Read); err != nil {
		return nil, err
	}
	return d.Dense()
}

// Prepare makes a sample of the data that Read gave for a pipeline.
func (r Runner) Prepare(ctx context.Context, p Pipeline, d *dataset.Dataset) (*Sample, error) {
	config := Config{Metric: p.Metric, Processor: r.Processor, Features: d.Features, Cache: r.Cache}
	if d.Distances {
		config.Metric = Precomputed
	}
	engine, err := Prepare(ctx, d.X, config)
	if err != nil {
		return nil, err
	}
	p.Options = Options{}
	return &Sample{p.Normal(), d, engine}, nil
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

// Embed runs a method. The dimensions and the k that o leaves out are those that the data set suggests,
// if it does. Data that is drawn at random lends the method its seed.
func (s *Sample) Embed(ctx context.Context, o Options) (*Embedding, error) {
	if o.Dims == 0 {
		o.Dims = min(s.Data.Dims, s.Engine.MaxDims(o.Method))
	}
	if o.K == 0 && o.Radius == 0 && s.Data.K < s.Data.Len() {
		o.K = s.Data.K
	}
	if s.Source.isDrawn() {
		o.Seed = s.Seeded(s.Seed()).Options.Seed
	}
	return s.Engine.Embed(ctx, o)
}

// Truth is what the scores are measured against.
func (s *Sample) Truth() Truth { return Truth{Class: s.Data.Class, Target: s.Data.Target} }

// bytes leaves out the data that Read has counted already.
func (s *Sample) bytes() int64 {
	if len(s.Preparation.Rows) > 0 {
		return s.Engine.bytes(s.Data.X) + datasetBytes(s.Data)
	}
	return s.Engine.bytes(s.Data.X)
}

func datasetBytes(d *dataset.Dataset) int64 {
	const perLabel = 32 // A label may be held both as text and as a number.
	bytes := int64(d.Len()) * int64(16+perLabel*len(d.Labels))
	for _, m := range []*mat.Dense{d.X, d.Raw, d.Truth, d.Sheet} {
		if m != nil {
			bytes += 8 * int64(len(m.RawMatrix().Data))
		}
	}
	return bytes
}
