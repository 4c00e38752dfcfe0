package panel

import (
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
)

// remarkTime is how long a message stays that is not an error.
const remarkTime = 5 * time.Second

// notices floats the message and the running jobs at the top, clear of the views' headings.
func (w *Window) notices(gtx layout.Context) {
	u, ws := w.ui, w.ws
	if w.ui.Still {
		return
	}
	var cards []layout.Widget
	card := func(content layout.Widget) { cards = append(cards, u.Floating(widget.Pad(10, 6, content))) }
	if m, until := ws.Notices.Message, ws.Notices.Message.At.Add(remarkTime); m.Err != nil || m.Text != "" && gtx.Now.Before(until) {
		icon := u.Icon(icons.AlertError, u.Danger)
		if m.Err == nil {
			icon = u.Icon(icons.NavigationCheck, u.Accent)
			gtx.Execute(op.InvalidateCmd{At: until})
		}
		text := widget.Column(u.Label(widget.Sentence(m.Text), widget.Wrap), widget.If(len(m.Offers) > 0, describe.Offers(u, m.Offers)))
		card(widget.Line(theme.Gap, 1, icon, text, w.files.OfferPreview(m.Err),
			u.IconButton("window/dismiss-message", icons.NavigationClose, "Dismiss this message", func() { ws.Notices.Message = workspace.Message{} })))
	}
	for _, job := range ws.Scheduler.Jobs {
		_, done := job.Progress()
		card(widget.Column(
			widget.Spread(u.Label(job.Title), u.Button(widget.Button{ID: "window/cancel", Text: "Cancel", Tip: "Stop this work", Flat: true, Do: job.Cancel})),
			u.Progress(done)))
	}
	size := gtx.Constraints.Max
	width := min(gtx.Dp(480), size.X)
	widget.Within(gtx, image.Rect((size.X-width)/2, gtx.Dp(84), (size.X+width)/2, size.Y), widget.Stack(theme.Gap, -1, cards...))
}
