package figure

import (
	"cmp"
	"image"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

const (
	// A panel draws at most this many points, and as many lines of each set.
	vectorLimit = 30_000
	// A scene is laid out on a grid of pixels this much finer than printer's points.
	pixelsPerPoint = 4
	// pointsPerDp sets the size of marks, lines and thumbnails on paper.
	pointsPerDp = 0.7
)

// fitted returns a scene as it looks on paper, in a picture of the given size and resolution.
func fitted(s scene.Scene, size vg.Point, pixelsPerPoint float64) scene.Scene {
	s.Size = image.Pt(int(size.X.Points()*pixelsPerPoint), int(size.Y.Points()*pixelsPerPoint))
	s.Scale = float32(pointsPerDp * pixelsPerPoint)
	s.Background = Paper
	s.Moving = false
	return s
}

// cloudPainter draws a scene as shapes, as package render draws it in pixels.
type cloudPainter struct {
	scene.Scene
	canvas     draw.Canvas
	projection camera.Projection
}

func newCloudPainter(c draw.Canvas, s scene.Scene) *cloudPainter {
	p := &cloudPainter{Scene: fitted(s, c.Size(), pixelsPerPoint), canvas: c}
	p.projection = p.Projection()
	return p
}

func paintCloud(c draw.Canvas, s scene.Scene) {
	p := newCloudPainter(c, s)
	corners, edges := p.Frame()
	for _, edge := range edges {
		p.line(corners[edge[0]], corners[edge[1]], p.Ink(scene.FrameInk), 1)
	}
	p.lines(true)
	grey, colored := p.Order(vectorLimit)
	radius := p.Radius(min(p.Cloud.Len(), vectorLimit))
	for _, row := range grey {
		p.point(int(row), p.Ink(scene.GreyInk), radius)
	}
	if p.Selection != nil {
		radius = p.SelectedRadius(radius)
	}
	for _, row := range colored {
		p.point(int(row), p.Color(int(row)), radius)
	}
	p.lines(false)
	for _, thumbnail := range p.Thumbnails() {
		p.thumbnail(thumbnail)
	}
	if p.Added != nil {
		count := min(p.Added.Len(), vectorLimit)
		radius := vg.Length(p.AddedRadius())
		for i := range count {
			p.mark(p.Added.Points[scene.Sample(i, count, p.Added.Len())], scene.Mark{Color: p.Ink(1), Shape: scene.Diamond}, radius)
		}
	}
	for _, mark := range p.Marks {
		if p.Cloud.Has(mark.Row) {
			p.mark(p.Position(mark.Row), mark, scene.MarkRadius)
		}
	}
}

func (p *cloudPainter) fromPixel(x, y float32) vg.Point {
	return vg.Point{X: p.canvas.Min.X + vg.Length(x/pixelsPerPoint), Y: p.canvas.Max.Y - vg.Length(y/pixelsPerPoint)}
}

func (p *cloudPainter) place(v camera.Vec) vg.Point { return p.fromPixel(p.projection.Pixel(&v)) }

func (p *cloudPainter) point(row int, fill color.NRGBA, radius float32) {
	position := p.Position(row)
	centre := p.place(position)
	if !p.canvas.Contains(centre) {
		return
	}
	depth := p.projection.Away.Dot(position)
	p.canvas.SetColor(colormap.Mix(fill, Paper, float64(scene.Fog*p.Box().Solid*(depth+1)/2)))
	p.canvas.Fill(circle(centre, vg.Length(radius*(1-scene.Swell*depth)/pixelsPerPoint)))
}

func (p *cloudPainter) lines(under bool) {
	for _, lines := range p.Lines {
		if lines.Under != under {
			continue
		}
		count := min(len(lines.Edges), vectorLimit)
		for i := range count {
			if edge := lines.Edges[scene.Sample(i, count, len(lines.Edges))]; p.Cloud.Has(edge[0]) && p.Cloud.Has(edge[1]) {
				p.line(p.Position(edge[0]), p.Position(edge[1]), lines.Color, cmp.Or(lines.Width, 1))
			}
		}
	}
}

func (p *cloudPainter) line(from, to camera.Vec, ink color.Color, width float32) {
	style := draw.LineStyle{Color: ink, Width: vg.Length(width * pointsPerDp)}
	p.canvas.StrokeLines(style, p.canvas.ClipLinesXY([]vg.Point{p.place(from), p.place(to)})...)
}

func (p *cloudPainter) thumbnail(thumbnail scene.Thumbnail) {
	if !thumbnail.Bounds.In(image.Rectangle{Max: p.Size}) {
		return
	}
	rectangle := func(r image.Rectangle) vg.Rectangle {
		return vg.Rectangle{Min: p.fromPixel(float32(r.Min.X), float32(r.Max.Y)), Max: p.fromPixel(float32(r.Max.X), float32(r.Min.Y))}
	}
	fillRectangle(p.canvas, rectangle(thumbnail.Bounds), p.Color(thumbnail.Row))
	p.canvas.DrawImage(rectangle(thumbnail.Picture), p.ThumbnailImage(thumbnail.Row))
}

func (p *cloudPainter) mark(position camera.Vec, mark scene.Mark, radius vg.Length) {
	if at := p.place(position); p.canvas.Contains(at) {
		paintShape(p.canvas, at, radius*pointsPerDp, mark.Shape, mark.Color)
	}
}
