package export

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/figure"
)

func (x *Menu) exportLevelGIF() {
	choice, chosen := x.viewsChoice()
	x.picker.Save(files.SaveRequest{Title: "Export the levels as an animated GIF", Suffix: "-levels.gif", Options: choice, Prepare: func(string) files.Writer {
		sweep := x.newSweep(x.ws.State(), chosen())
		animation := figure.Animation{Render: x.painter.Scene}
		return func(ctx context.Context, out io.Writer) error {
			if err := sweep.run(ctx, func(_ string, sheet figure.Sheet) error { return animation.GlideTo(ctx, sheet) }); err != nil {
				return err
			}
			return animation.Write(out)
		}
	}})
}

func (x *Menu) exportLevelSheet() {
	u := x.ui
	choice, chosen := x.viewChoice(x.ws.Grid.All())
	hold, input, shortCircuits := true, false, false
	options := func() layout.Widget {
		toggle := func(id, text, tip string, on *bool) layout.Widget {
			return u.Toggle(id, text, tip, *on, func(to bool) { *on = to })
		}
		return widget.Column(choice(), widget.Wrapped(12,
			toggle("export/hold", "Hold parameters", "Keep at every level the parameters that were chosen for the untouched data", &hold),
			toggle("export/input", "Show the input", "Put each level's input above its embedding", &input),
			toggle("export/short-circuits", "Show short circuits", "Draw the edges that jump between parts of the data, where any are found", &shortCircuits)))
	}
	x.picker.Save(files.SaveRequest{Title: "Export the levels as PDF or SVG", Suffix: "-levels.pdf", Extensions: []string{".pdf", ".svg"},
		Options: options, Prepare: func(path string) files.Writer {
			state, views := x.ws.State(), []string{chosen().ID}
			state.Setup.Vary.Hold = new(hold)
			if views[0] != workspace.InputID {
				state.Look.Focus = views[0] // The input shows the focused view's colours and edges.
			}
			if input {
				views = append(views, workspace.InputID)
			}
			sweep := x.newSweep(state, views)
			title := chosen().Title + " – " + describe.Data(x.ws)
			sweep.shortCircuits = shortCircuits
			return func(ctx context.Context, out io.Writer) error {
				var levels [][]figure.Panel
				err := sweep.run(ctx, func(level string, sheet figure.Sheet) error {
					sheet.Panels[0].Title = widget.Sentence(level)
					levels = append(levels, sheet.Panels)
					return nil
				})
				if err != nil {
					return err
				}
				return sideBySide(title, levels).Write(out, figure.FormatOf(path))
			}
		}})
}

// sideBySide sets the levels in rows of up to five, with the panels of each level under one another.
func sideBySide(title string, levels [][]figure.Panel) figure.Sheet {
	const widest = 5
	bands := (len(levels) + widest - 1) / widest
	sheet := figure.Sheet{Title: title, Columns: (len(levels) + bands - 1) / bands}
	for band := range slices.Chunk(levels, sheet.Columns) {
		for row := range band[0] {
			if short := len(sheet.Panels) % sheet.Columns; short > 0 {
				sheet.Panels = append(sheet.Panels, make([]figure.Panel, sheet.Columns-short)...)
			}
			for _, panels := range band {
				sheet.Panels = append(sheet.Panels, panels[row])
			}
		}
	}
	return sheet
}

// sweep makes the figure of some views at each level. It steps a workspace
// of its own, on any goroutine, so that the window stays free.
type sweep struct {
	launch workspace.Launch
	levels []float64
	views  []string
	// shortCircuits draws those of the focused view.
	shortCircuits bool
}

func (x *Menu) newSweep(state workspace.State, views []string) sweep {
	// An overlay or pseudotime may borrow any method's embedding. Otherwise only those on show are needed.
	if look := state.Look; look.Overlay == "" && look.Root == 0 {
		focused := cmp.Or(look.Focus, x.ws.Grid.Focused().ID)
		state.Setup.Methods = slices.DeleteFunc(state.Setup.Methods, func(o compute.Options) bool {
			return string(o.Method) != focused && !slices.Contains(views, string(o.Method))
		})
	}
	return sweep{launch: x.ws.Fork(state), levels: x.ws.Levels.All(), views: views}
}

func (s sweep) run(ctx context.Context, visit func(level string, _ figure.Sheet) error) error {
	ws, err := workspace.New(s.launch, nil)
	if err != nil {
		return err
	}
	defer ws.Close()
	inspector := inspect.New(ws)
	inspector.Update(time.Now())
	for i, level := range s.levels {
		workspace.Report(ctx, float64(i)/float64(len(s.levels)))
		ws.Levels.Set(level)
		var sheet figure.Sheet
		// Making the sheet starts the work behind its colours and overlays.
		for settled := false; !settled; settled = ws.Scheduler.Idle() {
			if err := ws.Await(ctx, ws.Scheduler.Idle); err != nil {
				return err
			}
			if s.shortCircuits {
				ws.Selection.HighlightKind(ws.Grid.Focused(), compute.ShortCircuit)
			}
			sheet = sheetOf(ws, s.views, inspector.Scene)
		}
		if err := cmp.Or(ws.Notices.Message.Err, visit(describe.Level(ws), sheet)); err != nil {
			return err
		}
	}
	return nil
}
