package inspect

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// These are the overlays, as workspace.Look names them.
const (
	Graph     = "graph"
	Path      = "path"
	Weights   = "weights"
	Diffusion = "diffusion"
)

// Drawing is an overlay that starts from picked rows. It is the same in every view.
type Drawing struct {
	Sample *workspace.Sample
	// Options are those of the embedding whose graph or kernel it uses.
	Options compute.Options
	// Rows lie on the path, or are the neighbours that Weights belong to.
	Rows    []int
	Weights []float64
	// Length is the path's, and Direct the distance between its ends.
	Length, Direct float64
	// Spread is the effective number of rows that the random walk has reached: the exponential of its entropy.
	Spread float64

	key       overlayKey
	lines     []*scene.Lines
	marks     []scene.Mark
	selection *scene.Selection
	colors    *colormap.Coloring
}

type overlayKey struct {
	overlay string
	sample  *workspace.Sample
	// source lends its graph or kernel. If no view has one it is nil, and defaults are used.
	source   *compute.Embedding
	from, to int
	steps    int
}

// MostSteps bounds Steps.
const MostSteps = 4096

// Steps is the length of the diffusion overlay's random walk.
func (in *Inspector) Steps() int {
	const usual = 64
	return min(max(1, cmp.Or(in.w.Look.Steps, usual)), MostSteps)
}

// Drawing returns the path, weights or diffusion overlay. Its Value is nil until the rows that it needs are picked.
func (in *Inspector) Drawing() Answer[*Drawing] {
	key := overlayKey{overlay: in.w.Look.Overlay, sample: in.w.Sample, from: in.Pinned()}
	switch key.overlay {
	case Path:
		key.source = in.embeddingWith(hasGraph)
		key.from = -1
		if len(in.picked) == 2 && in.has(in.picked[1]) {
			key.from, key.to = in.picked[0], in.picked[1]
		} else if len(in.picked) == 1 && in.has(in.w.Selection.Hover) {
			key.from, key.to = in.picked[0], in.w.Selection.Hover
		}
	case Weights:
		key.source = cmp.Or(in.embeddingWith(hasWeights), in.embeddingWith(hasGraph))
	case Diffusion:
		key.source = in.embeddingWith(hasWalk)
		key.steps = in.Steps()
	default:
		key.from = -1
	}
	if !in.has(key.from) {
		return Answer[*Drawing]{}
	}
	var a Answer[*Drawing]
	if key.source == nil && !in.w.Grid.Ready() {
		a.Value = in.drawing.Last() // The view whose graph or kernel it needs may be on its way.
	} else {
		a = derive(in, &in.drawing, key, key.draw)
	}
	if a.Value != nil && a.Value.key.overlay != key.overlay {
		a.Value = nil
	}
	return a
}

// PathOfImages returns the path that is on show, or nil if there is none or the rows are not images.
func (in *Inspector) PathOfImages() *Drawing {
	if in.w.Look.Overlay != Path {
		return nil
	}
	if d := in.Drawing().Value; d != nil && d.Sample.Images != nil && len(d.Rows) > 0 {
		return d
	}
	return nil
}

// AwaitsDrawing reports whether the next Drawing is being computed.
func (in *Inspector) AwaitsDrawing() bool { return in.drawing.Running() }

func hasGraph(o compute.Options) bool { return o.K > 0 || o.Radius > 0 }

func hasWalk(o compute.Options) bool { return o.T > 0 }

func hasWeights(o compute.Options) bool { return workspace.MethodInfo(o.Method).Rebuilds }

// embeddingWith returns the focused embedding if its options match, or else the first that does, or nil.
func (in *Inspector) embeddingWith(matches func(compute.Options) bool) *compute.Embedding {
	for _, v := range slices.Insert(slices.Clone(in.w.Grid.Views), 0, in.w.Grid.Focused()) {
		if in.current(v) && v.Result.Embedding != nil && matches(v.Result.Embedding.Options) {
			return v.Result.Embedding
		}
	}
	return nil
}

func (k overlayKey) draw(ctx context.Context) (_ *Drawing, err error) {
	e := k.source
	if e == nil {
		method := map[string]compute.Method{Path: compute.Laplacian, Weights: compute.LLE, Diffusion: compute.Diffusion}[k.overlay]
		if e, err = k.sample.Engine.Embed(ctx, compute.Options{Method: method, Dims: 1}); err != nil {
			return nil, err
		}
	}
	d := &Drawing{Sample: k.sample, Options: e.Options, key: k, marks: []scene.Mark{{Name: "chosen row", Row: k.from, Color: pathColor, Shape: scene.Dot}}}
	switch k.overlay {
	case Path:
		err = d.trace(ctx, e)
	case Weights:
		d.weigh(e)
	default:
		err = d.diffuse(ctx, e)
	}
	return d, err
}

