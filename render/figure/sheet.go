package figure

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	imagedraw "image/draw"
	"io"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/scene"
)

// Sheet is a titled grid of scenes. Panels whose legends agree share one.
type Sheet struct {
	Title  string
	Panels []Panel
	// Columns is the number of panels in a row. Zero chooses.
	Columns int
}

// Panel is one scene, whose size and background the sheet decides. With no cloud it stays empty.
type Panel struct {
	Title, Caption string
	Scene          scene.Scene
}

// The layout, in points.
const (
	margin, gutter         = 14, 12
	panelSide, lonePanel   = 200, 400
	titleBand, headingBand = 24, 27
	legendBand             = 18
)

var errNoPanels = errors.New("there is nothing to draw yet: wait for a view to appear")

// Write writes the sheet with each point as a shape of its own.
func (s Sheet) Write(w io.Writer, format Format) error {
	if len(s.Panels) == 0 {
		return errNoPanels
	}
	size := s.size()
	return Write(w, format, size.X, size.Y, func(page draw.Canvas) {
		s.paint(page, vectorLimit, paintCloud)
	})
}

// raster returns the sheet in pixels, with its scenes drawn by a renderer.
func (s Sheet) raster(render func(scene.Scene) (*image.RGBA, error)) (*image.RGBA, error) {
	if len(s.Panels) == 0 {
		return nil, errNoPanels
	}
	const dpi, resolution = 108, 108.0 / 72
	size := s.size()
	canvas := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi))
	page := canvas.Image().(*image.RGBA)
	var failure error
	s.paint(draw.New(canvas), math.MaxInt, func(c draw.Canvas, panel scene.Scene) {
		picture, err := render(fitted(panel, c.Size(), resolution))
		if failure = cmp.Or(failure, err); err == nil {
			corner := image.Pt(int(c.Min.X*resolution), int((size.Y-c.Max.Y)*resolution))
			imagedraw.Draw(page, picture.Rect.Add(corner), picture, image.Point{}, imagedraw.Src)
		}
	})
	return page, failure
}

func (s Sheet) grid() (columns, rows int) {
	n := len(s.Panels)
	columns = s.Columns
	if columns <= 0 {
		const widest = 4
		rows = (n + widest - 1) / widest
		columns = (n + rows - 1) / rows
	}
	return columns, (n + columns - 1) / columns
}

// cell is the size of a panel with its heading and any legend of its own.
func (s Sheet) cell() vg.Point {
	side := vg.Length(panelSide)
	if len(s.Panels) == 1 {
		side = lonePanel
	}
	cell := vg.Point{X: side, Y: side + headingBand}
	if len(s.legends()) > 1 {
		cell.Y += legendBand
	}
	return cell
}

func (s Sheet) size() vg.Point {
	columns, rows := s.grid()
	cell := s.cell()
	size := vg.Point{X: vg.Length(columns)*(cell.X+gutter) - gutter + 2*margin, Y: vg.Length(rows)*(cell.Y+gutter) - gutter + 2*margin}
	if s.Title != "" {
		size.Y += titleBand
	}
	if len(s.legends()) == 1 {
		size.Y += legendBand
	}
	return size
}

// legends lists the panels' distinct legends.
func (s Sheet) legends() (legends []colormap.Legend) {
	for _, panel := range s.Panels {
		colors := panel.Scene.Colors
		if colors != nil && !slices.ContainsFunc(legends, func(l colormap.Legend) bool { return reflect.DeepEqual(l, colors.Legend) }) {
			legends = append(legends, colors.Legend)
		}
	}
	return legends
}

// paint draws all but the scenes, which cloud draws with at most limit points.
func (s Sheet) paint(page draw.Canvas, limit int, cloud func(draw.Canvas, scene.Scene)) {
	page = draw.Crop(page, margin, -margin, margin, -margin)
	if s.Title != "" {
		label(page, vg.Point{X: page.Min.X, Y: page.Max.Y - 6}, page.Size().X, 13, Ink, s.Title)
		page.Max.Y -= titleBand
	}
	legends := s.legends()
	if len(legends) == 1 {
		paintLegend(cutBottom(&page, legendBand), legends[0])
	}
	columns, rows := s.grid()
	tiles := draw.Tiles{Cols: columns, Rows: rows, PadX: gutter, PadY: gutter}
	for i, panel := range s.Panels {
		c := tiles.At(page, i%columns, i/columns)
		c.StrokeLine2(draw.LineStyle{Color: Rule, Width: 0.5}, c.Min.X, c.Max.Y, c.Max.X, c.Max.Y)
		if panel.Scene.Cloud != nil && panel.Scene.Cloud.Len() > limit {
			panel.Title += fmt.Sprintf(" (%d of %d rows)", limit, panel.Scene.Cloud.Len())
		}
		label(c, vg.Point{X: c.Min.X, Y: c.Max.Y - 9}, c.Size().X, 10, Ink, panel.Title)
		label(c, vg.Point{X: c.Min.X, Y: c.Max.Y - 20}, c.Size().X, 8, Muted, panel.Caption)
		c.Max.Y -= headingBand
		if len(legends) > 1 {
			if band := cutBottom(&c, legendBand); panel.Scene.Colors != nil {
				paintLegend(band, panel.Scene.Colors.Legend)
			}
		}
		if panel.Scene.Cloud != nil {
			cloud(c, panel.Scene)
		}
	}
}

func cutBottom(c *draw.Canvas, height vg.Length) draw.Canvas {
	band := *c
	c.Min.Y += height
	band.Max.Y = c.Min.Y
	return band
}
