package export

import (
	"strings"

	"gioui.org/io/key"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
)

// CopyCommands lists what goes to the clipboard.
func (x *Menu) CopyCommands() []command.Command {
	return []command.Command{
		{Menu: command.Export},
		{ID: "copy-command", Menu: command.Export, Title: "Copy the command…", Tip: "Show the command line that reproduces a view", Key: "C",
			Modifiers: key.ModShortcut | key.ModShift, Do: widget.When(len(x.finished()) > 0, x.showCommand)},
	}
}

func (x *Menu) showCommand() {
	// The dialog shows only so many bytes, since a selection's rows can run to pages.
	const mostShown = 600
	choice, chosen := x.viewChoice(x.finished())
	x.ui.Dialog = func() widget.Dialog {
		u := x.ui
		line := x.ws.Command(chosen())
		shown := line
		if len(shown) > mostShown {
			shown = strings.ToValidUTF8(shown[:mostShown], "") + "…"
		}
		return widget.Dialog{
			Title: "Copy the command", Width: 620,
			Body: widget.Stack(theme.Gap, -1, choice(), widget.Card(u.Control, u.Outline, widget.Pad(theme.Gap, theme.Gap, u.Label(shown, widget.Wrap)))),
			Buttons: []widget.Button{
				{Text: "Cancel", Tip: "Close without copying", Do: x.ui.CloseDialog},
				{Text: "Copy", Tip: "Put the command on the clipboard", Primary: true, Do: func() {
					x.ui.Dialog = nil
					u.Copied = line
					x.ws.Notices.Say("Copied the command")
				}},
			},
		}
	}
}
