package inspector

import (
	"fmt"
	"image"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/scene"
)

// matrices is what the heat maps share between frames.
type matrices struct {
	order int
	// cross is the cell that all maps mark, and pointed and pair are what the pointer is on in this frame. Each may be nil.
	cross, pointed *image.Point
	pair           *compute.Pair
}

// matricesPage shows the heat maps. One cell is marked in all of them, and its pair of rows in all views.
func (ins *Panel) matricesPage() []layout.Widget {
	u := ins.ui
	orders := ins.inspect.Orders()
	if ins.ws.Grid.Focused() == ins.ws.Grid.Input || len(orders) == 0 {
		return []layout.Widget{widget.Pad(10, 10, u.Note("There is no embedding yet."))}
	}
	m := &ins.matrices
	m.order = min(m.order, len(orders)-1)
	var titles []string
	for _, order := range orders {
		titles = append(titles, order.Title)
	}
	a := ins.inspect.Heat(orders[m.order])
	maps := plotted(ins, a, a.Value != nil, func() layout.Widget {
		var cards []layout.Widget
		for _, heat := range a.Value {
			cards = append(cards, ins.heatCard(heat, orders[m.order], a.Ready))
		}
		return widget.Stack(10, -1, cards...)
	})
	return []layout.Widget{
		widget.Pad(10, theme.Gap, widget.Stack(theme.Gap, -1,
			u.Labelled("Order by", u.Select("inspector/order", "How rows are sorted along the manifold", titles, m.order, func(i int) { m.order = i })),
			maps,
			u.Note("Each cell shows the closest pair between two bands of rows. Light away from the diagonal is a fold in the distances, "+
				"a short circuit in the geodesics, and too large a σ² in the kernel."))),
		ins.samplingNote(),
	}
}

func (ins *Panel) heatCard(heat inspect.HeatMap, order inspect.Order, current bool) layout.Widget {
	u := ins.ui
	m := &ins.matrices
	source := ""
	if e := heat.Source; e != nil {
		source = workspace.MethodInfo(e.Options.Method).Title + ", " + describe.Parameters(e.Options)
	}
	picture := u.HeatMap(widget.HeatMap{
		ID: "inspector/heat", Tip: heat.Title + " matrix. Click a cell to select its pair of rows", Stale: !current, Cross: m.cross,
		Chart: chart.Chart{
			Title: heat.Title + " matrix", Subject: describe.DataAtLevel(ins.ws), Note: "Each cell shows the closest pair between two bands of rows. " + source,
			X: chart.Axis{Title: order.Title + ", band from the left"}, Y: chart.Axis{Title: order.Title + ", band from the top"}, Heat: heat.Heat,
		},
		Point: func(cell image.Point) {
			m.pointed, m.pair = &cell, &heat.Pairs[cell.Y][cell.X]
			u.Readout(fmt.Sprintf("%s %s, rows %d and %d", heat.Title, widget.Format(heat.Values[cell.Y*heat.Side+cell.X]),
				ins.ws.Sample.Row(m.pair.A), ins.ws.Sample.Row(m.pair.B)))
		},
		Click: func(cell image.Point) {
			pair := heat.Pairs[cell.Y][cell.X]
			ins.ws.Selection.Select(scene.Select(pair.A, pair.B))
		},
	})
	return widget.Stack(2, -1,
		widget.Line(theme.Gap, 1, u.Label(heat.Title, widget.Strong), u.Label(source, widget.Small|widget.Muted|widget.End)),
		picture,
		widget.If(heat.HasMissing, u.Note("Grey: no path joins the two bands.")))
}

// EndFrame hands the pair of rows that the heat maps pointed at, if any, to the views. Call it even while the panel is hidden.
func (ins *Panel) EndFrame() {
	m := &ins.matrices
	pointed, pair := m.pointed, m.pair
	m.pointed, m.pair = nil, nil
	if pair != ins.inspect.Link && !ins.ui.Still {
		ins.ui.Later(func() {
			ins.inspect.Link = pair
			m.cross = pointed
		})
	}
}
