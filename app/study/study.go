// Package study repeats the experiments of Mysling, Hauberg and Pedersen, "An
// Empirical Study on the Performance of Spectral Manifold Learning Techniques".
//
// For each variant of the swiss roll, level of difficulty, method and measure,
// it searches a grid of parameters on a tuning sample, then scores the best on
// fresh samples. On a user's data it runs the same experiments with the parameters
// that each method chooses for the untouched data.
//
// A Study holds the fits made so far; all else is derived from them.
package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Protocol is what all experiments of a study have in common.
type Protocol struct {
	Methods []string `json:"methods"` // These are names from AllMethods.
	Trials  int      `json:"trials"`  // Each level gets so many fresh samples.
	N       int      `json:"n"`       // A sample has so many rows, unless that is the level or Data has fewer.
	Seed    uint64   `json:"seed"`    // The tuning sample has this seed, and trial i has Seed + i.
	// Data, unless nil, takes the place of the swiss rolls.
	Data *Subject `json:"data,omitempty"`

	// quick skips the search, and leaves each method to choose its parameters.
	quick bool
}

// MaxTrials keeps a mistyped number from filling a disk.
const MaxTrials = 1000

// MinRows leaves room for the largest k of the grid.
const MinRows = maxK + 1

// Paper returns the protocol of the paper, with PCA and Kernel PCA beside its four methods.
func Paper() Protocol {
	return Protocol{Methods: append(fourMethods(), kernelPCA, pca), Trials: 10, N: 3500, Seed: 1}
}

// Equal reports whether two protocols give the same results.
func (p Protocol) Equal(q Protocol) bool {
	return slices.Equal(p.Methods, q.Methods) && p.Trials == q.Trials && p.N == q.N && p.Seed == q.Seed && p.Data.Same(q.Data)
}

// Tunes reports whether the parameters are searched for on a tuning sample.
func (p Protocol) Tunes() bool { return p.Data == nil && !p.quick }

// Curves lists the protocol's methods, then for the rolls the Floor.
func (p Protocol) Curves() []string {
	if p.Data != nil {
		return p.Methods
	}
	return append(slices.Clone(p.Methods), Floor)
}

// Experiment is one variant at some levels.
type Experiment struct {
	Variant string    `json:"variant"`
	Levels  []float64 `json:"levels"`
}

// Usual lists the experiments that suit the protocol's data, at their usual levels. For the rolls they are the paper's five.
func (p Protocol) Usual() (all []Experiment) {
	if p.Data != nil {
		return p.Data.experiments(p.N)
	}
	for _, info := range dataset.Catalog() {
		if info.Study {
			all = append(all, Experiment{info.Name, info.Levels})
		}
	}
	return all
}

// Info describes an experiment that New accepted.
func (p Protocol) Info(e Experiment) compute.VariantInfo {
	if p.Data != nil {
		info, _ := compute.Variant(e.Variant).Info()
		return info
	}
	roll, _ := dataset.Lookup(e.Variant)
	return compute.VariantInfo{Title: roll.Title, Summary: roll.Summary, LevelName: roll.LevelName, Start: roll.DefaultLevel, Logarithmic: e.Variant == scaling}
}

// Sample names one data set of a study.
type Sample struct {
	Variant string  `json:"variant"`
	Level   float64 `json:"level"`
	Trial   int     `json:"trial"` // It counts from 1, or is Tuning.
}

// Tuning is the Trial of the sample on which parameters are chosen.
const Tuning = 0

// Pipeline says how to make a sample. Each candidate completes it with its Options.
func (p Protocol) Pipeline(s Sample) compute.Pipeline {
	if p.Data != nil {
		return p.Data.pipeline(s, p.N, p.Seed+uint64(s.Trial))
	}
	return compute.FromSpec(dataset.Spec{Name: s.Variant, N: p.N, Seed: p.Seed + uint64(s.Trial)}).At(s.Level)
}

// Rows is the number of rows that a sample starts from.
func (p Protocol) Rows(s Sample) int {
	if p.Data != nil {
		return p.Data.trialRows(compute.Variant(s.Variant), p.N)
	}
	return p.Pipeline(s).Size()
}

// Study is a plan and the part of it that is done. It is safe for concurrent
// use as long as its exported fields are only read.
type Study struct {
	Protocol
	Experiments []Experiment

	mu   sync.RWMutex
	fits map[Sample][]Fit
}

