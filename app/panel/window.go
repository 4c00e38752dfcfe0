// Package panel assembles the window from its parts, which are the packages below it.
// It knows nothing of window systems, so tests and screenshots use it as it is.
package panel

import (
	"context"
	"image"
	"path/filepath"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/controls"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/export"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/panel/inspector"
	"github.com/unroll-app/unroll/app/panel/levels"
	"github.com/unroll-app/unroll/app/panel/scores"
	"github.com/unroll-app/unroll/app/panel/studytab"
	"github.com/unroll-app/unroll/app/panel/tour"
	"github.com/unroll-app/unroll/app/panel/views"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Window is all that a window shows. It joins the parts, which own their state
// and do not know the window. It belongs to the workspace's goroutine.
type Window struct {
	Host Host

	ws       *workspace.Workspace
	ui       *widget.UI
	inspect  *inspect.Inspector
	commands command.Table

	picker    *files.Picker
	files     *files.Menu
	export    *export.Menu
	controls  *controls.Panel
	grid      *views.Grid
	levels    *levels.Bar
	scores    *scores.Table
	inspector *inspector.Panel
	study     *studytab.Tab
	tour      *tour.Tour

	zoom   zoom
	tab    int
	device string  // It says where the work runs.
	width  unit.Dp // It is that of the last frame, and 0 before the first.
}

// Graphics is what the window needs of OpenGL.
type Graphics = views.Graphics

// MaxSide is the most pixels on a side of a Still.
const MaxSide = views.MaxSide

// New returns the window of a workspace.
func New(ws *workspace.Workspace, g Graphics) *Window {
	u, in := widget.New(), inspect.New(ws)
	w := &Window{ws: ws, ui: u, inspect: in, picker: files.NewPicker(u, ws), zoom: zoom{ws: ws}}
	explore := func() { w.tab = exploreTab }
	w.commands = w.commandTable
	w.files = files.NewMenu(u, ws, w.picker, explore)
	w.export = export.New(u, ws, in, w.picker, export.Painter{Window: w.Still, View: w.stillOfView, Scene: g.Draw})
	w.controls = controls.New(u, ws, w.files)
	w.inspector = inspector.New(u, ws, in, w.picker)
	w.grid = views.New(u, ws, in, g, w.inspector.Badge)
	w.levels = levels.New(u, ws)
	w.scores = scores.New(u, ws)
	w.study = studytab.New(u, ws, w.picker, explore)
	w.tour = tour.New(u, ws, explore)
	if ws.Study.Dir != "" {
		w.tab = studyTab
	}
	// Asking opens the device, which the first frame must not wait for.
	processor := ws.Processor()
	workspace.Go(ws.Scheduler, "", func(context.Context) (string, error) { return processor.Describe(), nil },
		func(device string) { w.device = device })
	return w
}

// Title names the window.
func (w *Window) Title() string {
	if w.ws.Sample == nil {
		return "Unroll"
	}
	title := describe.Data(w.ws)
	if len(w.ws.Levels.All()) > 0 {
		title += " " + widget.Format(w.ws.Levels.Current())
	}
	if path := w.ws.Document.Path; path != "" {
		title = filepath.Base(path) + " – " + title
	}
	if w.ws.Document.Unsaved() {
		title = "• " + title
	}
	return title + " – Unroll"
}

// Layout takes in finished work and input, and draws one frame.
func (w *Window) Layout(gtx layout.Context) {
	w.ws.Update(gtx.Now)
	w.commands.RunShortcuts(gtx, w.ui)
	w.zoom.apply(&gtx)
	width := gtx.Metric.PxToDp(gtx.Constraints.Max.X)
	w.fitInspector(width)
	w.width = width
	w.grid.BeginFrame()
	w.ui.Frame(gtx, w.root)
	// Gio drops keys that a frame did not ask for, and this one may just have closed a menu.
	if w.commands.RunShortcuts(gtx, w.ui) {
		gtx.Execute(op.InvalidateCmd{})
	}

	if playing, due := w.ws.Levels.Playing(); playing && !due.IsZero() {
		gtx.Execute(op.InvalidateCmd{At: due})
	}
	if !w.ws.Grid.Ready() || len(w.ws.Scheduler.Jobs) > 0 {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(views.ProgressDelay)})
	}
}

// fitInspector shows the inspector if the window opens wide enough for it, or is made so.
func (w *Window) fitInspector(width unit.Dp) {
	roomy := func(width unit.Dp) bool { return width >= 1500 && !w.ws.Look.NoInput }
	if w.width == 0 {
		look := w.ws.State().Look
		w.inspector.Hidden = !roomy(width) && look.Finding == "" && look.Page == ""
	} else if !roomy(w.width) && roomy(width) {
		w.inspector.Hidden = false
	}
}

// Still lays out the window at a size in pixels. The function that it returns
// makes the picture, on any goroutine. Text grows with sizes above 1920 × 1200.
func (w *Window) Still(size image.Point) func(context.Context) (*image.RGBA, error) {
	fit := func(width, height float32) float32 { return min(float32(size.X)/width, float32(size.Y)/height) }
	scale := min(fit(1280, 720), 1)
	if size.X > 1920 && size.Y > 1200 {
		scale = fit(1600, 1000)
	}
	if w.width == 0 {
		w.fitInspector(unit.Dp(float32(size.X) / scale))
	}
	return w.grid.Still(size, scale, w.root)
}

func (w *Window) stillOfView(v *workspace.View, size image.Point) func(context.Context) (*image.RGBA, error) {
	const designSide = 600 // It is in dp.
	scale := max(1, float32(min(size.X, size.Y))/designSide)
	return w.grid.Still(size, scale, func(gtx layout.Context) layout.Dimensions { return w.grid.Alone(v)(gtx) })
}

// tab is one of the window's pages.
type tab struct {
	title, tip string
	page       func() layout.Widget
}

const (
	exploreTab = iota
	studyTab
)

func (w *Window) tabs() []tab {
	return []tab{
		{"Explore", "Compare the methods on one data set", w.explore},
		{"Study", "Find where each method breaks, with trials and error bars", w.study.Layout},
	}
}

func (w *Window) root(gtx layout.Context) layout.Dimensions {
	u := w.ui
	u.Palette = theme.Of(w.ws.Preferences.Dark)
	u.Question = w.files.Question()
	paint.Fill(gtx.Ops, u.Panel)
	w.inspect.Update(gtx.Now)
	dims := widget.Stack(0, 2, w.topBar(), u.Rule, w.tabs()[w.tab].page())(gtx)
	w.inspector.EndFrame()
	w.notices(gtx)
	w.grid.HoverCard(gtx)
	return dims
}

// explore is the main page: the views and the bar under them, between two side panels.
func (w *Window) explore() layout.Widget {
	bottom := widget.Stack(0, -1, w.levels.Layout(w.scores.Layout, w.scores.LeastWidth()), w.scores.Verdict())
	middle := widget.Stack(0, 0, w.grid.Layout(!w.inspector.Hidden), w.grid.Strip(w.export.StripCommand()), w.tour.Layout(), w.ui.Rule, bottom)
	return widget.Flanked(w.ui.Line, w.controls.Layout(), middle, w.inspector.Layout())
}
