package workspace

import (
	"maps"
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/scene"
)

// State is all that is needed to bring a window back. It survives encoding/json.
type State struct {
	Setup     Setup
	Look      Look
	Selection []int
}

// Setup says what is computed. Undo restores it.
type Setup struct {
	Source Source
	// Methods has one entry for each view of the grid, and no method twice.
	Methods []compute.Options
	// Embeddings names files of other tools' coordinates, each shown as one more view.
	Embeddings []string
	// Placed, if set, names a second file whose rows are put in the fitted embeddings.
	Placed string
	// Timed runs the methods one at a time with nothing shared, so that their times can be compared.
	Timed bool
}

// Source says where the data comes from: Path if it is set, and otherwise Spec.
type Source struct {
	Spec   dataset.Spec
	Path   string
	Read   dataset.ReadOptions
	Metric compute.Metric
	// Rows, if not empty, keeps only those rows. Replace the slice; never edit it.
	Rows []int
}

// Look says how it is shown.
type Look struct {
	Color       string              // the ID of a ColorSource; empty for the first
	Points      bool                // draw rows as points even if they are images
	NoInput     bool                // leave the input out of the grid
	Focus       string              // the ID of the view that the inspector describes
	Enlarged    string              // the ID of the view that fills the grid, if any
	Finding     compute.FindingKind // on Restore, the kind of finding to highlight in the focused view
	Page        string              // of the inspector; empty for the first
	Overlay     string              // what the inspector draws over the points, if anything
	Steps       int                 // of the diffusion overlay's walk; 0 for the usual number
	HideRemoved bool                // leave out the edges that repair removed

	Cameras map[string]camera.Camera // by view ID
	Axes    map[string][]int         // by view ID: up to three columns, in place of the leading ones
}

func (s Setup) clone() Setup {
	s.Methods, s.Embeddings = slices.Clone(s.Methods), slices.Clone(s.Embeddings)
	return s
}

func (l Look) clone() Look {
	cameras, axes := map[string]camera.Camera{}, map[string][]int{}
	maps.Copy(cameras, l.Cameras)
	maps.Copy(axes, l.Axes)
	l.Cameras, l.Axes = cameras, axes
	return l
}

// Setup returns a copy of what is being computed.
func (w *Workspace) Setup() Setup { return w.setup.clone() }

// State returns a copy of the state.
func (w *Workspace) State() State {
	s := State{w.setup.clone(), w.Look.clone(), w.Selection.Rows()}
	if s.Look.Finding = w.awaited; w.highlight != nil {
		s.Look.Finding = w.highlight.Kind
	}
	return s
}

// Restore replaces the state. The change of Setup can be undone.
func (w *Workspace) Restore(s State) {
	w.Change(func(setup *Setup) { *setup = s.Setup.clone() })
	w.restoreLook(s)
}

func (w *Workspace) restoreLook(s State) {
	w.Look, w.highlight, w.awaited = s.Look.clone(), nil, s.Look.Finding
	w.Look.Finding = ""
	w.Selection = scene.Select(slices.DeleteFunc(slices.Clone(s.Selection), func(row int) bool {
		return row < 0 || row >= dataset.MaxRows
	})...)
	w.reconcile()
}
