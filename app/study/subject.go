package study

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/unroll-app/unroll/app/flags"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Subject is a user's data, as a study stores it.
type Subject struct {
	// Pipeline makes the untouched data, with every choice spelt out and absolute paths.
	Pipeline flags.JSON `json:"pipeline"`
	Name     string     `json:"name"`
	Rows     int        `json:"rows"`
	// Digest identifies the values, so that a study never mixes two states of a file.
	Digest    string `json:"digest"`
	HasClass  bool   `json:"has_class"`
	HasTarget bool   `json:"has_target"`
}

// NewSubject describes a sample's data. It takes one pass over the values.
func NewSubject(s *compute.Sample) *Subject {
	p, d := s.Pipeline, s.Data
	p.Vary = compute.Variation{}
	p.Preparation = p.Preparation.For(d)
	if p.Source.Path != "" {
		p.Source.Read = d.Choices()
	}
	for _, path := range []*string{&p.Source.Path, &p.Source.Read.LabelFile} {
		if absolute, err := filepath.Abs(*path); err == nil && *path != "" && *path != "-" {
			*path = absolute
		}
	}
	return &Subject{flags.JSON(p.Normal()), d.Name, d.Len(), digest(d), d.Class != nil, d.Target != nil}
}

func digest(d *dataset.Dataset) string {
	hash := sha256.New()
	numbers := [][]float64{d.Target}
	integers := [][]int{d.Class}
	if d.Sparse != nil {
		raw := d.Sparse.RawMatrix()
		numbers, integers = append(numbers, raw.Data), append(integers, raw.Indptr, raw.Ind)
	} else {
		numbers = append(numbers, cmp.Or(d.Raw, d.X).RawMatrix().Data)
	}
	out := bufio.NewWriter(hash)
	put := func(word uint64) { _, _ = out.Write(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), word)) } // A hash takes all that is written.
	for _, list := range numbers {
		for _, v := range list {
			put(math.Float64bits(v))
		}
	}
	for _, list := range integers {
		for _, v := range list {
			put(uint64(v))
		}
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

// Same reports whether two subjects are the same values, treated alike, wherever their files lie. Nil stands for the rolls.
func (s *Subject) Same(other *Subject) bool {
	if s == nil || other == nil {
		return s == other
	}
	treatment := func(s *Subject) []string {
		return flags.Arguments(compute.Pipeline{Preparation: s.Pipeline.Preparation, Metric: s.Pipeline.Metric})
	}
	return s.Digest == other.Digest && slices.Equal(treatment(s), treatment(other))
}

// check refuses to go on with a file that is no longer what the study began with.
func (s *Subject) check(ctx context.Context, runner compute.Runner) error {
	d, err := runner.Read(ctx, compute.Pipeline(s.Pipeline))
	if err == nil && digest(d) != s.Digest {
		return fmt.Errorf("%s has changed since the study began: restore it, or start a new study", s.Name)
	}
	return err
}

// experiments returns the variants that suit the data, without the levels that n rows are too few for.
func (s *Subject) experiments(n int) (all []Experiment) {
	const fewestRows = 12
	for _, v := range compute.Pipeline(s.Pipeline).Variants() {
		rows := float64(s.trialRows(v.Variant, n))
		all = append(all, Experiment{string(v.Variant), slices.DeleteFunc(v.Levels, func(level float64) bool {
			return v.Variant == compute.VaryK && level >= rows || v.Variant == compute.FewerRows && level < 1 && level*rows < fewestRows
		})})
	}
	return all
}

// trialRows is the number of rows in a trial: at most n, and at most four fifths of all for
// a variant that draws nothing by itself, whose trials would otherwise be alike.
func (s *Subject) trialRows(v compute.Variant, n int) int {
	if (compute.Variation{Variant: v}).IsDrawn() && !s.isPinned() {
		return min(n, s.Rows)
	}
	return min(n, (4*s.Rows+4)/5)
}

// isPinned reports whether the rows were chosen from a random sample, which another seed would replace.
func (s *Subject) isPinned() bool {
	source := s.Pipeline.Source
	return s.Pipeline.Preparation.Rows != nil && (source.Path == "" || source.Read.Sample > 0)
}

// pipeline makes one trial at one level.
func (s *Subject) pipeline(sample Sample, n int, seed uint64) compute.Pipeline {
	p, variant := compute.Pipeline(s.Pipeline), compute.Variant(sample.Variant)
	if count := s.trialRows(variant, n); count < s.Rows {
		rows := rand.New(rand.NewPCG(seed, 0)).Perm(s.Rows)[:count]
		slices.Sort(rows)
		if chosen := p.Preparation.Rows; chosen != nil {
			for i, row := range rows {
				rows[i] = chosen[row]
			}
		}
		p.Preparation.Rows = rows
	}
	p = p.Varied(variant).At(sample.Level)
	if !s.isPinned() {
		p = p.Seeded(seed)
	}
	p.Options = compute.Options{}
	return p.Normal()
}
