// Package panel lays out the window's contents, one file for each panel. It
// knows nothing of window systems, so tests and screenshots use it as it is.
package panel

import (
	"context"
	"image"
	"path/filepath"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/scene"
)

// Graphics is what the panels need of OpenGL. Both functions are called off the frame loop.
type Graphics struct {
	// Draw overwrites a picture of a scene's size with the scene.
	Draw func(*image.RGBA, scene.Scene) error
	// Rasterize makes the picture of a frame.
	Rasterize func(*op.Ops, image.Point) (*image.RGBA, error)
}

// Window is all that a window shows. It belongs to the workspace's goroutine.
type Window struct {
	ws       *workspace.Workspace
	ui       *widget.UI
	inspect  *inspect.Inspector
	graphics Graphics

	tab           int
	hideControls  bool
	hideInspector bool
	lasso         bool   // whether a plain drag selects
	expanded      string // the method whose parameters all show
	device        string // where the work runs
	studyView     studyView

	// dialog, if not nil, covers the window. It is called in each frame.
	dialog func() widget.Dialog
	folder string // where the last file was opened or saved
	copied string // waits for the clipboard

	size     image.Point
	deadline time.Time     // after which this frame waits for no picture
	hovered  *gesture      // the one whose pointer is on a row
	linked   *compute.Pair // the cell of a heat map that the pointer is on
	still    *still        // set while laying out for an export
}

const (
	controlsWidth  unit.Dp = 236
	inspectorWidth unit.Dp = 272
	// roomyWidth is the narrowest window that opens with the inspector showing.
	roomyWidth unit.Dp = 1500
)

// New returns the window of a workspace.
func New(ws *workspace.Workspace, g Graphics) *Window {
	w := &Window{ws: ws, ui: widget.New(), inspect: inspect.New(ws), graphics: g}
	if ws.Study.Dir != "" {
		w.tab = studyTab
	}
	// Asking opens the device, which the first frame must not wait for.
	processor := ws.Processor()
	workspace.Go(ws.Scheduler, "", func(context.Context) (string, error) { return processor.Describe(), nil },
		func(device string) { w.device = device })
	return w
}

// SetWheelStep says how far the window system scrolls for one notch of a mouse wheel.
func (w *Window) SetWheelStep(pixels float32) { w.ui.WheelStep = pixels }

// Title names the window.
func (w *Window) Title() string {
	if w.ws.Sample == nil {
		return "Unroll"
	}
	title := w.dataTitle()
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
	w.resize(gtx)
	w.ws.Update(gtx.Now)
	w.shortcuts(gtx)
	w.deadline = time.Now().Add(pictureWait)
	w.ui.Frame(gtx, w.root)
	w.handOverCopy(gtx)
	// Gio drops keys that a frame did not ask for, and this one may just have closed a menu.
	if w.shortcuts(gtx) {
		gtx.Execute(op.InvalidateCmd{})
	}

	if playing, due := w.ws.Levels.Playing(); playing && !due.IsZero() {
		gtx.Execute(op.InvalidateCmd{At: due})
	}
	if !w.ws.Grid.Ready() || len(w.ws.Scheduler.Jobs) > 0 {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(patience)})
	}
}

// resize shows the inspector if the window opens wide enough for it, or is made so.
func (w *Window) resize(gtx layout.Context) {
	roomy := func(size image.Point) bool { return size.X >= gtx.Dp(roomyWidth) && !w.ws.Look.NoInput }
	if w.size == (image.Point{}) {
		look := w.ws.State().Look
		w.hideInspector = !roomy(gtx.Constraints.Max) && look.Finding == "" && look.Page == ""
	} else if w.still == nil && !roomy(w.size) && roomy(gtx.Constraints.Max) {
		w.hideInspector = false
	}
	w.size = gtx.Constraints.Max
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
		{"Study", "Repeat the experiments of Mysling, Hauberg and Pedersen", w.studyPage},
	}
}

func (w *Window) root(gtx layout.Context) layout.Dimensions {
	u := w.ui
	u.Palette = theme.Of(w.ws.Preferences.Dark)
	paint.Fill(gtx.Ops, u.Panel)
	w.hovered = nil
	w.inspect.Update(gtx.Now)
	dims := widget.Stack(0, 2, w.topBar(), u.Rule, w.tabs()[w.tab].page())(gtx)
	w.relink()
	w.notices(gtx)
	w.hoverCard(gtx)
	if w.covered() {
		d := w.topDialog()
		if d.Close == nil {
			d.Close = w.closeDialog
		}
		u.Dialog(d)(gtx)
	}
	return dims
}

func (w *Window) closeDialog() { w.dialog = nil }

// explore is the main page: the views and the level bar, between two side panels.
func (w *Window) explore() layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		u, size := w.ui, gtx.Constraints.Max
		middle, line := image.Rectangle{Max: size}, max(1, gtx.Dp(1))
		if !w.hideControls {
			middle.Min.X = gtx.Dp(controlsWidth) + line
			widget.Within(gtx, image.Rect(0, 0, middle.Min.X-line, size.Y), w.controls())
			widget.Fill(gtx, image.Rect(middle.Min.X-line, 0, middle.Min.X, size.Y), u.Line)
		}
		if !w.hideInspector {
			middle.Max.X -= gtx.Dp(inspectorWidth) + line
			widget.Within(gtx, image.Rect(middle.Max.X+line, 0, size.X, size.Y), w.inspector())
			widget.Fill(gtx, image.Rect(middle.Max.X, 0, middle.Max.X+line, size.Y), u.Line)
		}
		bottom := w.levelBar
		if len(w.ws.Levels.All()) == 0 {
			bottom = w.scoreTable
		}
		widget.Within(gtx, middle, widget.Stack(0, 0, w.grid(w.shownViews()...), u.Rule, bottom))
		return layout.Dimensions{Size: size}
	}
}

// controls is the left-hand panel.
func (w *Window) controls() layout.Widget {
	u := w.ui
	return u.Scroll("controls",
		u.Section("Data", "What is embedded", true, w.dataSection),
		u.Section("Methods", "Which methods run, and with what parameters", true, w.methodsSection),
		u.Section("Colour and axes", "How the points are drawn", true, w.lookSection),
		w.notesSection(),
	)
}

// sentence starts a message or a help text with a capital letter, unless it starts with a name or a symbol.
func sentence(s string) string {
	word, _, _ := strings.Cut(s, " ")
	if len(word) < 2 && word != "a" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || strings.ContainsAny(word, "._/-") {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// when returns do if the condition holds, and otherwise nil, which disables a control.
func when(condition bool, do func()) func() {
	if !condition {
		return nil
	}
	return do
}
