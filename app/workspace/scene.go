package workspace

import (
	"cmp"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// These colour the edges that repair cut, and those that a finding points at.
var removedColor, suspectColor = colormap.RGB(0xe8590c), colormap.RGB(0xe5173f)

// Scenes joins the views' points, colours, cameras, edges and selection into scenes to draw.
type Scenes struct {
	look      *Look
	history   *History
	grid      *Grid
	selection *Selection
	colors    *Colors
}

// Of describes a view as it is now, but for its size, scale and background. The view must have a Result.
func (all *Scenes) Of(v *View) scene.Scene {
	s := all.points(v, v.Result.Sample)
	if v.Settling() {
		s.View = scene.View{Cloud: v.Cloud}
	}
	s.Colors = all.colors.Of(v)
	s.Added = v.placedCloud()
	s.Selection = cmp.Or(s.Selection, all.colors.colored(v)) // Otherwise a sample would be lost among the rest.
	// The input shows the focused embedding's edges too, where they can be seen for what they are.
	subject := v.Result
	if v == all.grid.Input {
		subject = all.grid.Focused().Result
	}
	if subject == nil || subject.Sample != v.Result.Sample {
		return s
	}
	if e := subject.Embedding; e != nil && len(e.Removed) > 0 && !all.look.HideRemoved {
		if subject.removed[0] == nil {
			subject.removed = [2]*scene.Lines{{Name: "removed edge", Edges: e.Removed, Color: removedColor, Width: 1.5}, sparingly(e.Removed)}
		}
		if v == all.grid.Input {
			s.Lines = append(s.Lines, subject.removed[0])
		} else {
			s.Lines = append(s.Lines, subject.removed[1])
		}
	}
	if h := all.selection.highlight; h != nil && h.result == subject && len(h.Edges) > 0 {
		s.Lines = append(s.Lines, h.lines)
	}
	return s
}

// points describes a view of a sample, with nothing that depends on a result.
func (all *Scenes) points(v *View, sample *Sample) scene.Scene {
	s := scene.Scene{View: all.grid.motion(v)}
	s.Camera = all.look.Cameras[v.ID].Bounded()
	if !all.look.Points {
		s.Images = sample.Images
	}
	if sample.key.SameRows(all.history.key) {
		s.Selection = all.selection.Members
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
