package workspace

import (
	"slices"

	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// Selection holds what the user points at in all views: some rows, or the rows and edges of a finding.
type Selection struct {
	// Members are the selected rows. Nil means none.
	Members *scene.Selection
	// Hover is the row under the pointer, or −1.
	Hover int

	look      *Look
	highlight *highlight
	// awaited is the kind of finding to highlight when it turns up.
	awaited compute.FindingKind
}

// highlight is a finding whose points and edges are shown.
type highlight struct {
	compute.Finding
	result *Result
	lines  *scene.Lines
}

// Rows lists the selected rows in ascending order. The caller must not change the list.
func (s *Selection) Rows() []int { return s.Members.Rows() }

// Len is the number of selected rows.
func (s *Selection) Len() int { return s.Members.Len() }

// Select replaces the selection, and ends any highlight.
func (s *Selection) Select(members *scene.Selection) { s.Members, s.highlight = members, nil }

// Toggle adds a row to the selection, or takes it out.
func (s *Selection) Toggle(row int) {
	rows := slices.Clone(s.Rows())
	if i, found := slices.BinarySearch(rows, row); found {
		s.Select(scene.Select(slices.Delete(rows, i, i+1)...))
	} else {
		s.Select(scene.Select(append(rows, row)...))
	}
}

// limit forgets the rows that data of n rows does not have.
func (s *Selection) limit(n int) {
	if kept, _ := slices.BinarySearch(s.Rows(), n); kept < s.Len() {
		s.Members = scene.Select(s.Rows()[:kept]...)
	}
	if s.Hover >= n {
		s.Hover = -1
	}
}

// Highlighting reports whether any finding is shown.
func (s *Selection) Highlighting() bool { return s.highlight != nil }

// Highlighted reports whether a view's finding is the one shown.
func (s *Selection) Highlighted(v *View, f compute.Finding) bool {
	h := s.highlight
	return h != nil && h.result == v.Result && h.Kind == f.Kind && h.Message == f.Message
}

// Highlight focuses a view, and shows the edges of one of its findings or else selects its rows.
func (s *Selection) Highlight(v *View, f compute.Finding) {
	s.look.Focus = v.ID
	if s.Members = nil; len(f.Edges) == 0 {
		s.Members = scene.Select(f.Rows...)
	}
	s.highlight = &highlight{f, v.Result, &scene.Lines{Name: "suspect edge", Edges: f.Edges, Color: suspectColor, Width: 2}}
}

// HighlightKind highlights a view's finding of some kind, if it has one.
func (s *Selection) HighlightKind(v *View, kind compute.FindingKind) {
	if v.Stale {
		return
	}
	if i := slices.IndexFunc(v.Result.Findings, func(f compute.Finding) bool { return f.Kind == kind }); i >= 0 {
		s.Highlight(v, v.Result.Findings[i])
	}
}

// finding is the kind that is highlighted or awaited, if any.
func (s *Selection) finding() compute.FindingKind {
	if s.highlight != nil {
		return s.highlight.Kind
	}
	return s.awaited
}

// refresh ends a highlight whose result has gone, and begins one that was waited for.
func (s *Selection) refresh(focused *View) {
	if s.highlight != nil && s.highlight.result != focused.Result {
		s.Select(nil)
	}
	if s.awaited == "" || focused.Stale || !focused.Result.Detailed {
		return
	}
	s.HighlightKind(focused, s.awaited)
	s.awaited = ""
}