// New checks a plan and puts its lists in order, so that their spelling does
// not affect the results. An experiment with no levels gets the usual ones.
func New(p Protocol, experiments []Experiment) (*Study, error) {
	if p.Trials < 1 || p.Trials > MaxTrials {
		return nil, fmt.Errorf("a study cannot have %d trials: choose from 1 to %d", p.Trials, MaxTrials)
	}
	if p.N < 1 {
		return nil, fmt.Errorf("a study cannot have %d rows in a sample", p.N)
	}
	methods, err := pick("method", AllMethods(), p.Methods)
	if err != nil {
		return nil, err
	}
	p.Methods = methods
	s := &Study{Protocol: p, fits: map[Sample][]Fit{}}

	var known, asked []string
	for _, e := range experiments {
		asked = append(asked, e.Variant)
	}
	for _, usual := range p.Usual() {
		known = append(known, usual.Variant)
		if i := slices.Index(asked, usual.Variant); i >= 0 {
			if levels := experiments[i].Levels; len(levels) > 0 {
				usual.Levels = slices.Compact(slices.Sorted(slices.Values(levels)))
			}
			s.Experiments = append(s.Experiments, usual)
		}
	}
	if _, err := pick("variant", known, asked); err != nil {
		return nil, err
	}
	return s, s.checkSamples()
}

// Quick returns a plan of one of the study's experiments that takes seconds: two trials, and no search.
func (s *Study) Quick(e Experiment) *Study {
	p := s.Protocol
	p.Trials = min(p.Trials, 2)
	p.quick = true
	return &Study{Protocol: p, Experiments: []Experiment{e}, fits: map[Sample][]Fit{}}
}

// pick returns the known names that were asked for.
func pick(kind string, known, asked []string) ([]string, error) {
	if len(asked) == 0 {
		return nil, errors.New("a study needs at least one " + kind)
	}
	for _, name := range asked {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the study has no %s %q: choose from %s", kind, name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(known, func(name string) bool { return !slices.Contains(asked, name) }), nil
}

func (s *Study) checkSamples() error {
	for _, e := range s.Experiments {
		for _, level := range e.Levels {
			sample := Sample{e.Variant, level, Tuning}
			if err := s.Pipeline(sample).Validate(); err != nil {
				return err
			}
			if n := s.Rows(sample); n < MinRows && s.Tunes() {
				return fmt.Errorf("%s cannot be studied on %d rows: the search goes up to k = %d, so use at least %d", e.Variant, n, maxK, MinRows)
			}
		}
	}
	return nil
}

// IsFull reports whether the plan covers all that the paper did.
func (s *Study) IsFull() bool {
	paper := Paper()
	lacksMethod := slices.ContainsFunc(append(fourMethods(), pca), func(m string) bool { return !slices.Contains(s.Methods, m) })
	sameLevels := func(a, b Experiment) bool { return slices.Equal(a.Levels, b.Levels) }
	return s.Tunes() && !lacksMethod && s.Trials >= paper.Trials && s.N == paper.N && slices.EqualFunc(s.Experiments, paper.Usual(), sameLevels)
}

// Samples lists all samples of an experiment: level by level, the tuning sample first.
func (s *Study) Samples(e Experiment) []Sample {
	var samples []Sample
	for _, level := range e.Levels {
		for trial := Tuning; trial <= s.Trials; trial++ {
			if trial != Tuning || s.Tunes() {
				samples = append(samples, Sample{e.Variant, level, trial})
			}
		}
	}
	return samples
}

// Fits returns what was fitted to a sample, or nil if it is yet to be done.
func (s *Study) Fits(sample Sample) []Fit {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.fits[sample]
}

// Set records all fits of a sample, as from an earlier run. With nil it is to be done again.
func (s *Study) Set(sample Sample, fits []Fit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fits[sample] = fits
}

// Reached reports whether some trial of an experiment is done.
func (s *Study) Reached(e Experiment) bool { return len(s.Curve(e, s.Methods[0], s.Measures()[0])) > 0 }

// Complete reports whether all samples of an experiment are done.
func (s *Study) Complete(e Experiment) bool {
	return !slices.ContainsFunc(s.Samples(e), func(sample Sample) bool { return s.Fits(sample) == nil })
}
