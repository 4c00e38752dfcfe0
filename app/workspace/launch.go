package workspace

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/app/project"
	"github.com/unroll-app/unroll/compute"
)

// Launch says what a window opens with. The zero value shows six methods on the swiss roll.
type Launch struct {
	// Pipeline's path may name a project. Each of its parameters goes to every method that takes it.
	Pipeline compute.Pipeline
	// Methods fills the grid. If it is empty, the pipeline's method does so alone, or else the usual ones for the data do.
	Methods []compute.Method

	// Example names one of Examples, in place of the data and the methods. The parameters still apply.
	Example string
	// Study names the folder of a study to show first.
	Study string
	// Color names what the points are coloured by, such as a column. Empty chooses.
	Color string
	// Theme is "light", "dark", or empty to choose.
	Theme string

	// Preferences names the file that keeps them.
	// Backups of unsaved work go beside it. Empty keeps nothing.
	Preferences string

	// IdleRows is the most rows for which the curves and the verdict are computed unasked, when there is nothing else to do.
	IdleRows int

	// Processor may be nil, for the CPU.
	Processor *compute.Processor
	// CacheBudget bounds the bytes of results that are out of sight. Zero takes the default.
	CacheBudget int64

	// forked, unless nil, is the state to start from, and pipes holds what its data came through.
	forked *State
	pipes  *pipes
}

// state returns the state that the launch asks for, and the project that it starts from, if any.
func (l Launch) state(ctx context.Context) (s State, saved *project.Project, err error) {
	if l.forked != nil {
		return *l.forked, nil, nil
	}
	if l.Theme != "" && l.Theme != "light" && l.Theme != "dark" {
		return s, nil, fmt.Errorf("there is no theme %q: choose light or dark", l.Theme)
	}
	given := l.Pipeline.Options
	if len(l.Methods) == 0 && given.Method != "" {
		l.Methods = []compute.Method{given.Method}
	}
	s.Setup = Setup{Pipeline: l.Pipeline.Normal(), Methods: gridOf(l.Methods)}
	s.Setup.Options = compute.Options{}
	if len(l.Methods) == 0 {
		s.Setup.Methods = gridOf(usualMethods(s.Setup.Source))
	}
	if path := s.Setup.Source.Path; l.Example != "" {
		s, err = example(l.Example)
	} else if path != "" && project.Is(path) {
		if !reflect.DeepEqual(s.Setup.Pipeline, compute.FromFile(path)) {
			return s, nil, fmt.Errorf("%s says itself how its data is read: leave out the flags for rows, columns and the metric", path)
		}
		if saved, err = project.Read(ctx, path); err == nil {
			s = withMethods(saved.State, l.Methods)
		}
	}
	if err != nil {
		return s, nil, err
	}
	s.Look.Color = cmp.Or(l.Color, s.Look.Color)
	for _, p := range compute.Parameters() {
		if value := given.Get(p.Name); value != 0 {
			SetParameter(&s.Setup, "", p.Name, value)
		}
	}
	for i := range s.Setup.Methods {
		seed := &s.Setup.Methods[i].Seed
		*seed = cmp.Or(l.Pipeline.Normal().Options.Seed, *seed)
	}
	err = cmp.Or(given.Validate(), s.Setup.Validate())
	for _, o := range s.Setup.Methods {
		err = cmp.Or(err, o.Validate())
	}
	return s, saved, err
}

// Fork returns the launch of another workspace, in some state of this one's data.
func (w *Workspace) Fork(s State) Launch {
	return Launch{Processor: w.Processor(), forked: &s, pipes: w.loader.pipes}
}

// withMethods returns a copy of a state with only the given methods, if any are. Those that it has keep their parameters.
func withMethods(s State, methods []compute.Method) State {
	if s.Setup = s.Setup.Clone(); len(methods) == 0 {
		return s
	}
	grid := gridOf(methods)
	for _, o := range s.Setup.Methods {
		if i := slices.Index(grid, compute.Options{Method: o.Method}); i >= 0 {
			grid[i] = o
		}
	}
	s.Setup.Methods = grid
	return s
}

// usualMethods are the paper's six, and UMAP too unless the data is a made-up shape.
func usualMethods(source compute.Source) []compute.Method {
	methods := []compute.Method{compute.Isomap, compute.LLE, compute.Laplacian, compute.Diffusion, compute.KernelPCA, compute.PCA}
	if source.Path != "" || strings.HasPrefix(source.Spec.Name, "mnist") {
		methods = append(methods, compute.UMAP)
	}
	return methods
}

// gridOf gives each method its default options.
func gridOf(methods []compute.Method) (grid []compute.Options) {
	for _, m := range methods {
		if o := (compute.Options{Method: m}); !slices.Contains(grid, o) {
			grid = append(grid, o)
		}
	}
	return grid
}
