// Package tour walks a newcomer through the paper's five difficulties, on the live views.
package tour

import (
	"fmt"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// Tour is an offer in the top bar, and then a strip under the views.
type Tour struct {
	ui      *widget.UI
	ws      *workspace.Workspace
	explore func()

	step int
	// resume brings back what was open before the tour. It is nil unless the tour is on.
	resume func()
}

// New returns a tour that has not begun. It calls explore to bring the views into sight.
func New(u *widget.UI, ws *workspace.Workspace, explore func()) *Tour {
	return &Tour{ui: u, ws: ws, explore: explore}
}

// Command starts the tour.
func (t *Tour) Command() command.Command {
	return command.Command{ID: "tour", Title: "Take the tour", Tip: "See in six steps what makes unrolling hard", Do: func() { t.show(0) }}
}

// Offer invites those who have neither taken nor declined the tour, unless they came with their own work. It may be nil.
func (t *Tour) Offer() layout.Widget {
	u, ws := t.ui, t.ws
	if u.Still || ws.Preferences.KnowsTour || ws.Sample == nil || ws.Sample.Source.Path != "" || ws.Document.Path != "" {
		return nil
	}
	start := t.Command().Raised(nil, t.Command().Title)
	start.Primary = true
	return widget.Row(u.Button(start), u.IconButton("tour/decline", icons.NavigationClose, "No tour. It stays in the Examples menu", ws.Preferences.DismissTour))
}

// leave runs an action that replaces the work, once the user has decided about any unsaved changes.
func (t *Tour) leave(action func(project string)) {
	t.ws.Document.Confirm(func() {
		project := t.ws.Document.Path
		t.ws.Document.Discard()
		action(project)
	})
}

func (t *Tour) show(step int) {
	ws := t.ws
	t.leave(func(project string) {
		if before := ws.State(); t.resume == nil && project == "" {
			t.resume = func() { ws.Restore(before) }
		} else if t.resume == nil {
			t.resume = func() { ws.OpenPath(project) }
		}
		t.step = step
		ws.Preferences.DismissTour()
		ws.Levels.Play(false)
		ws.Restore(steps[step].state())
		t.explore()
	})
}

func (t *Tour) end() {
	resume := t.resume
	t.leave(func(string) {
		t.resume = nil
		resume()
	})
}

// Layout is the strip with the present step, or nil. Opening other data ends the tour.
func (t *Tour) Layout() layout.Widget {
	u, s := t.ui, steps[t.step]
	if t.resume != nil && t.ws.History.Setup().Source.Spec.Name != s.dataset {
		t.resume = nil
	}
	if t.resume == nil || u.Still {
		return nil
	}
	const endTip = "End the tour, and go back to what was open"
	next := widget.Button{ID: "tour/next", Text: "Next", Tip: "Go to the next step", Primary: true, Do: func() { t.show(t.step + 1) }}
	if t.step == len(steps)-1 {
		next.Text, next.Tip, next.Do = "Finish", endTip, t.end
	}
	heading := widget.Line(theme.Gap, 1,
		u.Label(s.title, widget.Strong|widget.Large),
		u.Label(fmt.Sprintf("%d of %d", t.step+1, len(steps)), widget.Muted),
		u.Button(widget.Button{ID: "tour/back", Text: "Back", Tip: "Go to the step before", Do: widget.When(t.step > 0, func() { t.show(t.step - 1) })}),
		widget.Sized(64, 0, u.Button(next)),
		u.IconButton("tour/end", icons.NavigationClose, endTip, t.end))
	// The text has room for two lines at least, so that the views and the buttons stay put from step to step.
	text := func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = min(gtx.Sp(2.7*theme.Body), gtx.Constraints.Max.Y)
		return u.Label(s.text, widget.Wrap)(gtx)
	}
	return widget.Pad(theme.Gap, theme.Tight, widget.Card(u.Tint(u.Accent), u.Line, widget.Pad(10, 6, widget.Stack(2, -1, heading, text))))
}
