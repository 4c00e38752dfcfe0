package export

import (
	"context"
	"image"
	"image/png"
	"io"

	"gioui.org/io/key"
	"gioui.org/layout"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/panel/views"
	"github.com/unroll-app/unroll/app/widget"
)

// PictureCommands lists the exports in pixels.
func (x *Menu) PictureCommands() []command.Command {
	return []command.Command{
		{ID: "export-window-png", Menu: command.Export, Title: "Window as PNG…", Tip: "Save a picture of the whole window, at any size", Key: "E", Modifiers: key.ModShortcut,
			Do: x.exportWindow},
		{ID: "export-one-view-png", Menu: command.Export, Title: "One view as PNG…", Tip: "Save a picture of one view with its legend, at any size",
			Do: widget.When(len(x.finished()) > 0, x.exportView)},
		{Menu: command.Export},
	}
}

// sizeFields edit the size of a picture.
func (x *Menu) sizeFields(size *image.Point) layout.Widget {
	field := func(id, tip string, side *int) layout.Widget {
		return widget.Sized(90, 0, x.ui.Number(widget.Number{
			ID: id, Tip: tip, Value: float64(*side), Min: 200, Max: views.MaxSide, Integer: true, Step: 100, Set: func(v float64) { *side = int(v) },
		}))
	}
	return x.ui.Labelled("Size", widget.Line(6, -1, field("export/width", "The width in pixels", &size.X), x.ui.Label("×", widget.Muted),
		field("export/height", "The height in pixels", &size.Y), x.ui.Label("pixels", widget.Muted)))
}

func (x *Menu) exportWindow() {
	size := x.ui.Size
	x.picker.Save(files.SaveRequest{
		Title: "Export the window as PNG", Suffix: ".png",
		Options: func() layout.Widget { return x.sizeFields(&size) },
		Prepare: func(string) files.Writer { return writePNG(x.painter.Window(size)) },
	})
}

func (x *Menu) exportView() {
	size := image.Pt(1600, 1200)
	choice, chosen := x.viewChoice(x.finished())
	x.picker.Save(files.SaveRequest{
		Title: "Export one view as PNG", Suffix: "-view.png",
		Options: func() layout.Widget { return widget.Column(choice(), x.sizeFields(&size)) },
		Prepare: func(string) files.Writer { return writePNG(x.painter.View(chosen(), size)) },
	})
}

func writePNG(finish func(context.Context) (*image.RGBA, error)) files.Writer {
	return func(ctx context.Context, out io.Writer) error {
		picture, err := finish(ctx)
		if err != nil {
			return err
		}
		return png.Encode(out, picture)
	}
}
