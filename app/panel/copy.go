package panel

import (
	"io"
	"strings"

	"gioui.org/io/clipboard"
	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
)

func (w *Window) copyCommands() []command {
	return []command{
		{menu: exportMenu},
		{menu: exportMenu, title: "Copy the command…", tip: "Show the command line that reproduces a view", key: "C",
			modifiers: key.ModShortcut | key.ModShift, do: when(len(w.finished()) > 0, w.showCommand)},
	}
}

func (w *Window) showCommand() {
	const mostShown = 600 // bytes; a selection's rows can run to pages
	choice, chosen := w.viewChoice(w.finished())
	w.dialog = func() widget.Dialog {
		u, line := w.ui, chosen().Command()
		shown := line
		if len(shown) > mostShown {
			shown = strings.ToValidUTF8(shown[:mostShown], "") + "…"
		}
		return widget.Dialog{
			Title: "Copy the command", Width: 620,
			Body: widget.Stack(theme.Gap, -1, choice(), widget.Card(u.Control, u.Outline, widget.Pad(theme.Gap, theme.Gap, u.Label(shown, widget.Wrap)))),
			Buttons: []widget.Button{
				{Text: "Cancel", Tip: "Close without copying", Do: w.closeDialog},
				{Text: "Copy", Tip: "Put the command on the clipboard", Primary: true, Do: func() {
					w.dialog, w.copied = nil, line
					w.ws.Notices.Say("Copied the command")
				}},
			},
		}
	}
}

// handOverCopy puts on the clipboard what a control copied in this frame.
func (w *Window) handOverCopy(gtx layout.Context) {
	if w.copied != "" {
		gtx.Execute(clipboard.WriteCmd{Type: "application/text", Data: io.NopCloser(strings.NewReader(w.copied))})
		w.copied = ""
	}
}
