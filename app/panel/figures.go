package panel

import (
	"cmp"
	"context"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/figure"
	"github.com/unroll-app/unroll/render/scene"
)

func (w *Window) figureCommands() []command {
	drawn := len(w.finished()) > 0
	export := func(format figure.Format) func() { return when(drawn, func() { w.exportFigure(format) }) }
	return []command{
		{menu: exportMenu},
		{menu: exportMenu, title: "Figure as SVG…", tip: "Save the views as a vector figure with titles and a legend", do: export(figure.SVG)},
		{menu: exportMenu, title: "Figure as PDF…", tip: "Save the same figure for print", do: export(figure.PDF)},
		{menu: exportMenu, title: "Levels as GIF…", tip: "Save an animation that steps through all the levels",
			do: when(drawn && len(w.ws.Levels()) > 1, w.exportSweep)},
	}
}

// viewsChoice returns a control that chooses all views or one, and the IDs of the choice.
func (w *Window) viewsChoice() (control func() layout.Widget, chosen func() []string) {
	titles, ids := []string{"All views"}, []string(nil)
	for _, v := range w.ws.All() {
		titles, ids = append(titles, v.Title), append(ids, v.ID)
	}
	current := 1 + slices.Index(ids, w.ws.Look.Enlarged)
	return func() layout.Widget {
			return w.ui.Labelled("Views", w.ui.Select("Which views the figure shows", titles, current, func(i int) { current = i }))
		}, func() []string {
			if current == 0 {
				return ids
			}
			return ids[current-1 : current]
		}
}

func (w *Window) exportFigure(format figure.Format) {
	choice, chosen := w.viewsChoice()
	w.save(saveRequest{
		title: "Export a figure as " + strings.ToUpper(string(format)), suffix: "." + string(format), options: choice,
		prepare: func(path string) writer {
			sheet := sheetOf(w.ws, w.dataTitle(), chosen(), w.inspect.Scene)
			return func(_ context.Context, out io.Writer) error { return sheet.Write(out, figure.FormatOf(path)) }
		},
	})
}

// sheetOf makes a figure of some views at rest. One with no result is left empty, and says why.
func sheetOf(ws *workspace.Workspace, title string, ids []string, describe func(*workspace.View) scene.Scene) figure.Sheet {
	sheet := figure.Sheet{Title: title}
	if len(ws.Levels()) > 0 {
		sheet.Title += " (" + ws.Info().LevelName + " = " + widget.Format(ws.Level()) + ")"
	}
	for _, v := range ws.All() {
		if !slices.Contains(ids, v.ID) {
			continue
		}
		panel := figure.Panel{Title: v.Title, Caption: "Still being computed"}
		if v.Err != nil {
			panel.Caption = sentence(v.Err.Error())
		} else if !v.Stale {
			panel.Caption, panel.Scene = caption(v), describe(v)
			panel.Scene.From = nil
		}
		sheet.Panels = append(sheet.Panels, panel)
	}
	return sheet
}

// caption gives a view's parameters and two scores, or the input's size.
func caption(v *workspace.View) string {
	if v.ID == workspace.InputID {
		return inputShape(v)
	}
	var parts []string
	for _, m := range measures() {
		if text := m.text(v); text != "" && len(parts) < 2 {
			parts = append(parts, m.short+" "+text)
		}
	}
	if e := v.Result.Embedding; e != nil && usedParameters(e.Options) != "" {
		parts = slices.Insert(parts, 0, usedParameters(e.Options))
	}
	return strings.Join(parts, "  ·  ")
}

func (w *Window) exportSweep() {
	choice, chosen := w.viewsChoice()
	w.save(saveRequest{title: "Export the levels as an animated GIF", suffix: "-levels.gif", options: choice, prepare: func(string) writer {
		s := levelFilm{w.ws.State(), w.ws.Processor(), w.dataTitle(), chosen(), w.graphics.Draw}
		return s.write
	}})
}

// levelFilm steps a workspace of its own through the levels, so that the window stays free.
type levelFilm struct {
	state     workspace.State
	processor *compute.Processor
	title     string
	views     []string
	draw      func(scene.Scene) (*image.RGBA, error)
}

func (f levelFilm) write(ctx context.Context, out io.Writer) error {
	ws, err := workspace.New(workspace.Launch{Processor: f.processor}, nil)
	if err != nil {
		return err
	}
	defer ws.Close()
	ws.Restore(f.state)
	film, inspector := figure.Animation{Render: f.draw}, inspect.New(ws)
	inspector.Update(time.Now())
	for _, level := range ws.Levels() {
		ws.SetLevel(level)
		if err := ws.Await(ctx, ws.Ready); err != nil {
			return err
		}
		sheet := sheetOf(ws, f.title, f.views, inspector.Scene)
		if ws.ColorSource().OfResult != nil || ws.Look.Overlay != "" || inspector.Pinned() >= 0 { // These are computed after the pictures.
			if err := ws.Await(ctx, ws.Idle); err != nil {
				return err
			}
			sheet = sheetOf(ws, f.title, f.views, inspector.Scene)
		}
		if err := cmp.Or(ws.Message.Err, film.GlideTo(ctx, sheet)); err != nil {
			return err
		}
	}
	return film.Write(out)
}
