// Package inspect looks into a workspace's results: one row and its neighbours,
// overlays, plots, and the animation of the unrolling. It holds plain data and no Gio.
//
// A method that needs slow work starts it in the background when first asked,
// and answers with the last value until the new one is ready.
package inspect

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// These are the inspector's pages after the first, as workspace.Look names them.
const (
	PointsPage   = "points"
	FeaturesPage = "features"
	PlotsPage    = "plots"
	MatricesPage = "matrices"
)

// Inspector belongs to its workspace's goroutine.
type Inspector struct {
	// Link is a pair of rows to join in every view, such as the cell of a heat map under the pointer.
	Link      *compute.Pair
	Animation Animation

	w *workspace.Workspace

	// picked holds the last one or two rows picked, as of lastSelection.
	lastSelection *scene.Selection
	picked        []int
	link          *scene.Lines
	query         string
	searching     *workspace.Job
	nearby        workspace.Derived[rowKey, *Neighbors]

	// sizes holds the size of each view on screen, by its ID.
	sizes map[string]image.Point

	drawing workspace.Derived[overlayKey, *Drawing]
	// graphs holds the edges of each view's graph, by its ID.
	graphs   map[string]*workspace.Derived[*compute.Embedding, *scene.Lines]
	plots    plots
	features features
}

// Answer is a value from background work.
type Answer[V any] struct {
	// Value is zero at first, and the last one while the next is not Ready.
	Value V
	Ready bool
	// Partial says that Value is right, and that more is to come.
	Partial bool
	Err     error
}

func (a Answer[V]) pending() bool { return !a.Ready && a.Err == nil }

// derive returns d's answer for a key.
func derive[K comparable, V any](in *Inspector, d *workspace.Derived[K, V], key K, work func(context.Context) (V, error)) (a Answer[V]) {
	a.Value, a.Ready, a.Err = d.Get(in.w.Scheduler, key, work)
	return a
}

// byView returns the entry of a map for a view, which it makes if need be.
func byView[T any](entries *map[string]*T, v *workspace.View) *T {
	if *entries == nil {
		*entries = map[string]*T{}
	}
	if (*entries)[v.ID] == nil {
		(*entries)[v.ID] = new(T)
	}
	return (*entries)[v.ID]
}

// New returns an inspector of a workspace.
func New(w *workspace.Workspace) *Inspector {
	in := &Inspector{w: w, sizes: map[string]image.Point{}}
	in.Animation.in = in
	return in
}

// Update follows the clock and the selection. Call it before each frame.
func (in *Inspector) Update(now time.Time) {
	in.followSelection()
	in.Animation.advance(now)
	in.releaseHidden()
}

// releaseHidden stops the work for what is not on show, and lets go of its results.
func (in *Inspector) releaseHidden() {
	look := &in.w.Look
	p := &in.plots
	release(in.Pinned() < 0, &in.nearby)
	release(in.Animation.position == 0 && in.Animation.speed == 0, &in.Animation.frames)
	release(look.Overlay == "" || look.Overlay == Graph, &in.drawing)
	release(look.Page != PlotsPage, &p.shepard, &p.residuals, &p.dimension)
	release(look.Page != MatricesPage, &p.heat)
	release(look.Page != FeaturesPage, &in.features.trends)
	release(look.Page != FeaturesPage || in.w.Selection.Members == nil, &in.features.contrasts)
	if look.Page != FeaturesPage {
		in.features.ungreyed = nil
	}
	// Finished distances stay with their data, since a click on a plot leads to another page and back.
	release(look.Page != PlotsPage && look.Page != MatricesPage && (p.pairs.Running() || p.pairsOf != in.w.Sample), &p.pairs)
	if p.pairsOf != in.w.Sample {
		p.pairsOf = nil
	}
	if look.Page == PlotsPage {
		in.w.Grid.ReleaseExtended(in.w.Grid.Focused())
	} else {
		in.w.Grid.ReleaseExtended(nil)
	}
	for id, graph := range in.graphs {
		release(look.Overlay != Graph || in.w.Grid.View(id) == nil, graph)
	}
	for id, curve := range p.others {
		release(look.Page != PlotsPage || in.w.Grid.View(id) == nil, curve)
	}
	for id, curve := range p.rnx {
		release(look.Page != PlotsPage || in.w.Grid.View(id) == nil, curve)
	}
}

