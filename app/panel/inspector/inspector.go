// Package inspector is the right-hand panel of the Explore tab, with one file for each page.
package inspector

import (
	"slices"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Panel describes the focused view.
type Panel struct {
	Hidden bool

	ui      *widget.UI
	ws      *workspace.Workspace
	inspect *inspect.Inspector
	picker  *files.Picker

	// direct makes the Shepard diagram use direct distances even if there are geodesics.
	direct bool
	// together plots the residual variance of all methods.
	together bool
	// coordinate is the one whose trends are listed, counted from 0.
	coordinate int
	matrices   matrices
}

// New returns the panel, which shows what an inspector works out.
func New(u *widget.UI, ws *workspace.Workspace, in *inspect.Inspector, picker *files.Picker) *Panel {
	return &Panel{ui: u, ws: ws, inspect: in, picker: picker}
}

// Layout returns the panel, or nil while it is hidden.
func (ins *Panel) Layout() layout.Widget {
	if ins.Hidden {
		return nil
	}
	u := ins.ui
	ws := ins.ws
	v := ins.ws.Grid.Focused()
	var titles []string
	for _, v := range ws.Grid.Views {
		titles = append(titles, v.Title)
	}
	chooser := u.Select("inspector/view", "The embedding that this panel describes. A click on a view chooses it too", titles, slices.Index(ws.Grid.Views, v),
		func(i int) { ins.inspect.Focus(ws.Grid.Views[i]) })
	return widget.Stack(0, 2, widget.Pad(10, 6, widget.Spread(chooser)), u.Rule, ins.pages())
}

// pages puts the inspector's pages under a row of tabs.
func (ins *Panel) pages() layout.Widget {
	type page struct {
		id, title, tip string
		sections       func() []layout.Widget
	}
	pages := []page{
		{"", "Summary", "Findings and scores", ins.summaryPage},
		{inspect.PointsPage, "Points", "Rows, their neighbours, and overlays", ins.pointsPage},
		{inspect.FeaturesPage, "Features", "What the picture means, in the data's own columns", ins.featuresPage},
		{inspect.PlotsPage, "Plots", "The spectrum, the dimension, and how well distances are kept", ins.plotsPage},
		{inspect.MatricesPage, "Matrices", "Heat maps of the distances, the geodesics and the kernel", ins.matricesPage},
	}
	u := ins.ui
	look := &ins.ws.Look
	current := pages[max(0, slices.IndexFunc(pages, func(p page) bool { return p.id == look.Page }))]
	var tabs []layout.Widget
	for _, p := range pages {
		ink := u.Text
		if p.id == current.id {
			ink = u.Accent
		}
		title := widget.Sized(0, theme.Row, widget.Pad(theme.Tight, 0, u.Colored(p.title, ink, widget.Small)))
		tabs = append(tabs, u.Clickable("inspector/page/"+p.id, p.title, p.tip, p.id == current.id, func() { look.Page = p.id }, title))
	}
	return widget.Stack(0, 2, widget.Pad(4, 4, widget.Line(0, -1, tabs...)), u.Rule, u.Scroll("inspector "+current.id, current.sections()...))
}
