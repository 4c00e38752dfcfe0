package inspector

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/theme"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/colormap"
)

const contrastsID = "inspector/contrasts"

// These colour a histogram's bars.
var groupColor, restColor = colormap.RGB(0xe76300), colormap.RGB(0x7d8794)

// featuresPage says what the picture means, in the data's own columns.
func (ins *Panel) featuresPage() []layout.Widget {
	u := ins.ui
	if ins.ws.Sample == nil {
		return nil
	}
	return []layout.Widget{
		u.Section(contrastsID, "What sets rows apart", "The features in which a selection, a class or a piece differs most from the rest", ins.contrastSection),
		u.Section("inspector/trends", "What a coordinate follows", "The features and numeric labels that rise or fall with one coordinate", ins.trendSection),
	}
}

func (ins *Panel) contrastSection() layout.Widget {
	u, ws := ins.ui, ins.ws
	if ws.Sample.Data.Distances {
		return u.Note("A matrix of distances has no features.")
	}
	name := cmp.Or(ins.inspect.GroupName(), "Selection")
	selected := ws.Selection.Len()
	chooser := widget.Button{ID: "inspector/group", Text: name + " (" + widget.Count(selected) + ")", Tip: "Select a class or a piece"}
	if selected == 0 {
		chooser.Text = "Nothing is selected"
	}
	groups := u.Menu(chooser, func() []widget.Item {
		items := []widget.Item{{Text: "Nothing", Checked: selected == 0, Do: func() { ws.Selection.Select(nil) }}}
		for _, g := range ins.inspect.Groups() {
			items = append(items, widget.Item{Text: g.Name, Checked: g.Name == ins.inspect.GroupName(), Do: func() { ins.inspect.SelectGroup(g) }})
		}
		return items
	})
	if selected == 0 {
		return widget.Column(groups, u.Note("Choose a class or a piece, click an entry of a legend, or lasso some rows with Shift+drag."))
	}
	a := ins.inspect.Contrasts()
	series := func(name string, f inspect.Feature) []chart.Series {
		return []chart.Series{
			{Name: "The rest", Color: restColor, Kind: chart.Bars, X: f.X, Y: f.Rest},
			{Name: name, Color: groupColor, Kind: chart.Bars, X: f.X, Y: f.Y},
		}
	}
	list := ins.ranking(a, "No feature differs between these rows and the rest.", func(f inspect.Feature) (chart.Chart, string) {
		return chart.Chart{
			Title: f.Name + " in " + name, X: chart.Axis{Title: f.Name}, Y: chart.Axis{Title: "Share of the rows", Zero: true},
			Note:   "Cohen's d = " + signed(f.Strength) + ". The end bins also hold the outermost 1% of each side.",
			Series: series(name, f),
		}, "Its mean is " + widget.Format(f.Mean) + " here and " + widget.Format(f.RestMean) + " in the rest."
	})
	return widget.Column(
		widget.Spread(groups, ins.exportRanking(a, "Save every feature's effect size as CSV", "-contrasts.csv")),
		widget.Line(theme.Gap, 1, u.SeriesLegend(series("These rows", inspect.Feature{})),
			u.Tip("Cohen's d: the difference of the means, in standard deviations. 0.8 is large", u.Label("Effect size", widget.Small|widget.Muted|widget.End))),
		list)
}