func release(hidden bool, values ...interface{ Reset() }) {
	if hidden {
		for _, value := range values {
			value.Reset()
		}
	}
}

// followSelection keeps the last two rows that were picked, one after the other or together.
// A new selection turns the first page to the one that describes it.
func (in *Inspector) followSelection() {
	if in.lastSelection == in.w.Selection.Members {
		return
	}
	in.lastSelection = in.w.Selection.Members
	if in.lastSelection != nil && in.w.Look.Page == "" && !in.w.Selection.Highlighting() {
		in.w.Look.Page = PointsPage
	}
	switch rows := in.lastSelection.Rows(); {
	case len(rows) == 1 && len(in.picked) > 0 && !slices.Contains(in.picked, rows[0]):
		in.picked = []int{in.picked[len(in.picked)-1], rows[0]}
	case len(rows) <= 2:
		in.picked = rows
	default:
		in.picked = nil
	}
}

// Focus makes a view the one that is described, unless it is the input's.
func (in *Inspector) Focus(v *workspace.View) {
	if v != in.w.Grid.Input {
		in.w.Look.Focus = v.ID
	}
}

// Subject returns the focused embedding's result if it is of the current data, or else nil.
func (in *Inspector) Subject() *workspace.Result {
	if v := in.w.Grid.Focused(); v != in.w.Grid.Input && in.current(v) {
		return v.Result
	}
	return nil
}

func (in *Inspector) current(v *workspace.View) bool {
	return v.Result != nil && v.Result.Sample == in.w.Sample
}

// What is drawn over the points has these colours, and differs in shape too.
var (
	// falseColor marks a neighbour in the embedding alone, and lostColor one in the input alone.
	falseColor, lostColor = colormap.RGB(0xe5173f), colormap.RGB(0x2b7de9)

	pathColor = colormap.RGB(0xe0218a)
)

// Scene is the workspace's scene of a view, with what the inspector draws over it.
func (in *Inspector) Scene(v *workspace.View) scene.Scene {
	s := in.w.Scenes.Of(v)
	if s.Selection == in.features.ungreyed {
		s.Selection = nil
	}
	if root := in.w.Look.Root - 1; in.has(root) && in.w.Look.Color == workspace.PseudotimeColor {
		s.Marks = append(s.Marks, scene.Mark{Name: "root", Row: root, Color: pathColor})
	}
	if v == in.w.Grid.Input {
		in.Animation.show(&s)
	}
	if in.w.Look.Overlay == "" {
		in.showNeighbors(v, &s)
	} else {
		in.showOverlay(v, &s)
	}
	if pair := in.Link; pair != nil {
		if edge := [2]int{pair.A, pair.B}; in.link == nil || in.link.Edges[0] != edge {
			in.link = &scene.Lines{Edges: [][2]int{edge}, Color: pathColor, Width: 2}
		}
		s.Lines = append(s.Lines, in.link)
		s.Marks = append(s.Marks, scene.Mark{Row: pair.A, Color: pathColor}, scene.Mark{Row: pair.B, Color: pathColor})
	}
	return s
}

// Shown records the size at which a view is on screen.
func (in *Inspector) Shown(v *workspace.View, size image.Point) { in.sizes[v.ID] = size }

// ZoomToSelection magnifies, in every view that has been shown, the rows that are not greyed out.
func (in *Inspector) ZoomToSelection() {
	for _, v := range in.w.Grid.All() {
		if size, ok := in.sizes[v.ID]; ok && v.Result != nil {
			s := in.Scene(v)
			s.Size = size
			in.w.Look.Cameras[v.ID] = s.Framing(cmp.Or(s.Selection, in.w.Selection.Members).Rows())
		}
	}
}
