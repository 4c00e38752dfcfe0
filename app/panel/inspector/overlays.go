package inspector

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/scene"
)

// overlayKind describes one of inspect's overlays.
type overlayKind struct {
	id, title, tip string
	key            key.Name
}

func overlayKinds() []overlayKind {
	return []overlayKind{
		{"", "None", "", ""},
		{inspect.Graph, "Neighbour graph", "Each method's own graph. The input shows that of the chosen one", "G"},
		{inspect.Path, "Shortest path", "Click two points to see the shortest path between them through the graph", "P"},
		{inspect.Weights, "LLE weights", "Click a point to see the weights that rebuild it from its neighbours", "W"},
		{inspect.Diffusion, "Diffusion from a point", "Click a point to see where a random walk from it is after t steps", "T"},
	}
}

// OverlayCommands turns each overlay on or off, and starts pseudotime.
func (ins *Panel) OverlayCommands() (commands []command.Command) {
	look := &ins.ws.Look
	for _, kind := range overlayKinds()[1:] {
		on := look.Overlay == kind.id
		commands = append(commands, command.Command{ID: "overlay-" + kind.id, Menu: command.View, Title: kind.title, Tip: kind.tip, Key: kind.key, Checked: on,
			Do: func() {
				if look.Overlay = kind.id; on {
					look.Overlay = ""
				} else if kind.id != inspect.Graph {
					look.Page = inspect.PointsPage
					ins.Hidden = false
				}
			}})
	}
	return append(commands, ins.pseudotimeCommand())
}

func (ins *Panel) overlaySection() layout.Widget {
	u := ins.ui
	look := &ins.ws.Look
	kinds := overlayKinds()
	current := max(0, slices.IndexFunc(kinds, func(k overlayKind) bool { return k.id == look.Overlay }))
	var titles []string
	for _, kind := range kinds {
		titles = append(titles, kind.title)
	}
	rows := []layout.Widget{u.Select("inspector/overlay-kind", "What is drawn over the points", titles, current, func(i int) { look.Overlay = kinds[i].id })}
	if look.Overlay == inspect.Diffusion {
		rows = append(rows, u.Labelled("Steps t", u.Number(widget.Number{
			ID: "inspector/steps", Tip: "The length of the random walk", Value: float64(ins.inspect.Steps()), Min: 1, Max: inspect.MostSteps, Integer: true, Factor: 2,
			Set: func(steps float64) { look.Steps = int(steps) },
		})))
	}
	switch a := ins.inspect.Drawing(); {
	case a.Err != nil:
		rows = append(rows, ins.ui.Failure(a.Err))
	case a.Value != nil:
		rows = append(rows, ins.drawingFacts(a.Value)...)
	case look.Overlay == inspect.Graph && ins.ws.Large():
		rows = append(rows, u.Note("Zoom in to see the edges. A very large graph shows a sample of them."))
	case current > 0:
		rows = append(rows, u.Note(kinds[current].tip+"."))
	}
	if ins.ws.Large() && ins.inspect.AwaitsDrawing() {
		rows = append(rows, u.Note("Computing…"))
	}
	if slices.ContainsFunc(ins.ws.Grid.Views, func(v *workspace.View) bool { return v.Options.Repair }) {
		rows = append(rows, u.Toggle("inspector/removed-edges", "Edges that repair removed", "Draw the short circuits that were cut, in orange", !look.HideRemoved,
			func(on bool) { look.HideRemoved = !on }))
	}
	return widget.Column(rows...)
}

func (ins *Panel) drawingFacts(d *inspect.Drawing) []layout.Widget {
	u := ins.ui
	method := workspace.MethodInfo(d.Options.Method).Title
	source := u.Note("As in " + method + ", " + describe.Parameters(d.Options) + ".")
	switch ins.ws.Look.Overlay {
	case inspect.Diffusion:
		return []layout.Widget{u.Tip("The exponential of the walk's entropy", u.Pair("Spread over", widget.Format(math.Round(d.Spread))+" rows")), source}
	case inspect.Weights:
		return []layout.Widget{u.Table(widget.Table{
			ID: "weights", Columns: []widget.TableColumn{{Title: "Neighbour"}, {Title: "Weight", Numeric: true}}, Rows: len(d.Rows), Tip: "Pin this neighbour",
			Cell: func(i, column int) string {
				return [...]string{strconv.Itoa(d.Sample.Row(d.Rows[i])), strconv.FormatFloat(d.Weights[i], 'f', 3, 64)}[column]
			},
			Color: func(i int) color.NRGBA {
				if d.Weights[i] < 0 {
					return u.Accent
				}
				return u.Text
			},
			Click: func(i int) { ins.ws.Selection.Select(scene.Select(d.Rows[i])) },
		}), source}
	}
	if d.Rows == nil {
		return []layout.Widget{u.Note("No path joins these two: they lie in different pieces of the graph."), source}
	}
	return []layout.Widget{
		u.Pair("Along the graph", widget.Format(d.Length)), u.Pair("Direct", widget.Format(d.Direct)),
		u.Pair("Edges", strconv.Itoa(len(d.Rows)-1)), source,
	}
}