func (d *Drawing) trace(ctx context.Context, e *compute.Embedding) (err error) {
	if d.Rows, d.Length, d.Direct, err = e.Path(ctx, d.key.from, d.key.to); err != nil {
		return err
	}
	lines := &scene.Lines{Name: "shortest path", Color: pathColor, Width: 2.5}
	for i := 1; i < len(d.Rows); i++ {
		lines.Edges = append(lines.Edges, [2]int{d.Rows[i-1], d.Rows[i]})
	}
	d.lines = []*scene.Lines{lines}
	d.marks = append(d.marks, scene.Mark{Row: d.key.to, Color: pathColor, Shape: scene.Dot})
	if d.key.sample.Images != nil {
		d.selection = scene.Select(d.Rows...) // The path's own pictures show how one turns into the other.
	}
	return nil
}

func (d *Drawing) weigh(e *compute.Embedding) {
	d.Rows, d.Weights = e.Weights(d.key.from)
	largest := floats.Norm(d.Weights, math.Inf(1))
	for i, weight := range d.Weights {
		width := float32(0.75 + 3.25*math.Abs(weight)/largest)
		lines := &scene.Lines{Name: "positive weight", Edges: [][2]int{{d.key.from, d.Rows[i]}}, Color: colormap.BlueOrange.At(0.9), Width: width}
		if weight < 0 {
			lines.Name = "negative weight"
			lines.Color = colormap.BlueOrange.At(0.1)
		}
		d.lines = append(d.lines, lines)
	}
	d.selection = scene.Select(append(slices.Clip(d.Rows), d.key.from)...)
}

// diffuse colours the rows that the walk has any real chance to be on. The scale
// is logarithmic, since a leak between layers matters long before it is large.
func (d *Drawing) diffuse(ctx context.Context, e *compute.Embedding) error {
	const decades = 4
	chance, err := e.Diffuse(ctx, d.key.from, d.key.steps)
	if err != nil {
		return err
	}
	top := math.Log10(floats.Max(chance))
	var (
		entropy float64
		reached []int
	)
	for row, p := range chance {
		if chance[row] = math.Log10(max(p, 0)); chance[row] > top-decades {
			entropy -= p * math.Log(p)
			reached = append(reached, row)
		}
	}
	d.Spread = math.Exp(entropy)
	d.selection = scene.Select(reached...)
	d.colors = colormap.Between(fmt.Sprintf("log₁₀ chance, t = %d", d.key.steps), chance, colormap.Viridis, top-decades, top)
	return nil
}

// Coloring returns the colours that an overlay gives all views, or nil.
func (in *Inspector) Coloring() *colormap.Coloring {
	if d := in.Drawing().Value; d != nil {
		return d.colors
	}
	return nil
}

func (in *Inspector) showOverlay(v *workspace.View, s *scene.Scene) {
	if in.w.Look.Overlay == Graph {
		if lines := in.graph(v); lines != nil {
			s.Lines = slices.Insert(s.Lines, 0, lines)
		}
		return
	}
	if in.w.Look.Overlay == Path && len(in.picked) > 0 {
		s.Selection = nil // The path is only of interest against the whole.
	}
	if d := in.Drawing().Value; d != nil {
		s.Selection = d.selection
		s.Colors = cmp.Or(d.colors, s.Colors)
		s.Lines = append(s.Lines, d.lines...)
		s.Marks = append(s.Marks, d.marks...)
	}
}

// graph returns the edges of a view's own graph or, for the input, of the nearest to the focus.
func (in *Inspector) graph(v *workspace.View) *scene.Lines {
	e := v.Result.Embedding
	if v == in.w.Grid.Input {
		e = in.embeddingWith(hasGraph)
	}
	if e == nil || !hasGraph(e.Options) {
		return nil
	}
	a := derive(in, byView(&in.graphs, v), e, func(context.Context) (*scene.Lines, error) { return edgesOf(e), nil })
	if !a.Ready {
		return nil
	}
	return a.Value
}

// edgesOf lists each edge once. A graph too large to draw gives those of evenly spread rows.
func edgesOf(e *compute.Embedding) *scene.Lines {
	const mostEdges = 500_000
	g := e.Graph().RawMatrix()
	lines := &scene.Lines{Name: "graph edge", Color: color.NRGBA{R: 0x74, G: 0x7b, B: 0x86, A: 0x90}, Width: 0.75, Under: true}
	for row := 0; row < g.I; row += 1 + len(g.Ind)/(2*mostEdges) {
		for _, other := range g.Ind[g.Indptr[row]:g.Indptr[row+1]] {
			if other > row {
				lines.Edges = append(lines.Edges, [2]int{row, other})
			}
		}
	}
	return lines
}
