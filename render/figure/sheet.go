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
	Style   Style
}

// Style adapts a sheet to a paper. The zero value looks like the window.
type Style struct {
	Axes, NoTitles, NoCaptions bool
	// PointScale multiplies the size of the points. Zero means 1.
	PointScale float64
	// ColorMin and ColorMax, if set, replace the ends of a continuous scale of colours.
	ColorMin, ColorMax *float64
}

// Range returns the ends that a legend's scale gets. Ends that do not rise are ignored.
func (s Style) Range(l colormap.Legend) [2]float64 {
	if lo, hi := *cmp.Or(s.ColorMin, &l.Min), *cmp.Or(s.ColorMax, &l.Max); lo < hi {
		return [2]float64{lo, hi}
	}
	return [2]float64{l.Min, l.Max}
}

// Panel is one scene, whose size and background the sheet decides. With no cloud it stays empty.
type Panel struct {
	Title, Caption string
	Scene          scene.Scene
	// Axes names the cloud's axes, for a style that draws them.
	Axes []string
}

// Equal reports whether two sheets give the same figure.
func (s Sheet) Equal(other Sheet) bool {
	return s.Title == other.Title && s.Columns == other.Columns && s.Style == other.Style &&
		slices.EqualFunc(s.Panels, other.Panels, func(a, b Panel) bool {
			return a.Title == b.Title && a.Caption == b.Caption && a.Scene.Equal(b.Scene) && slices.Equal(a.Axes, b.Axes)
		})
}

// styled returns the sheet with its style applied to each scene.
func (s Sheet) styled() Sheet {
	s.Panels = slices.Clone(s.Panels)
	for i := range s.Panels {
		view := &s.Panels[i].Scene.View
		view.PointScale = float32(s.Style.PointScale)
		if view.Colors != nil {
			ends := s.Style.Range(view.Colors.Legend)
			view.Colors = view.Colors.Within(ends[0], ends[1])
		}
		if s.Style.Axes && view.Cloud != nil && view.Cloud.Unturned != nil {
			view.Cloud = view.Cloud.Unturned
			view.Camera = view.Camera.Fit()
			if view.Added != nil {
				view.Added = view.Added.Unturned
			}
		}
	}
	return s
}

// These lengths are in points.
const (
	margin, gutter           = 14, 12
	panelSide, lonePanel     = 200, 400
	titleBand                = 24
	panelTitle, panelCaption = 15, 12
)

var errNoPanels = errors.New("there is nothing to draw yet: wait for a view to appear")

// Write writes the sheet with each point as a shape of its own.
func (s Sheet) Write(w io.Writer, format Format) error {
	if len(s.Panels) == 0 {
		return errNoPanels
	}
	s = s.styled()
	size := s.size()
	return Write(w, format, size.X, size.Y, func(page draw.Canvas) {
		s.paint(page, vectorLimit, paintCloud)
	})
}

// Raster returns the sheet in pixels, with its scenes drawn by a renderer.
func (s Sheet) Raster(render func(*image.RGBA, scene.Scene) error) (*image.RGBA, error) {
	if len(s.Panels) == 0 {
		return nil, errNoPanels
	}
	const dpi, resolution = 108, 108.0 / 72
	s = s.styled()
	size := s.size()
	canvas := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi))
	page := canvas.Image().(*image.RGBA)
	var failure error
	s.paint(draw.New(canvas), math.MaxInt, func(c draw.Canvas, panel scene.Scene) {
		panel = fitted(panel, c.Size(), resolution)
		picture := image.NewRGBA(image.Rectangle{Max: panel.Size})
		err := render(picture, panel)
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

// side is the width and the height of a panel's scene.
func (s Sheet) side() vg.Length {
	if len(s.Panels) == 1 {
		return lonePanel
	}
	return panelSide
}

// headingHeight is the room above each panel for its title and its caption.
func (s Sheet) headingHeight() (height vg.Length) {
	if !s.Style.NoTitles {
		height += panelTitle
	}
	if !s.Style.NoCaptions {
		height += panelCaption
	}
	return height
}

// ownLegendHeight is the room under each panel for a legend of its own: none, if they share one.
func (s Sheet) ownLegendHeight() (height vg.Length) {
	if legends := s.legends(); len(legends) > 1 {
		for _, colors := range legends {
			height = max(height, colorLegend(colors).height(s.side()))
		}
	}
	return height
}

// footer explains the colours, if the panels share them, and every line and mark of any panel.
func (s Sheet) footer() (footer legend) {
	if legends := s.legends(); len(legends) == 1 {
		footer = colorLegend(legends[0])
	}
	for _, key := range s.keys() {
		footer = append(footer, keyEntry(key))
	}
	return footer
}

func (s Sheet) keys() []scene.Key {
	var scenes []scene.Scene
	for _, panel := range s.Panels {
		panel.Scene.Background = Paper
		scenes = append(scenes, panel.Scene)
	}
	return scene.Keys(scenes...)
}

func (s Sheet) size() vg.Point {
	columns, rows := s.grid()
	width := vg.Length(columns)*(s.side()+gutter) - gutter
	height := vg.Length(rows)*(s.side()+s.headingHeight()+s.ownLegendHeight()+gutter) - gutter + s.footer().height(width)
	if s.Title != "" {
		height += titleBand
	}
	return vg.Point{X: width + 2*margin, Y: height + 2*margin}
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
	footer := s.footer()
	ownLegend := s.ownLegendHeight()
	footer.paint(cutBottom(&page, footer.height(page.Size().X)))
	columns, rows := s.grid()
	tiles := draw.Tiles{Cols: columns, Rows: rows, PadX: gutter, PadY: gutter}
	for i, panel := range s.Panels {
		c := tiles.At(page, i%columns, i/columns)
		s.paintHeading(c, panel, limit)
		c.Max.Y -= s.headingHeight()
		if band := cutBottom(&c, ownLegend); ownLegend > 0 && panel.Scene.Colors != nil {
			colorLegend(panel.Scene.Colors.Legend).paint(band)
		}
		switch {
		case panel.Scene.Cloud == nil:
		case s.Style.Axes:
			c = withinAxes(c, panel.Scene)
			cloud(c, panel.Scene)
			paintAxes(c, panel.Scene, panel.Axes)
		default:
			cloud(c, panel.Scene)
		}
	}
}

// paintHeading says in any style that a panel leaves out rows.
func (s Sheet) paintHeading(c draw.Canvas, panel Panel, limit int) {
	at := vg.Point{X: c.Min.X, Y: c.Max.Y - 9}
	width := c.Size().X
	if s.headingHeight() > 0 {
		c.StrokeLine2(draw.LineStyle{Color: Rule, Width: 0.5}, c.Min.X, c.Max.Y, c.Max.X, c.Max.Y)
	}
	var sampled string
	if panel.Scene.Cloud != nil && panel.Scene.Cloud.Len() > limit {
		sampled = fmt.Sprintf(" (%d of %d rows)", limit, panel.Scene.Cloud.Len())
	}
	if !s.Style.NoTitles {
		label(c, at, width, 10, Ink, panel.Title+sampled)
		at.Y -= 11
		sampled = ""
	}
	if s.Style.NoCaptions {
		panel.Caption = ""
	}
	label(c, at, width, 8, Muted, panel.Caption+sampled)
}

func cutBottom(c *draw.Canvas, height vg.Length) draw.Canvas {
	band := *c
	c.Min.Y += height
	band.Max.Y = c.Min.Y
	return band
}
