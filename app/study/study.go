// Package study repeats the experiments of Mysling, Hauberg and Pedersen, "An
// Empirical Study on the Performance of Spectral Manifold Learning Techniques".
//
// For each variant of the swiss roll, level of difficulty, method and measure,
// it searches a grid of parameters on a tuning sample, then scores the best on
// fresh samples. A Study holds the fits made so far; all else is derived from them.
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
	Methods []string `json:"methods"` // names from AllMethods
	Trials  int      `json:"trials"`  // fresh samples at each level
	N       int      `json:"n"`       // rows of a sample, except where that is the level
	Seed    uint64   `json:"seed"`    // of the tuning sample; trial i has Seed + i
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
	return slices.Equal(p.Methods, q.Methods) && p.Trials == q.Trials && p.N == q.N && p.Seed == q.Seed
}

// Curves lists the protocol's methods, then the Floor.
func (p Protocol) Curves() []string { return append(slices.Clone(p.Methods), Floor) }

// Experiment is one variant of the roll at some levels.
type Experiment struct {
	Variant string    `json:"variant"`
	Levels  []float64 `json:"levels"`
}

// Experiments returns the paper's five, in its order.
func Experiments() []Experiment {
	var all []Experiment
	for _, info := range dataset.Catalog() {
		if info.Study {
			all = append(all, Experiment{info.Name, info.Levels})
		}
	}
	return all
}

// Info describes the data of an experiment that New accepted.
func (e Experiment) Info() dataset.Info {
	info, _ := dataset.Lookup(e.Variant)
	return info
}

// Logarithmic reports whether the levels are factors, best spaced by their logarithms.
func (e Experiment) Logarithmic() bool { return e.Variant == scaling }

// Sample names one data set of a study.
type Sample struct {
	Variant string  `json:"variant"`
	Level   float64 `json:"level"`
	Trial   int     `json:"trial"` // from 1, or Tuning
}

// Tuning is the Trial of the sample on which parameters are chosen.
const Tuning = 0

// Pipeline says how to make a sample. Each candidate completes it with its Options.
func (p Protocol) Pipeline(s Sample) compute.Pipeline {
	return compute.FromSpec(dataset.Spec{Name: s.Variant, N: p.N, Seed: p.Seed + uint64(s.Trial)}).At(s.Level)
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
	for _, usual := range Experiments() {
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
			p := s.Pipeline(Sample{e.Variant, level, Tuning})
			if err := p.Validate(); err != nil {
				return err
			}
			if n := p.Size(); n < MinRows {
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
	return !lacksMethod && s.Trials >= paper.Trials && s.N == paper.N && slices.EqualFunc(s.Experiments, Experiments(), sameLevels)
}

// Samples lists all samples of an experiment: level by level, the tuning sample first.
func (s *Study) Samples(e Experiment) []Sample {
	var samples []Sample
	for _, level := range e.Levels {
		for trial := Tuning; trial <= s.Trials; trial++ {
			samples = append(samples, Sample{e.Variant, level, trial})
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
func (s *Study) Reached(e Experiment) bool { return len(s.Curve(e, Floor, QReg)) > 0 }

// Complete reports whether all samples of an experiment are done.
func (s *Study) Complete(e Experiment) bool {
	return !slices.ContainsFunc(s.Samples(e), func(sample Sample) bool { return s.Fits(sample) == nil })
}
