package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/scene"
)

// Sample is loaded data. Its exported fields never change, so any goroutine may read them.
type Sample struct {
	Source Source
	Data   *dataset.Dataset
	Engine *compute.Data
	Config compute.Config // what Engine was prepared with
	Images *scene.Images  // nil unless the rows are images

	key      sourceKey
	results  map[recipe]*Result
	colors   []ColorSource
	coloring coloring
	second   secondFile
}

// Truth is what the scores are measured against.
func (s *Sample) Truth() compute.Truth {
	return compute.Truth{Class: s.Data.Class, Target: s.Data.Target}
}

// HasFloor reports whether there is a perfectly unrolled sheet that is small enough to score at every level.
func (s *Sample) HasFloor() bool { return s.Data.Sheet != nil && s.Data.Len() <= largeRows }

// Row returns the number by which the user knows a row: its place, from 1, in the whole data.
func (s *Sample) Row(row int) int {
	if len(s.Source.Rows) > 0 {
		row = s.Source.Rows[row]
	}
	return row + 1
}

// sourceKey is a Source that can be compared.
type sourceKey struct {
	spec   dataset.Spec
	path   string
	metric compute.Metric
	read   string
	rows   [sha256.Size]byte // a digest of all that decides which rows are kept
}

func (s Source) key() sourceKey {
	read, _ := json.Marshal(s.Read) // Plain data always encodes.
	rows := sha256.Sum256(fmt.Append(nil, s.Rows, s.Read.Transpose, s.Read.Sample, s.Read.Seed, s.Read.Sheet, s.Read.Header != nil && *s.Read.Header, s.Read.Header == nil))
	return sourceKey{s.Spec, s.Path, s.Metric, string(read), rows}
}

func (k sourceKey) at(level float64) sourceKey {
	k.spec.Level = level
	return k
}

// sameRows reports whether a row's number means the same point in both.
func (k sourceKey) sameRows(other sourceKey) bool {
	return k.path == other.path && k.rows == other.rows && k.spec.Name == other.spec.Name && k.spec.Seed == other.spec.Seed
}

const (
	defaultSeed = 1
	// sizedByLevel is the data set whose level is its number of rows.
	sizedByLevel = "density"
)

// normal gives each source one spelling, so that equal ones share their results.
func (s Source) normal() Source {
	switch spec := &s.Spec; {
	case s.Path != "":
		*spec = dataset.Spec{}
	case spec.Name == "":
		spec.Name = "noise"
		if spec.Seed == 0 {
			spec.Seed = defaultSeed
		}
	case spec.Name == sizedByLevel:
		if spec.Level == 0 {
			spec.Level = float64(spec.N)
		}
		if info, err := dataset.Lookup(spec.Name); err == nil && spec.Level == 0 {
			spec.Level = info.DefaultLevel
		}
		spec.N = 0
	}
	return s
}

// load reads or generates a source, unless whole already holds the data from which its rows are taken.
func (w *Workspace) load(ctx context.Context, source Source, whole *dataset.Dataset) (*Sample, error) {
	var err error
	if whole == nil && source.Path != "" {
		whole, err = w.pipes.read(ctx, source)
	} else if whole == nil {
		whole, err = dataset.Generate(ctx, source.Spec)
	}
	if err != nil {
		return nil, err
	}
	if on := source.Read.Standardize; on != nil && *on {
		whole = whole.Standardize() // a file is already
	}
	s := &Sample{
		Source: source, Data: whole, Config: compute.Config{Metric: source.Metric, Processor: w.processor, Features: whole.Features},
		key: source.key(), results: map[recipe]*Result{},
	}
	if len(source.Rows) > 0 {
		if slices.Min(source.Rows) < 0 || slices.Max(source.Rows) >= whole.Len() {
			return nil, errors.New("the chosen rows are not all in the data; show all rows and choose again")
		}
		s.Data = whole.Subset(source.Rows)
	}
	if s.Data.Distances {
		s.Config.Metric = compute.Precomputed
	}
	s.Images = scene.NewImages(s.Data.X, s.Data.Image)
	s.Engine, err = compute.Prepare(ctx, s.Data.X, s.Config)
	return s, err
}
