package panel

import (
	"fmt"
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// matrices is what the heat maps share between frames.
type matrices struct {
	order    int
	heat     *inspect.Heat
	pictures []paint.ImageOp
	// cell is under the pointer in map number hovered, counted from 1; 0 for none.
	cell    image.Point
	hovered int
}

const heatSide = 192 // dp: three to a band

// matricesPage shows the heat maps. One cell is marked in all of them, and its pair of rows in all views.
func (w *Window) matricesPage() []layout.Widget {
	u, orders := w.ui, w.inspect.Orders()
	if w.ws.Grid.Focused() == w.ws.Grid.Input || len(orders) == 0 {
		return []layout.Widget{widget.Pad(10, 10, u.Note("There is no embedding yet."))}
	}
	m := widget.State[matrices](u, "", "")
	m.order = min(m.order, len(orders)-1)
	var titles []string
	for _, order := range orders {
		titles = append(titles, order.Title)
	}
	a := w.inspect.Heat(orders[m.order])
	maps := plotted(w, a, a.Value != nil, func() layout.Widget {
		if m.heat != a.Value {
			m.heat, m.pictures, m.hovered = a.Value, nil, 0
			for _, heat := range m.heat.Maps {
				picture := paint.NewImageOp(heat.Picture)
				picture.Filter = paint.FilterNearest
				m.pictures = append(m.pictures, picture)
			}
		}
		var cards []layout.Widget
		for i := range m.heat.Maps {
			cards = append(cards, w.heatCard(m, i, a.Ready))
		}
		return widget.Stack(10, -1, cards...)
	})
	return []layout.Widget{
		widget.Pad(10, theme.Gap, widget.Stack(theme.Gap, -1,
			u.Labelled("Order by", u.Select("How rows are sorted along the manifold", titles, m.order, func(i int) { m.order = i })),
			maps,
			u.Note("Each cell shows the closest pair between two bands of rows. Light away from the diagonal is a fold in the distances, "+
				"a short circuit in the geodesics, and too large a σ² in the kernel."))),
		w.samplingNote(),
	}
}

func (w *Window) heatCard(m *matrices, i int, current bool) layout.Widget {
	u, heat := w.ui, m.heat.Maps[i]
	source := ""
	if e := heat.Source; e != nil {
		source = workspace.MethodInfo(e.Options.Method).Title + ", " + usedParameters(e.Options)
	}
	small := func(v float64) layout.Widget { return u.Label(widget.Format(v), widget.Small|widget.Muted) }
	bar := func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(theme.Gap), gtx.Constraints.Max.Y)
		for y := range size.Y {
			widget.Fill(gtx, image.Rect(0, y, size.X, y+1), heat.Ramp.At(1-float64(y)/float64(size.Y)))
		}
		return layout.Dimensions{Size: size}
	}
	scale := widget.Sized(0, heatSide, widget.Stack(0, 1, small(heat.Max), widget.Blank, small(heat.Min)))
	picture := u.Tip(heat.Title+" matrix. Click a cell to select its pair of rows", widget.Sized(heatSide, heatSide, w.heatMap(m, i, current)))
	return widget.Stack(2, -1,
		widget.Line(theme.Gap, 1, u.Label(heat.Title, widget.Strong), u.Label(source, widget.Small|widget.Muted|widget.End)),
		widget.Row(picture, widget.Sized(0, heatSide, bar), scale),
		widget.If(heat.HasMissing, u.Note("Grey: no path joins the two bands.")))
}

func (w *Window) heatMap(m *matrices, i int, current bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		heat, size := m.heat.Maps[i], gtx.Constraints.Max
		bands, tag := len(heat.Pairs), widget.State[byte](w.ui, "heat", heat.Title)
		for e := range widget.Pointer(gtx, pointer.Filter{Target: tag, Kinds: pointer.Move | pointer.Press | pointer.Leave}) {
			if e.Kind == pointer.Leave {
				if m.hovered == i+1 {
					m.hovered = 0
				}
				continue
			}
			m.cell, m.hovered = cellAt(e.Position, size, bands), i+1
			if pair := heat.Pairs[m.cell.Y][m.cell.X]; e.Kind == pointer.Press && current {
				w.ui.Later(func() { w.ws.Selection.Select(scene.Select(pair.A, pair.B)) })
			}
		}
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, tag)
		widget.Picture(m.pictures[i])(gtx)
		if m.hovered == 0 {
			return layout.Dimensions{Size: size}
		}
		at, ink := image.Pt((2*m.cell.X+1)*size.X, (2*m.cell.Y+1)*size.Y).Div(2*bands), color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xb0}
		widget.Fill(gtx, image.Rect(at.X, 0, at.X+gtx.Dp(1), size.Y), ink)
		widget.Fill(gtx, image.Rect(0, at.Y, size.X, at.Y+gtx.Dp(1)), ink)
		if m.hovered == i+1 && current {
			pair := &heat.Pairs[m.cell.Y][m.cell.X]
			w.linked = pair
			w.ui.Readout(fmt.Sprintf("%s %s, rows %d and %d", heat.Title, widget.Format(heat.Values[m.cell.Y*bands+m.cell.X]),
				w.ws.Sample.Row(pair.A), w.ws.Sample.Row(pair.B)))
		}
		return layout.Dimensions{Size: size}
	}
}

func cellAt(p f32.Point, size image.Point, bands int) image.Point {
	index := func(at float32, length int) int { return min(max(int(at)*bands/max(length, 1), 0), bands-1) }
	return image.Pt(index(p.X, size.X), index(p.Y, size.Y))
}

// relink hands the pair that this frame's heat maps pointed at, if any, to the views.
func (w *Window) relink() {
	var pair *compute.Pair
	if pair, w.linked = w.linked, nil; pair != w.inspect.Link && w.still == nil {
		w.ui.Later(func() { w.inspect.Link = pair })
	}
}
