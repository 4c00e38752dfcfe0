package workspace

import (
	"cmp"
	"slices"
	"time"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// glideTime is how long points take to reach a new embedding.
const glideTime = 200 * time.Millisecond

// Edges that were cut by repair, and those that a finding points at.
var removedColor, suspectColor = colormap.RGB(0xe8590c), colormap.RGB(0xe5173f)

func (w *Workspace) motion(v *View) scene.View {
	remaining := scene.Ease(w.now.Sub(v.since).Seconds() / glideTime.Seconds())
	if v.from == nil || remaining == 0 {
		v.from = nil
		return scene.View{Cloud: v.Cloud}
	}
	return scene.View{Cloud: v.Cloud, From: v.from, Remaining: remaining, Moving: true}
}

// Scene describes a view as it is now, but for its size, scale and background. The view must have a Result.
func (w *Workspace) Scene(v *View) scene.Scene {
	s := scene.Scene{View: w.motion(v)}
	s.Camera, s.Colors, s.Added = w.Look.Cameras[v.ID].Bounded(), w.Coloring(v), w.placedCloud(v)
	if !w.Look.Points {
		s.Images = v.Result.Sample.Images
	}
	if v.Result.Sample.key.sameRows(w.key) {
		s.Selection = w.Selection
	}
	s.Selection = cmp.Or(s.Selection, w.colored(v)) // Else a sample would be lost among the rest.
	// The input shows the focused embedding's edges too, where they can be seen for what they are.
	subject := v.Result
	if v == w.Input {
		subject = w.Focused().Result
	}
	if subject == nil || subject.Sample != v.Result.Sample {
		return s
	}
	if e := subject.Embedding; e != nil && len(e.Removed) > 0 && !w.Look.HideRemoved {
		if subject.removed[0] == nil {
			subject.removed = [2]*scene.Lines{{Name: "removed edge", Edges: e.Removed, Color: removedColor, Width: 1.5}, sparingly(e.Removed)}
		}
		if v == w.Input {
			s.Lines = append(s.Lines, subject.removed[0])
		} else {
			s.Lines = append(s.Lines, subject.removed[1])
		}
	}
	if h := w.highlight; h != nil && h.result == subject && len(h.Edges) > 0 {
		s.Lines = append(s.Lines, h.lines)
	}
	return s
}

// sparingly draws a few of the removed edges, faintly. In an embedding they span the picture, and must not hide it.
func sparingly(removed [][2]int) *scene.Lines {
	const most = 40
	lines := &scene.Lines{Name: "removed edge", Edges: make([][2]int, min(len(removed), most)), Color: removedColor, Width: 1}
	for i := range lines.Edges {
		lines.Edges[i] = removed[i*len(removed)/len(lines.Edges)]
	}
	lines.Color.A = 110
	return lines
}

// Fit shows the whole of every view again.
func (w *Workspace) Fit() {
	for id, c := range w.Look.Cameras {
		w.Look.Cameras[id] = c.Fit()
	}
}

// Select replaces the selection, and ends any highlight.
func (w *Workspace) Select(s *scene.Selection) { w.Selection, w.highlight = s, nil }

// Toggle adds a row to the selection, or takes it out.
func (w *Workspace) Toggle(row int) {
	rows := slices.Clone(w.Selection.Rows())
	if i, found := slices.BinarySearch(rows, row); found {
		w.Select(scene.Select(slices.Delete(rows, i, i+1)...))
	} else {
		w.Select(scene.Select(append(rows, row)...))
	}
}
