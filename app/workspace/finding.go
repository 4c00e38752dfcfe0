package workspace

import (
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// highlight is a finding whose points and edges are shown.
type highlight struct {
	compute.Finding
	result *Result
	lines  *scene.Lines
}

// Highlighting reports whether any finding is shown.
func (w *Workspace) Highlighting() bool { return w.highlight != nil }

// Highlighted reports whether a view's finding is the one shown.
func (w *Workspace) Highlighted(v *View, f compute.Finding) bool {
	h := w.highlight
	return h != nil && h.result == v.Result && h.Kind == f.Kind && h.Message == f.Message
}

// Highlight focuses a view, and shows the edges of one of its findings or else selects its rows.
func (w *Workspace) Highlight(v *View, f compute.Finding) {
	w.Look.Focus, w.Selection = v.ID, nil
	if len(f.Edges) == 0 {
		w.Selection = scene.Select(f.Rows...)
	}
	w.highlight = &highlight{f, v.Result, &scene.Lines{Name: "suspect edge", Edges: f.Edges, Color: suspectColor, Width: 2}}
}

// refreshHighlight ends a highlight whose result has gone, and begins one that was waited for.
func (w *Workspace) refreshHighlight() {
	v := w.Focused()
	if h := w.highlight; h != nil && h.result != v.Result {
		w.Select(nil)
	}
	if w.awaited == "" || v.Stale || !v.Result.Detailed {
		return
	}
	for _, f := range v.Result.Findings {
		if f.Kind == w.awaited {
			w.Highlight(v, f)
			break
		}
	}
	w.awaited = ""
}

// Remedy makes the change that a view's finding suggests, as one step that can be undone.
func (w *Workspace) Remedy(v *View, f compute.Finding) {
	w.Change(func(s *Setup) {
		if on := f.Remedy.Value != 0; f.Remedy.Param == "standardize" {
			s.Source.Read.Standardize = &on
		} else {
			s.Set(v.Options.Method, f.Remedy.Param, f.Remedy.Value)
		}
	})
}
