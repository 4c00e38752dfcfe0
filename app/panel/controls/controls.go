// Package controls is the left-hand panel of the Explore tab, with one file for each section.
package controls

import (
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Panel chooses the data, the methods and their parameters, and the colours.
type Panel struct {
	Hidden bool
	// Expanded is the ID of the view whose parameters all show.
	Expanded string
	// stepsOpen, unless nil, is the user's choice of whether the preparation shows. Otherwise it does if it takes a step.
	stepsOpen *bool

	ui    *widget.UI
	ws    *workspace.Workspace
	files *files.Menu
}

// New returns the panel.
func New(u *widget.UI, ws *workspace.Workspace, menu *files.Menu) *Panel {
	return &Panel{ui: u, ws: ws, files: menu}
}

// Layout returns the panel, or nil while it is hidden.
func (c *Panel) Layout() layout.Widget {
	if c.Hidden {
		return nil
	}
	u := c.ui
	return u.Scroll("controls",
		u.Section("controls/data", "Data", "What is embedded", c.dataSection),
		u.Section("controls/methods", "Methods", "Which methods run, and with what parameters", c.methodsSection),
		u.Section("controls/look", "Colour and axes", "How the points are drawn", c.lookSection),
		c.notesSection(),
	)
}
