// Package levels is the bar under the views, which steps through the levels of difficulty.
package levels

import (
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// Bar steps through the levels, and plots the scores against them.
type Bar struct {
	ui *widget.UI
	ws *workspace.Workspace
}

// New returns the bar.
func New(u *widget.UI, ws *workspace.Workspace) *Bar { return &Bar{u, ws} }

// Commands lists the ways to move through the levels.
func (bar *Bar) Commands() []command.Command {
	ws := bar.ws
	stepped := len(ws.Levels.All()) > 0
	step := func(steps int) func() {
		_, ok := ws.Levels.Beside(steps)
		return widget.When(stepped && ok, func() {
			ws.Levels.Play(false)
			ws.Levels.Step(steps)
		})
	}
	playing, _ := ws.Levels.Playing()
	return []command.Command{
		{ID: "previous-level", Title: "Previous level", Tip: "Go to the previous level", Key: key.NameLeftArrow, Do: step(-1)},
		{ID: "next-level", Title: "Next level", Tip: "Go to the next level", Key: key.NameRightArrow, Do: step(1)},
		{ID: "play", Title: "Play through the levels", Tip: "Play through the levels, or pause", Key: key.NameSpace, Checked: playing,
			Do: widget.When(stepped, func() { ws.Levels.Play(!playing) })},
		{ID: "all-levels", Title: "Compute all levels", Tip: "Compute every level in the background, to complete the curves", Key: "A", Checked: ws.Levels.Sweeping(),
			Do: widget.When(stepped && !ws.Scores.Complete(), func() { ws.Levels.Sweep(!ws.Levels.Sweeping()) })},
	}
}

// Layout returns the bar, which shows a table in place of the curves on request or if there are no levels.
func (bar *Bar) Layout(table layout.Widget, tableWidth unit.Dp) layout.Widget {
	const margin, transportWidth, gap unit.Dp = 12, 224, 16
	return func(gtx layout.Context) layout.Dimensions {
		share, scores := unit.Dp(0.19), bar.curves
		if bar.ws.Verdict.ShowsTable() {
			share, scores = 0.22, table
		}
		height := min(max(share*gtx.Metric.PxToDp(bar.ui.Size.Y), 132), 1050*share) - 2*theme.Gap
		content := widget.Line(gap, 1, widget.Sized(transportWidth, height, bar.transport()), widget.Sized(0, height, scores))
		if bar.ws.Verdict.ShowsTable() && gtx.Metric.PxToDp(gtx.Constraints.Max.X) < 2*margin+transportWidth+gap+tableWidth {
			top := widget.Line(gap, -1, widget.Sized(transportWidth, 0, bar.variantMenu()), widget.If(len(bar.ws.Levels.All()) > 0, bar.tableSwitch()))
			content = widget.Column(top, widget.Sized(0, height-theme.Gap, table))
		}
		return widget.Pad(margin, theme.Gap, content)(gtx)
	}
}

// variantMenu names what the levels change, beside the present one.
func (bar *Bar) variantMenu() layout.Widget {
	u, ws := bar.ui, bar.ws
	menu := widget.Button{ID: "levels/variant", Text: "Make it harder", Tip: "Choose what the levels change"}
	if len(ws.Levels.All()) == 0 {
		return u.Menu(menu, bar.variants)
	}
	menu.Text = widget.Sentence(ws.Levels.Name())
	var width unit.Dp // It suits the longest level, so that the menu stays still.
	for _, level := range ws.Levels.All() {
		width = max(width, 9*unit.Dp(len(widget.Format(level))))
	}
	return widget.Spread(u.Menu(menu, bar.variants), widget.Sized(width+theme.Tight, 0, u.Label(widget.Format(ws.Levels.Current()), widget.Strong|widget.Large|widget.End)))
}

func (bar *Bar) tableSwitch() layout.Widget {
	on := bar.ws.Verdict.ShowsTable()
	return bar.ui.Button(widget.Button{ID: "levels/table", Text: "Table", Tip: "Show this level's scores in place of the curves", On: on, Do: func() { bar.ws.Verdict.ShowTable(!on) }})
}

func (bar *Bar) transport() layout.Widget {
	u, ws, levels := bar.ui, bar.ws, bar.ws.Levels.All()
	if len(levels) == 0 {
		return widget.Stack(6, -1, bar.variantMenu(),
			u.Note("Step through fewer rows, noise, a hole, a stretch, extra dimensions, k or the kernel's width, and see which pictures last."))
	}
	commands := bar.Commands()
	button := func(id string, icon widget.Icon, text string) layout.Widget {
		return u.Button(command.Find(commands, id).Raised(icon, text))
	}
	play := icons.AVPlayArrow
	if playing, _ := ws.Levels.Playing(); playing {
		play = icons.AVPause
	}
	return widget.Column(
		bar.variantMenu(),
		u.Slider(widget.Slider{
			ID: "levels/slider", Tip: "The level of difficulty", Value: float64(slices.Index(levels, ws.Levels.Current())), Max: float64(len(levels) - 1), Step: 1,
			Set: func(i float64) { bar.goToLevel(levels[int(i)]) },
		}),
		widget.Line(theme.Tight, 3, button("previous-level", icons.AVSkipPrevious, ""), button("play", play, ""),
			button("next-level", icons.AVSkipNext, ""), widget.Blank, button("all-levels", nil, "All levels")),
		widget.Line(theme.Tight, 1, bar.hold(), widget.Blank, bar.tableSwitch()),
	)
}

// hold is disabled where the level is itself a parameter.
func (bar *Bar) hold() layout.Widget {
	setup, set := bar.ws.History.Setup(), bar.ws.Levels.Hold
	if !bar.variant().ChangesData() {
		set = nil
	}
	return bar.ui.Toggle("levels/hold", "Hold the parameters", "Keep at every level the parameters that were chosen for the untouched data", setup.Holds() && set != nil, set)
}

// variant is zero for the data's own levels.
func (bar *Bar) variant() compute.VariantInfo {
	info, _ := bar.ws.History.Setup().Vary.Variant.Info()
	return info
}

// variants lists what the levels can change: the data set's own difficulty, the data, or a parameter.
func (bar *Bar) variants() []widget.Item {
	ws, setup := bar.ws, bar.ws.History.Setup()
	pinned := -1
	if ws.Selection.Len() == 1 && ws.Loaded() {
		pinned = ws.Selection.Rows()[0]
	}
	item := func(v compute.Variant, text, tip string) widget.Item {
		return widget.Item{Text: text, Tip: tip, Checked: v == setup.Vary.Variant, Do: func() { ws.Levels.Vary(v, pinned) }}
	}
	items := []widget.Item{item("", "The data as it is", "Show no levels"), {}}
	if name, own := setup.Varied("").Levels(); len(own) > 0 {
		items[0] = item("", widget.Sentence(name), "The data set's own difficulty")
	}
	for _, info := range setup.Variants() {
		if info.Variant == compute.VaryK {
			items = append(items, widget.Item{})
		}
		if info.Variant == compute.Hole && pinned >= 0 {
			info.Title += " around row " + strconv.Itoa(ws.Sample.Row(pinned))
		}
		items = append(items, item(info.Variant, info.Title, info.Summary))
	}
	return items
}

func (bar *Bar) goToLevel(level float64) {
	bar.ws.Levels.Play(false)
	bar.ws.Levels.Set(level)
}
