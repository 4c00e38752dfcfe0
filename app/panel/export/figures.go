package export

import (
	"slices"
	"strconv"
	"strings"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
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
		{ID: "export-figure-svg", Menu: command.Export, Title: "Figure as SVG…", Tip: "Save the views as a vector figure, with a preview and a choice of axes, titles, point size and colour range", Do: export(figure.SVG)},
		{ID: "export-figure-pdf", Menu: command.Export, Title: "Figure as PDF…", Tip: "Save the same figure for print", Do: export(figure.PDF)},
		{ID: "export-levels-sheet", Menu: command.Export, Title: "Levels side by side…", Tip: "Save a PDF or SVG figure of one view at every level",
			Do: widget.When(stepped, x.exportLevelSheet)},
		{ID: "export-levels-gif", Menu: command.Export, Title: "Levels as GIF…", Tip: "Save an animation that steps through all the levels",
			Do: widget.When(stepped, x.exportLevelGIF)},
		x.StripCommand(),
		{ID: "export-chart", Menu: command.Export, Title: "Chart…", Tip: "Save any chart or heat map that is on show, as SVG, PDF, PNG or CSV",
			Do: widget.When(len(x.ui.Charts) > 0, x.exportChart)},
	}
}

// sheetOf makes a figure of some views at rest. A view with no result is left empty, and says why.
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
			panel.Caption = caption(v)
			panel.Scene = sceneOf(v)
			panel.Scene.From = nil
			panel.Scene.Remaining = 0
			panel.Scene.Moving = false
			if panel.Scene.Cloud == v.Cloud { // A half unrolled input has no axes that mean anything.
				panel.Axes = axisTitles(v)
			}
		}
		sheet.Panels = append(sheet.Panels, panel)
	}
	return sheet
}

// axisTitles names the columns that a view is drawn on.
func axisTitles(v *workspace.View) (titles []string) {
	columns := v.Axes()
	r := v.Result
	chosen := len(columns) > 0
	if !chosen {
		columns = []int{0, 1, 2}[:v.Cloud.Dims]
	}
	for _, column := range columns {
		title := "Coordinate " + strconv.Itoa(column+1)
		if v.ID == workspace.InputID && !chosen && r.Embedding != nil {
			title = "Principal axis " + strconv.Itoa(column+1)
		} else if d := r.Sample.AtLevel; v.ID == workspace.InputID && column < len(d.Features) {
			if title = d.Features[column]; d.Standardized && d.Sparse == nil {
				title += ", standardised"
			}
		}
		titles = append(titles, title)
	}
	return titles
}

// caption gives a view's parameters and two scores, or the input's size.
func caption(v *workspace.View) string {
	if v.ID == workspace.InputID {
		return describe.Shape(v)
	}
	var parts []string
	for _, m := range describe.Leading(v) {
		parts = append(parts, m.Name+" "+m.Text(v))
	}
	if e := v.Result.Embedding; e != nil && describe.Parameters(e.Options) != "" {
		parts = slices.Insert(parts, 0, describe.Parameters(e.Options))
	}
	return strings.Join(parts, "  ·  ")
}
