// Package export is the Export menu, with one file for each kind of output.
package export

import (
	"context"
	"image"
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/render/figure"
	"github.com/unroll-app/unroll/render/scene"
)

// Menu saves pictures, tables, figures and charts.
type Menu struct {
	ui      *widget.UI
	ws      *workspace.Workspace
	inspect *inspect.Inspector
	picker  *files.Picker
	painter Painter
	// style is that of the last figure, from which the next one starts.
	style figure.Style
}

// Painter makes pictures of what is on screen. Window and View lay a picture out at once,
// and return the function that finishes it on any goroutine.
type Painter struct {
	Window func(size image.Point) func(context.Context) (*image.RGBA, error)
	View   func(v *workspace.View, size image.Point) func(context.Context) (*image.RGBA, error)
	Scene  func(*image.RGBA, scene.Scene) error
}

// New returns the Export menu.
func New(u *widget.UI, ws *workspace.Workspace, in *inspect.Inspector, picker *files.Picker, painter Painter) *Menu {
	return &Menu{ui: u, ws: ws, inspect: in, picker: picker, painter: painter}
}

// finished lists the views whose results are up to date.
func (x *Menu) finished() []*workspace.View {
	return slices.DeleteFunc(x.ws.Grid.All(), func(v *workspace.View) bool { return v.Stale })
}

// viewChoice returns a control that chooses among views, and the choice: at first, the focused one.
func (x *Menu) viewChoice(views []*workspace.View) (control func() layout.Widget, chosen func() *workspace.View) {
	current := max(0, slices.Index(views, x.ws.Grid.Focused()))
	var titles []string
	for _, v := range views {
		titles = append(titles, v.Title)
	}
	return func() layout.Widget {
		return x.ui.Labelled("View", x.ui.Select("export/view", "Which view is meant", titles, current, func(i int) { current = i }))
	}, func() *workspace.View { return views[current] }
}

// viewsChoice returns a control that chooses all views or one, and the IDs of the choice.
func (x *Menu) viewsChoice() (control func() layout.Widget, chosen func() []string) {
	titles, ids := []string{"All views"}, []string(nil)
	for _, v := range x.ws.Grid.All() {
		titles, ids = append(titles, v.Title), append(ids, v.ID)
	}
	current := 1 + slices.Index(ids, x.ws.Look.Enlarged)
	return func() layout.Widget {
			return x.ui.Labelled("Views", x.ui.Select("export/views", "Which views the figure shows", titles, current, func(i int) { current = i }))
		}, func() []string {
			if current == 0 && x.ws.Look.NoInput && len(ids) > 1 {
				return ids[1:]
			} else if current == 0 {
				return ids
			}
			return ids[current-1 : current]
		}
}