func (ins *Panel) trendSection() layout.Widget {
	u := ins.ui
	v := ins.ws.Grid.Focused()
	r := ins.inspect.Subject()
	if r == nil {
		return u.Note("There is no embedding yet.")
	}
	var titles []string
	for j := range r.Coords.RawMatrix().Cols {
		titles = append(titles, "Coordinate "+strconv.Itoa(j+1))
	}
	_, timed := ins.ws.Pseudotime.Root(v)
	if timed {
		titles = append(titles, "Pseudotime")
	}
	current := min(ins.coordinate, len(titles)-1)
	var a inspect.Answer[*inspect.Ranking]
	if !timed || current < len(titles)-1 {
		a = ins.inspect.Trends(r.Coords, current)
	} else if times, err := ins.ws.Pseudotime.Times(); times != nil {
		a = ins.inspect.Trends(times, 0)
	} else {
		a.Err = err
	}
	list := ins.ranking(a, "No column varies along it.", func(f inspect.Feature) (chart.Chart, string) {
		return chart.Chart{
			Title: f.Name + " along " + strings.ToLower(titles[current]) + " of " + v.Title, X: chart.Axis{Title: titles[current]}, Y: chart.Axis{Title: f.Name},
			Note:   fmt.Sprintf("r = %.3f over all rows, of which %d are drawn.", f.Strength, len(f.X)),
			Series: []chart.Series{{Color: describe.Color(v), Kind: chart.Scatter, X: f.X, Y: f.Y}},
		}, "It is drawn upwards, against the coordinate."
	})
	return widget.Column(
		widget.Spread(u.Select("inspector/coordinate", "Which coordinate is explained", titles, current, func(i int) { ins.coordinate = i }),
			ins.exportRanking(a, "Save every column's correlation as CSV", "-trends.csv")),
		u.Tip("Pearson's r: 1 rises with the coordinate, and −1 falls", u.Label("Correlation", widget.Small|widget.Muted|widget.End)),
		list,
		widget.If(r.Embedding != nil && r.Embedding.Pieces > 1,
			u.Note("The pieces of the graph are set side by side, which sways these numbers. To study one alone, select it and choose Points ▸ Embed.")))
}

func (ins *Panel) exportRanking(a inspect.Answer[*inspect.Ranking], tip, suffix string) layout.Widget {
	return ins.ui.Button(widget.Button{ID: "inspector/export" + suffix, Icon: icons.FileFileDownload, Text: "CSV…", Tip: tip,
		Do: widget.When(a.Ready && len(a.Value.Leading) > 0, func() {
			ins.picker.Save(files.SaveRequest{Title: tip, Suffix: suffix, Prepare: files.Plain(a.Value.WriteCSV)})
		})})
}

// ranking has a line for each leading feature, with the small chart and the tip that plot gives it.
func (ins *Panel) ranking(a inspect.Answer[*inspect.Ranking], ifEmpty string, plot func(inspect.Feature) (chart.Chart, string)) layout.Widget {
	u := ins.ui
	switch {
	case a.Err != nil:
		return u.Failure(a.Err)
	case a.Value == nil:
		return u.Note("Computing…")
	case len(a.Value.Leading) == 0:
		return u.Note(ifEmpty)
	}
	var lines []layout.Widget
	for _, f := range a.Value.Leading {
		c, tip := plot(f)
		c.Subject = describe.DataAtLevel(ins.ws)
		name := u.Label(f.Name)
		if f.IsLabel {
			name = widget.Spread(name, u.Label("label", widget.Small|widget.Muted))
		}
		line := widget.Line(6, 0, name, widget.Sized(64, 20, u.Spark(c, !a.Ready)), widget.Sized(42, 0, u.Label(signed(f.Strength), widget.End)))
		shown := ins.ws.Look.Color == ins.ws.Sample.Palette.Column(f.Name, f.IsLabel)
		lines = append(lines, u.Clickable("inspector/feature", f.Name, "Colour the points by "+f.Name+". "+tip, shown,
			func() { ins.inspect.ColorBy(f) }, widget.Sized(0, theme.Row, widget.Middle(widget.Pad(2, 0, line)))))
	}
	return ins.faded(!a.Ready, widget.Stack(0, -1, lines...))
}

// signed writes an effect size or a correlation in five characters at most.
func signed(v float64) string {
	text := fmt.Sprintf("%+.2f", v)
	switch size := math.Abs(v); {
	case math.IsInf(v, 0):
		text = text[:1] + "∞"
	case size >= 1e4:
		text = fmt.Sprintf("%c1e%.0f", text[0], math.Log10(size))
	case size >= 9.995:
		text = fmt.Sprintf("%+.0f", v)
	}
	return strings.Replace(text, "-", "−", 1)
}
