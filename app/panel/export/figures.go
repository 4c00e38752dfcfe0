package export

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/figure"
	"github.com/unroll-app/unroll/render/scene"
)

// FigureCommands lists the exports for print and slides.
func (x *Menu) FigureCommands() []command.Command {
	drawn := len(x.finished()) > 0
	stepped := drawn && len(x.ws.Levels.All()) > 1
	export := func(format figure.Format) func() { return widget.When(drawn, func() { x.exportFigure(format) }) }
	return []command.Command{
		{Menu: command.Export},
		{ID: "export-figure-svg", Menu: command.Export, Title: "Figure as SVG…", Tip: "Save the views as a vector figure with titles and a legend", Do: export(figure.SVG)},
		{ID: "export-figure-pdf", Menu: command.Export, Title: "Figure as PDF…", Tip: "Save the same figure for print", Do: export(figure.PDF)},
		{ID: "export-levels-sheet", Menu: command.Export, Title: "Levels side by side…", Tip: "Save a PDF or SVG figure of one view at every level",
			Do: widget.When(stepped, x.exportLevelSheet)},
		{ID: "export-levels-gif", Menu: command.Export, Title: "Levels as GIF…", Tip: "Save an animation that steps through all the levels",
			Do: widget.When(stepped, x.exportLevelGIF)},
		{ID: "export-chart", Menu: command.Export, Title: "Chart…", Tip: "Save any chart or heat map that is on show, as SVG, PDF, PNG or CSV",
			Do: widget.When(len(x.ui.Charts) > 0, x.exportChart)},
	}
}

func (x *Menu) exportFigure(format figure.Format) {
	choice, chosen := x.viewsChoice()
	x.picker.Save(files.SaveRequest{
		Title: "Export a figure as " + strings.ToUpper(string(format)), Suffix: "." + string(format), Options: choice,
		Prepare: func(path string) files.Writer {
			sheet := sheetOf(x.ws, chosen(), x.inspect.Scene)
			return func(_ context.Context, out io.Writer) error { return sheet.Write(out, figure.FormatOf(path)) }
		},
	})
}

// sheetOf makes a figure of some views at rest. One with no result is left empty, and says why.
func sheetOf(ws *workspace.Workspace, ids []string, sceneOf func(*workspace.View) scene.Scene) figure.Sheet {
	sheet := figure.Sheet{Title: describe.DataAtLevel(ws)}
	for _, v := range ws.Grid.All() {
		if !slices.Contains(ids, v.ID) {
			continue
		}
		panel := figure.Panel{Title: v.Title, Caption: "Still being computed"}
		if v.Err != nil {
			panel.Caption = widget.Sentence(v.Err.Error())
		} else if !v.Stale {
			panel.Caption, panel.Scene = caption(v), sceneOf(v)
			panel.Scene.From = nil
		}
		sheet.Panels = append(sheet.Panels, panel)
	}
	return sheet
}

// caption gives a view's parameters and two scores, or the input's size.
func caption(v *workspace.View) string {
	if v.ID == workspace.InputID {
		return describe.Shape(v)
	}
	var parts []string
	for _, m := range describe.Leading(v) {
		parts = append(parts, m.Short+" "+m.Text(v))
	}
	if e := v.Result.Embedding; e != nil && describe.Parameters(e.Options) != "" {
		parts = slices.Insert(parts, 0, describe.Parameters(e.Options))
	}
	return strings.Join(parts, "  ·  ")
}
