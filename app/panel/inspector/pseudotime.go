package inspector

import (
	"strconv"

	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/widget"
)

// pseudotimeCommand lets go of the pin, which would grey out most of the colours.
func (ins *Panel) pseudotimeCommand() command.Command {
	row := ins.inspect.Pinned()
	return command.Command{
		ID: "pseudotime", Menu: command.View, Title: "Pseudotime from the pinned row", Key: "R",
		Tip: "Colour all rows by how far a diffusion map's random walks carry from this root",
		Do: widget.When(row >= 0, func() {
			ins.ws.Pseudotime.From(row)
			ins.ws.Selection.Select(nil)
		}),
	}
}

func (ins *Panel) pseudotimeSection() layout.Widget {
	u, ws := ins.ui, ins.ws
	start := u.Button(ins.pseudotimeCommand().Raised(nil, "Start from the pinned row"))
	if ws.Look.Root < 1 || ws.Sample == nil || ws.Look.Root > ws.Sample.Data.Len() {
		return start
	}
	return widget.Column(start,
		widget.Spread(u.Label("The root is row "+strconv.Itoa(ws.Sample.Row(ws.Look.Root-1))),
			u.Button(widget.Button{ID: "inspector/clear-root", Text: "Clear", Tip: "Forget the root", Do: ws.Pseudotime.Clear})),
		u.Note("The diffusion map's CSV now has a pseudotime column."))
}
