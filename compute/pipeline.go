package compute

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"math"

	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// Pipeline describes one embedding from its source to its method, as plain data that survives
// encoding/json. A Runner runs it. The zero value is Isomap on the swiss roll.
//
// Copies share their slices, so replace a slice instead of editing it.
type Pipeline struct {
	Source      Source
	Preparation Preparation
	Vary        Variation
	// Metric measures the distances that the graph or the kernel is built from.
	Metric Metric
	// Options give the graph's and the method's parameters.
	Options Options
}

// Source says where the data comes from: the file at Path if that is set, and otherwise the generator in Spec.
type Source struct {
	Spec dataset.Spec
	// Path is "-" for standard input.
	Path string
	Read dataset.ReadOptions
}

// FromFile returns the pipeline that reads a file, with every default.
func FromFile(path string) Pipeline { return Pipeline{Source: Source{Path: path}} }

// FromSpec returns the pipeline that generates a built-in data set, with every default.
func FromSpec(spec dataset.Spec) Pipeline { return Pipeline{Source: Source{Spec: spec}}.Normal() }

const (
	// DefaultSeed is the seed of the data that is shown first.
	DefaultSeed = 1
	// DefaultDataset is the built-in data set of a Source that names nothing.
	DefaultDataset = "noise"
	// sizedByLevel is the data set whose level is its number of rows.
	sizedByLevel = "density"
)

// isDrawn reports whether the rows are drawn at random. Their seed then serves the method too.
func (p Pipeline) isDrawn() bool {
	return p.Source.Path == "" || p.Source.Read.Sample > 0 || p.Vary.IsDrawn()
}

// typedZero stands for a seed of 0 among the Options, where 0 means DefaultSeed.
const typedZero = math.MaxUint64

// Seed is the pipeline's one seed, or 0 if it has none.
func (p Pipeline) Seed() uint64 {
	return cmp.Or(p.Source.Spec.Seed, p.Source.Read.Seed, p.Vary.Seed, p.Options.Seed%typedZero)
}

// Seeded returns the pipeline with one seed for its generator, its sample of rows, its variant and its method.
func (p Pipeline) Seeded(seed uint64) Pipeline {
	p.Source.Spec.Seed = seed
	p.Source.Read.Seed = seed
	p.Vary.Seed = seed
	p.Options.Seed = cmp.Or(seed, typedZero)
	return p
}

// Normal gives each pipeline one spelling, so that equal ones compare equal and share their results.
func (p Pipeline) Normal() Pipeline {
	spec, read := &p.Source.Spec, &p.Source.Read
	p.Preparation.Standardize = cmp.Or(read.Standardize, p.Preparation.Standardize)
	read.Standardize, read.KeepSparse = nil, false // The runner scales the features itself.
	if read.Sample == 0 {
		read.Seed = 0
	}
	if p.isDrawn() || p.Options.Seed == DefaultSeed {
		p.Options.Seed = 0
	}
	switch {
	case p.Vary.Variant == "":
		p.Vary = Variation{Hold: p.Vary.Hold}
	case !p.Vary.IsDrawn():
		p.Vary.Seed = 0
	case p.Source.Path == "":
		p.Vary.Seed = spec.Seed
	case read.Sample > 0:
		p.Vary.Seed = read.Seed
	}
	if p.Source.Path != "" {
		*spec = dataset.Spec{}
		return p
	}
	*read = dataset.ReadOptions{}
	switch spec.Name {
	case "":
		spec.Name = DefaultDataset
		spec.Seed = cmp.Or(spec.Seed, DefaultSeed)
	case sizedByLevel:
		spec.Level = cmp.Or(spec.Level, float64(spec.N), p.Info().DefaultLevel)
		spec.N = 0
	}
	return p
}

// Validate reports what is wrong with a pipeline whatever its file holds.
func (p Pipeline) Validate() error {
	if err := cmp.Or(p.Preparation.validate(p.Source.Read.IsSquare()), p.validateLevel()); err != nil {
		return err
	}
	switch {
	case p.Metric < Euclidean || p.Metric >= Precomputed:
		return advice.BadOption.Errorf("there is no metric %d", p.Metric)
	case p.Source.Read.Distances && p.Source.Read.Affinities:
		return advice.BadOption.Errorf("a matrix holds either distances or similarities: choose one")
	case p.Source.Read.IsSquare() && p.Metric != Euclidean:
		return advice.BadOption.Errorf("a metric does not apply to a matrix of distances or similarities: leave one of them out")
	case p.Source.Path == "":
		return cmp.Or(p.Options.Validate(), p.Normal().Source.Spec.Validate())
	}
	return p.Options.Validate()
}

// Reading returns the source with the steps of the preparation that its reader takes.
func (p Pipeline) Reading() Source {
	p = p.Normal()
	p.Source.Read.Standardize = p.Preparation.Standardize
	if p.Preparation.takesCounts() { // Counts share their unit.
		p.Source.Read.Standardize = cmp.Or(p.Preparation.Standardize, new(false))
	}
	return p.Source
}

// Info describes the built-in data set. It is zero for a file.
func (p Pipeline) Info() dataset.Info {
	info, _ := dataset.Lookup(p.Source.Spec.Name)
	return info
}

// Size is the number of rows that is asked of a built-in data set.
func (p Pipeline) Size() int {
	if p.Source.Spec.Name == sizedByLevel {
		return int(p.Normal().Source.Spec.Level)
	}
	return cmp.Or(p.Source.Spec.N, p.Info().DefaultN)
}

// Sized returns the pipeline with n rows of its built-in data set.
func (p Pipeline) Sized(n int) Pipeline {
	if p.Source.Spec.Name == sizedByLevel {
		p.Source.Spec.Level = float64(n)
	} else {
		p.Source.Spec.N = n
	}
	return p
}

// SampleKey identifies what a pipeline does before its method, in a form that can be compared.
type SampleKey struct {
	source sourceKey
	metric Metric
	rows   digest
	steps  digest
}

// sourceKey identifies the data before any rows are chosen from it.
type sourceKey struct {
	path    string
	reading digest
}

type digest [sha256.Size]byte

func digestOf(values ...any) digest {
	text, _ := json.Marshal(values) // Plain data always encodes.
	return sha256.Sum256(text)
}

// SampleKey takes time in proportion to the chosen rows and columns.
func (p Pipeline) SampleKey() SampleKey {
	s, steps := p.Reading(), p.Preparation
	steps.Rows, steps.Standardize = nil, nil // The other parts of the key hold these.
	rows := digestOf(s.Path, s.Spec.Name, s.Spec.Seed, s.Read.Sheet, s.Read.Header, s.Read.Transpose, s.Read.Sample, s.Read.Seed, p.Preparation.Rows)
	return SampleKey{sourceKey{s.Path, digestOf(s)}, p.Metric, rows, digestOf(steps, p.Normal().Vary)}
}

// Path is the file that the sample is read from, if any.
func (k SampleKey) Path() string { return k.source.path }

// SameRows reports whether a row's number means the same point in both samples.
func (k SampleKey) SameRows(other SampleKey) bool { return k.rows == other.rows }
