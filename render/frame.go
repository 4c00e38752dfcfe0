//go:build cgo

package render

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"github.com/go-gl/gl/all-core/gl"

	"github.com/unroll-app/unroll/render/scene"
	"github.com/unroll-app/unroll/shaders/device"
)

const (
	// A software rasteriser draws this much of a moving view.
	movingPoints, movingLines = 12_000, 4_000
	// It draws this much of a set of lines at rest.
	stillLines = 150_000
	// Above sortedPoints, hardware draws all points at once and tests their depth.
	// Sorting gives cleaner edges, which such small points do not show.
	sortedPoints = 100_000
)

// A point's rim is this much darker than its middle.
const greyRim, vividRim = 0.05, 0.22

// These number the vertex attributes.
const (
	goalAttribute = iota
	startAttribute
	colorAttribute
)

// frame is one picture in the making.
type frame struct {
	*session
	*scene.Scene

	grey, vivid []uint32
	unsorted    bool
	radius      float32
	limit       int // It bounds each set of lines, and the added rows.
	err         error
}

// plan decides what to draw. It needs no OpenGL, and so holds up no other view.
func (s *session) plan(sc *scene.Scene, sorter *scene.Sorter) *frame {
	f := &frame{session: s, Scene: sc, limit: math.MaxInt}
	limit := sc.Cloud.Len()
	switch {
	case !s.software:
		f.unsorted = limit > sortedPoints && (sc.Colors == nil || !sc.Colors.HasMissing)
	case sc.Moving:
		limit, f.limit = min(limit, movingPoints), movingLines
	default:
		f.limit = stillLines
	}
	f.radius = sc.Radius(limit)
	if !f.unsorted {
		f.grey, f.vivid = sorter.Order(&sc.View, limit)
		return f
	}
	f.vivid = sorter.Selected(&sc.View, limit)
	return f
}

// drawTile fills a framebuffer with one tile of the picture.
func (f *frame) drawTile(tile image.Rectangle) {
	defer f.objects.sweep()
	kind := targetKind{tile.Size(), f.unsorted}
	target, err := cached(&f.objects, kind, kind.create)
	if err != nil {
		f.err = err
		return
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, target.framebuffer)
	viewport := tile.Inset(-guard)
	gl.Viewport(-guard, -guard, int32(viewport.Dx()), int32(viewport.Dy()))
	paper := channels(f.Paper())
	gl.ClearColor(paper[0], paper[1], paper[2], 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)

	p := f.Projection()
	view := device.Uniforms{
		"right":     [4]float32{p.Right[0], p.Right[1], p.Right[2], p.X},
		"down":      [4]float32{p.Down[0], p.Down[1], p.Down[2], p.Y},
		"away":      [3]float32(p.Away),
		"viewport":  [4]float32{float32(viewport.Min.X), float32(viewport.Min.Y), float32(viewport.Dx()), float32(viewport.Dy())},
		"paper":     [3]float32(paper[:3]),
		"remaining": float32(0),
		"nowhere":   float32(nowhere),
	}
	f.drawBox(view)
	f.bindPositions(goalAttribute, f.Cloud, f.Cloud.Len())
	if f.Gliding() {
		f.bindPositions(startAttribute, f.From, f.Cloud.Len())
		view["remaining"] = f.Remaining
	}
	if f.err == nil {
		f.drawLines(view, true)
		f.drawPoints(view)
		f.drawLines(view, false)
		f.drawMarks(view)
	}
	for attribute := range uint32(colorAttribute + 1) {
		gl.DisableVertexAttribArray(attribute)
	}
}

func (f *frame) drawBox(view device.Uniforms) {
	corners, edges := f.Frame()
	if edges == nil || !f.useLines(view, 1, f.Ink(scene.FrameInk*float64(f.Box().Solid))) {
		return
	}
	device.Stream(f.vertexStream, corners[:])
	f.vertexStream.Bind(gl.ARRAY_BUFFER)
	enableAttribute(goalAttribute, 3, gl.FLOAT)
	f.drawIndexed(gl.LINES, lineIndices(edges, len(edges), len(corners)))
}

// useLines prepares for lines of a width in device-independent pixels.
func (f *frame) useLines(view device.Uniforms, width float32, c color.NRGBA) bool {
	return f.use(linesProgram, view, device.Uniforms{"width": width * f.Dp(), "color": channels(c)})
}

