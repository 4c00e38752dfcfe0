package panel

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/figure"
)

func (w *Window) exportLevelFilm() {
	choice, chosen := w.viewsChoice()
	w.save(saveRequest{title: "Export the levels as an animated GIF", suffix: "-levels.gif", options: choice, prepare: func(string) writer {
		sweep, film := w.sweep(chosen()...), figure.Animation{Render: w.graphics.Draw}
		return func(ctx context.Context, out io.Writer) error {
			if err := sweep(ctx, func(_ string, sheet figure.Sheet) error { return film.GlideTo(ctx, sheet) }); err != nil {
				return err
			}
			return film.Write(out)
		}
	}})
}

func (w *Window) exportLevelSheet() {
	choice, chosen := w.viewChoice(w.ws.Grid.All())
	w.save(saveRequest{title: "Export the levels as PDF or SVG", suffix: "-levels.pdf", options: choice, prepare: func(path string) writer {
		sweep, all := w.sweep(chosen().ID), figure.Sheet{Title: chosen().Title + " – " + w.dataTitle()}
		return func(ctx context.Context, out io.Writer) error {
			err := sweep(ctx, func(level string, sheet figure.Sheet) error {
				sheet.Panels[0].Title = sentence(level)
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
func (w *Window) sweep(views ...string) func(context.Context, func(level string, _ figure.Sheet) error) error {
	state, processor, title := w.ws.State(), w.ws.Processor(), w.dataTitle()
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
				sheet = sheetOf(ws, title, views, inspector.Scene)
			}
			if err := cmp.Or(ws.Notices.Message.Err, visit(levelTitle(ws), sheet)); err != nil {
				return err
			}
		}
		return nil
	}
}
