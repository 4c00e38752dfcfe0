package panel

import (
	"bytes"
	"image/png"
	"strings"
	"sync"

	"gioui.org/layout"
	"gioui.org/op/paint"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/views"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/assets/icon"
)

var logo = sync.OnceValue(func() paint.ImageOp {
	picture, err := png.Decode(bytes.NewReader(icon.PNG))
	if err != nil {
		panic("panel: the bundled icon is damaged: " + err.Error())
	}
	return paint.NewImageOp(picture)
})

func (w *Window) topBar() layout.Widget {
	u := w.ui
	var tabs []layout.Widget
	for i, t := range w.tabs() {
		tabs = append(tabs, u.Button(widget.Button{ID: "tab", Text: t.title, Tip: t.tip, Flat: true, On: i == w.tab, Do: func() { w.tab = i }}))
	}
	commands := w.commands()
	button := func(id string, icon widget.Icon) layout.Widget {
		b := command.Find(commands, id).Button(icon)
		b.On = b.On && id == views.LassoCommand
		return u.Button(b)
	}
	menu := func(menu command.Menu, title, tip string) layout.Widget {
		return u.Menu(widget.Button{ID: "menu", Text: title, Tip: tip, Flat: true}, func() []widget.Item { return w.commands.Items(menu) })
	}
	const fill = 5
	return widget.Pad(10, 6, widget.Line(2*theme.Gap, fill,
		widget.Line(6, -1, widget.Sized(22, 22, widget.Picture(logo())), u.Label("Unroll", widget.Strong|widget.Large)),
		widget.Row(tabs...),
		widget.Line(0, -1,
			menu(command.File, "File", "Open your own data, or save the work"),
			u.Menu(widget.Button{ID: "window/examples", Text: "Examples", Tip: "Open a ready-made comparison, or a way in which a method fails", Flat: true}, w.examples),
			menu(command.Export, "Export", "Save pictures and tables"),
			menu(command.View, "View", "Arrange the window")),
		widget.Row(button("undo", icons.ContentUndo), button("redo", icons.ContentRedo)),
		widget.Row(button(views.LassoCommand, icons.ContentGesture), button(views.FitCommand, icons.ImageCropFree)),
		widget.Line(theme.Gap, 1, w.tour.Offer(), widget.Align(layout.E, w.deviceLabel())),
		widget.Row(button("controls", icons.ImageTune), button("inspector", icons.ActionInfoOutline),
			button("theme", icons.ActionInvertColors), button("help", icons.ActionHelpOutline)),
	))
}

// deviceLabel names the GPU. The reason for using the CPU instead is left to the tooltip.
func (w *Window) deviceLabel() layout.Widget {
	text := w.device
	if strings.HasPrefix(text, "CPU") {
		text = "CPU"
	}
	return w.ui.Tip("Where distances and kernels are computed. "+w.device, w.ui.Label(text, widget.Muted|widget.Small))
}

func (w *Window) examples() (items []widget.Item) {
	tour := w.tour.Command()
	items = []widget.Item{{Text: tour.Title, Tip: tour.Tip, Do: tour.Do}, {}}
	failures := false
	for _, e := range workspace.Examples() {
		if e.Failure && !failures {
			items, failures = append(items, widget.Item{}), true
		}
		items = append(items, widget.Item{Text: e.Title, Tip: e.Summary, Do: func() {
			w.ws.Restore(e.State)
			w.tab = exploreTab
			w.inspector.Hidden = (w.inspector.Hidden || e.State.Look.NoInput) && !e.Failure
		}})
	}
	return items
}