func (f *frame) drawPoints(view device.Uniforms) {
	kind := pointsProgram
	kind.depthTested = f.unsorted && f.Box().Solid > 0
	if kind.depthTested {
		gl.Enable(gl.DEPTH_TEST)
		defer gl.Disable(gl.DEPTH_TEST)
	}
	layer := func(rows []uint32, everyRow bool, radius, rim float32) {
		look := device.Uniforms{"shade": rim, "fog": scene.Fog * f.Box().Solid, "swell": float32(scene.Swell)}
		switch {
		case !f.useDiscs(kind, radius, view, look):
		case kind.depthTested && everyRow:
			gl.DrawArrays(gl.POINTS, 0, int32(f.Cloud.Len()))
			gl.Clear(gl.DEPTH_BUFFER_BIT)
		case f.unsorted && everyRow:
			f.drawShuffled()
		default:
			f.drawIndexed(gl.POINTS, rows)
		}
	}
	radius := f.radius
	if f.Selection != nil {
		setColor(f.Ink(scene.GreyInk))
		layer(f.grey, true, radius, greyRim)
		radius = f.SelectedRadius(radius)
	}
	f.bindColors()
	layer(f.vivid, f.Selection == nil, radius, vividRim)
}

// drawShuffled draws every row of a flat view, in an order that is uploaded once.
func (f *frame) drawShuffled() {
	type shuffled int
	n := f.Cloud.Len()
	buffer, err := cached(&f.objects, shuffled(n), func() (*device.Buffer, error) { return upload(scene.Shuffled(n), n, 0) })
	if f.bind(gl.ELEMENT_ARRAY_BUFFER, buffer, err) {
		gl.DrawElementsWithOffset(gl.POINTS, int32(n), gl.UNSIGNED_INT, 0)
	}
}

func (f *frame) drawLines(view device.Uniforms, under bool) {
	type key struct {
		lines       *scene.Lines
		count, rows int
	}
	for _, lines := range f.Lines {
		if lines.Under != under {
			continue
		}
		k := key{lines, min(len(lines.Edges), f.limit), f.Cloud.Len()}
		buffer, err := cached(&f.objects, k, func() (*device.Buffer, error) {
			return upload(lineIndices(lines.Edges, k.count, k.rows), 2*k.count, 0)
		})
		if f.bind(gl.ELEMENT_ARRAY_BUFFER, buffer, err) && f.useLines(view, cmp.Or(lines.Width, 1), lines.Color) {
			gl.DrawElementsWithOffset(gl.LINES, int32(2*k.count), gl.UNSIGNED_INT, 0)
		}
	}
}

// lineIndices lists the ends of an even sample of edges, less those that name a row beyond the last.
func lineIndices(edges [][2]int, count, rows int) []uint32 {
	indices := make([]uint32, 0, 2*count)
	for i := range count {
		if e := edges[scene.Sample(i, count, len(edges))]; min(e[0], e[1]) >= 0 && max(e[0], e[1]) < rows {
			indices = append(indices, uint32(e[0]), uint32(e[1]))
		}
	}
	return indices
}

func (f *frame) drawMarks(view device.Uniforms) {
	use := func(shape scene.Shape, c color.NRGBA, radius float32) {
		stroke := radius * f.Dp() * scene.MarkStroke / scene.MarkRadius / 2
		f.useDiscs(marksProgram, radius*f.Dp()+3*stroke, view, device.Uniforms{"shape": int(shape), "stroke": stroke})
		setColor(c)
	}
	if f.Added != nil && !f.Gliding() {
		count := min(f.Added.Len(), f.limit)
		f.bindPositions(goalAttribute, f.Added, count)
		use(scene.Diamond, f.Ink(1), f.AddedRadius())
		gl.DrawArrays(gl.POINTS, 0, int32(count))
		f.bindPositions(goalAttribute, f.Cloud, f.Cloud.Len())
	}
	for _, mark := range f.Marks {
		if f.Cloud.Has(mark.Row) {
			use(mark.Shape, mark.Color, scene.MarkRadius)
			gl.DrawArrays(gl.POINTS, int32(mark.Row), 1)
		}
	}
}
