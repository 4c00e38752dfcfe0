package export

import (
	"cmp"
	"context"
	"image"
	"io"
	"math"
	"slices"
	"strings"

	"gioui.org/layout"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/figure"
)

// figureDialog styles a figure for a paper, beside a preview of it.
type figureDialog struct {
	*Menu
	format figure.Format
	choice func() layout.Widget
	chosen func() []string
	title  string
	// columns is the number of views in a row. Zero chooses.
	columns int

	// sheet is the figure as it was last asked for. It is replaced only when something in it changes.
	sheet   *figure.Sheet
	preview workspace.Derived[*figure.Sheet, *paint.ImageOp]
}

func (x *Menu) exportFigure(format figure.Format) {
	d := &figureDialog{Menu: x, format: format}
	d.choice, d.chosen = x.viewsChoice()
	d.title = sheetOf(x.ws, nil, nil).Title
	x.style.ColorMin, x.style.ColorMax = nil, nil // They were in the units of another colour.
	x.ui.Dialog = d.dialog
}

func (d *figureDialog) dialog() widget.Dialog {
	u := d.ui
	sheet := sheetOf(d.ws, d.chosen(), d.inspect.Scene)
	sheet.Title = d.title
	sheet.Columns = min(d.columns, len(sheet.Panels))
	sheet.Style = d.style
	if d.sheet == nil || !sheet.Equal(*d.sheet) {
		d.sheet = &sheet
	}
	return widget.Dialog{
		Title: "Export a figure as " + strings.ToUpper(string(d.format)), Width: 1080,
		Body: widget.Sized(0, 560, func(gtx layout.Context) layout.Dimensions {
			size := gtx.Constraints.Max
			left := gtx.Dp(250)
			widget.Within(gtx, image.Rect(0, 0, left, size.Y), d.options())
			widget.Within(gtx, image.Rect(left+gtx.Dp(2*theme.Gap), 0, size.X, size.Y), widget.Card(u.Line, u.Outline, widget.Pad(theme.Gap, theme.Gap, d.picture())))
			return layout.Dimensions{Size: size}
		}),
		Buttons: []widget.Button{
			{Text: "Cancel", Tip: "Close without saving", Do: u.CloseDialog},
			{Text: "Save…", Tip: "Choose where to save the figure", Primary: true, Do: d.save},
		},
	}
}

func (d *figureDialog) save() {
	sheet := *d.sheet
	d.ui.CloseDialog()
	d.picker.Save(files.SaveRequest{
		Title: "Save the figure", Suffix: "." + string(d.format), Extensions: []string{".svg", ".pdf"},
		Prepare: func(path string) files.Writer {
			return func(_ context.Context, out io.Writer) error { return sheet.Write(out, figure.FormatOf(path)) }
		},
	})
}

func (d *figureDialog) picture() layout.Widget {
	u := d.ui
	sheet := d.sheet
	render := d.painter.Scene
	picture, _, err := d.preview.Get(d.ws.Scheduler, sheet, func(context.Context) (*paint.ImageOp, error) {
		page, err := sheet.Raster(render)
		if err != nil {
			return nil, err
		}
		return new(paint.NewImageOp(page)), nil
	})
	switch {
	case err != nil:
		return widget.Align(layout.Center, u.Failure(err))
	case picture == nil:
		return widget.Align(layout.Center, u.Note("Drawing…"))
	}
	return widget.Picture(*picture)
}

func (d *figureDialog) options() layout.Widget {
	u := d.ui
	style := &d.style
	perRow := widget.Number{
		ID: "export/columns", Tip: "How many views stand side by side. Empty chooses", Value: float64(d.columns), Min: 1, Max: float64(len(d.sheet.Panels)), Integer: true,
		Set: func(n float64) { d.columns = int(n) }, Clear: func() { d.columns = 0 },
	}
	if d.columns == 0 {
		perRow.Auto = "auto"
	}
	return widget.Stack(6, -1,
		d.choice(),
		widget.If(len(d.sheet.Panels) > 1, u.Labelled("In a row", u.Number(perRow))),
		u.Labelled("Title", u.Field(widget.Field{
			ID: "export/title", Text: d.title, Hint: "none", Tip: "The title over the whole figure", Change: func(title string) { d.title = title },
		})),
		u.Toggle("export/titles", "Titles of the views", "Name each view above it", !style.NoTitles, func(on bool) { style.NoTitles = !on }),
		u.Toggle("export/captions", "Parameters and scores", "Give each view a caption", !style.NoCaptions, func(on bool) { style.NoCaptions = !on }),
		u.Toggle("export/axes", "Axes", "Draw axes in the units of the coordinates. A view that was turned to match an earlier level is turned back", style.Axes,
			func(on bool) { style.Axes = on }),
		u.Labelled("Point size", u.Number(widget.Number{
			ID: "export/point-size", Tip: "The size of the points, as a multiple of the usual one", Value: cmp.Or(style.PointScale, 1), Min: 0.2, Max: 4, Step: 0.2,
			Set: func(scale float64) { style.PointScale = scale }, Clear: func() { style.PointScale = 0 },
		})),
		d.colorRange(),
	)
}

// colorRange edits the ends of a continuous scale of colours. It is nil for classes.
func (d *figureDialog) colorRange() layout.Widget {
	i := slices.IndexFunc(d.sheet.Panels, func(p figure.Panel) bool { return p.Scene.Colors != nil && p.Scene.Colors.Ramp != nil })
	if i < 0 {
		return nil
	}
	const unbounded = 1e300
	usual := d.sheet.Panels[i].Scene.Colors.Legend
	now := d.style.Range(usual)
	end := func(name, tip string, bound **float64, n widget.Number) layout.Widget {
		n.ID = "export/" + name
		n.Tip = tip
		n.Step = roundStep(usual)
		n.Set = func(v float64) { *bound = &v }
		n.Clear = func() { *bound = nil }
		if *bound == nil {
			n.Auto = widget.Format(n.Value)
		}
		return d.ui.Labelled(name, d.ui.Number(n))
	}
	return widget.Stack(6, -1,
		end("Colour from", "The value that gets the first colour. Empty takes the usual one", &d.style.ColorMin, widget.Number{Value: now[0], Min: -unbounded, Max: unbounded}),
		end("Colour to", "The value that gets the last colour. Empty takes the usual one", &d.style.ColorMax, widget.Number{Value: now[1], Min: -unbounded, Max: unbounded}),
		widget.If(d.style.ColorMin != nil && now[0] != *d.style.ColorMin || d.style.ColorMax != nil && now[1] != *d.style.ColorMax,
			d.ui.Colored("The range must rise, so the usual one is drawn.", d.ui.Danger, widget.Small|widget.Wrap)))
}

// roundStep is a power of ten that crosses a scale in about ten to a hundred steps.
func roundStep(l colormap.Legend) float64 { return math.Pow(10, math.Floor(math.Log10(l.Max-l.Min))-1) }
