package panel

import (
	"context"
	"io"
	"slices"
	"strings"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/figure"
	"github.com/unroll-app/unroll/render/scene"
)

func (w *Window) figureCommands() []command {
	drawn := len(w.finished()) > 0
	stepped := drawn && len(w.ws.Levels.All()) > 1
	export := func(format figure.Format) func() { return when(drawn, func() { w.exportFigure(format) }) }
	return []command{
		{menu: exportMenu},
		{menu: exportMenu, title: "Figure as SVG…", tip: "Save the views as a vector figure with titles and a legend", do: export(figure.SVG)},
		{menu: exportMenu, title: "Figure as PDF…", tip: "Save the same figure for print", do: export(figure.PDF)},
		{menu: exportMenu, title: "Levels side by side…", tip: "Save a PDF or SVG figure of one view at every level",
			do: when(stepped, w.exportLevelSheet)},
		{menu: exportMenu, title: "Levels as GIF…", tip: "Save an animation that steps through all the levels",
			do: when(stepped, w.exportLevelFilm)},
	}
}

// viewsChoice returns a control that chooses all views or one, and the IDs of the choice.
func (w *Window) viewsChoice() (control func() layout.Widget, chosen func() []string) {
	titles, ids := []string{"All views"}, []string(nil)
	for _, v := range w.ws.Grid.All() {
		titles, ids = append(titles, v.Title), append(ids, v.ID)
	}
	current := 1 + slices.Index(ids, w.ws.Look.Enlarged)
	return func() layout.Widget {
			return w.ui.Labelled("Views", w.ui.Select("Which views the figure shows", titles, current, func(i int) { current = i }))
		}, func() []string {
			if current == 0 && w.ws.Look.NoInput && len(ids) > 1 {
				return ids[1:]
			} else if current == 0 {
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
	if len(ws.Levels.All()) > 0 {
		sheet.Title += " (" + levelTitle(ws) + ")"
	}
	for _, v := range ws.Grid.All() {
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

func levelTitle(ws *workspace.Workspace) string {
	return ws.Levels.Name() + " = " + widget.Format(ws.Levels.Current())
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
