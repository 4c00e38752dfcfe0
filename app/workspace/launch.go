package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
)

// Launch says what a window opens with. The zero value shows six methods on the swiss roll.
type Launch struct {
	// Path names a file or a project to open, and Read says how. Without one, Spec names a built-in data set.
	Spec   dataset.Spec
	Path   string
	Read   dataset.ReadOptions
	Metric compute.Metric
	Rows   []int // if not empty, the only ones to keep

	// Methods fills the grid. If it is empty, Options.Method does so alone, or else the first six.
	Methods []compute.Method
	// Options holds parameters, each for every method that takes it.
	Options compute.Options

	// Example names one of Examples, in place of the data and the methods. Options still apply.
	Example string
	// Study names the folder of a study to show first.
	Study string
	// Color names what the points are coloured by, such as a column. Empty chooses.
	Color string
	// Theme is "light", "dark", or empty to choose.
	Theme string

	// Preferences names the file that keeps the theme and the recent files. Empty keeps nothing.
	Preferences string

	// Processor may be nil, for the CPU.
	Processor *compute.Processor
}

// state returns the state that the launch asks for, and the project that it starts from, if any.
func (l Launch) state() (s State, saved *project, err error) {
	if l.Theme != "" && l.Theme != "light" && l.Theme != "dark" {
		return s, saved, fmt.Errorf("there is no theme %q: choose light or dark", l.Theme)
	}
	if len(l.Methods) == 0 && l.Options.Method != "" {
		l.Methods = []compute.Method{l.Options.Method}
	}
	s.Setup = Setup{Source: Source{Spec: l.Spec, Path: l.Path, Read: l.Read, Metric: l.Metric, Rows: l.Rows}.normal(), Methods: gridOf(l.Methods)}
	if l.Example != "" {
		if s, err = example(l.Example); err != nil {
			return s, saved, err
		}
	}
	if l.Path != "" && IsProject(l.Path) {
		if saved, err = l.project(); err != nil {
			return s, nil, err
		}
		s = saved.State
	}
	s.Look.Color = cmp.Or(l.Color, s.Look.Color)
	for _, p := range compute.Parameters() {
		if value := l.Options.Get(p.Name); value != 0 {
			s.Setup.Set("", p.Name, value)
		}
	}
	for _, o := range append(slices.Clip(s.Setup.Methods), l.Options) {
		if err := o.Validate(); err != nil {
			return s, saved, err
		}
	}
	if s.Setup.Source.Path == "" {
		err = s.Setup.Source.Spec.Validate()
	}
	return s, saved, err
}

// gridOf gives each method, or else each of the usual six, its default options.
func gridOf(methods []compute.Method) (grid []compute.Options) {
	if len(methods) == 0 {
		methods = []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion, compute.KernelPCA, compute.PCA}
	}
	for _, m := range methods {
		if o := (compute.Options{Method: m}); !slices.Contains(grid, o) {
			grid = append(grid, o)
		}
	}
	return grid
}
