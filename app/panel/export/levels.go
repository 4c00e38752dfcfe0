package export

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/figure"
)

func (x *Menu) exportLevelGIF() {
	choice, chosen := x.viewsChoice()
	x.picker.Save(files.SaveRequest{Title: "Export the levels as an animated GIF", Suffix: "-levels.gif", Options: choice, Prepare: func(string) files.Writer {
		sweep, animation := x.sweep(chosen()...), figure.Animation{Render: x.painter.Scene}
		return func(ctx context.Context, out io.Writer) error {
			if err := sweep(ctx, func(_ string, sheet figure.Sheet) error { return animation.GlideTo(ctx, sheet) }); err != nil {
				return err
			}
			return animation.Write(out)
		}
	}})
}

func (x *Menu) exportLevelSheet() {
	choice, chosen := x.viewChoice(x.ws.Grid.All())
	x.picker.Save(files.SaveRequest{Title: "Export the levels as PDF or SVG", Suffix: "-levels.pdf", Extensions: []string{".pdf", ".svg"},
		Options: choice, Prepare: func(path string) files.Writer {
			sweep, all := x.sweep(chosen().ID), figure.Sheet{Title: chosen().Title + " – " + describe.Data(x.ws)}
			return func(ctx context.Context, out io.Writer) error {
				err := sweep(ctx, func(level string, sheet figure.Sheet) error {
					sheet.Panels[0].Title = widget.Sentence(level)
					all.Panels = append(all.Panels, sheet.Panels[0])
					return nil
				})
				if err != nil {
					return err
				}
				return all.Write(out, figure.FormatOf(path))
			}
		}})
}

// sweep returns what visits the figure of some views at each level. It steps
// a workspace of its own, on any goroutine, so that the window stays free.
func (x *Menu) sweep(views ...string) func(context.Context, func(level string, _ figure.Sheet) error) error {
	state, processor := x.ws.State(), x.ws.Processor()
	return func(ctx context.Context, visit func(string, figure.Sheet) error) error {
		ws, err := workspace.New(workspace.Launch{Processor: processor}, nil)
		if err != nil {
			return err
		}
		defer ws.Close()
		ws.Restore(state)
		inspector := inspect.New(ws)
		inspector.Update(time.Now())
		for i, level := range ws.Levels.All() {
			workspace.Report(ctx, float64(i)/float64(len(ws.Levels.All())))
			ws.Levels.Set(level)
			var sheet figure.Sheet
			// Making the sheet starts the work behind its colours and overlays.
			for settled := false; !settled; settled = ws.Scheduler.Idle() {
				if err := ws.Await(ctx, ws.Scheduler.Idle); err != nil {
					return err
				}
				sheet = sheetOf(ws, views, inspector.Scene)
			}
			if err := cmp.Or(ws.Notices.Message.Err, visit(describe.Level(ws), sheet)); err != nil {
				return err
			}
		}
		return nil
	}
}
