package inspector

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"gioui.org/layout"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/colormap"
)

// plotsPage charts the focused embedding. A folded section computes nothing.
func (ins *Panel) plotsPage() []layout.Widget {
	u := ins.ui
	return []layout.Widget{
		u.Section("inspector/spectrum", "Spectrum", "The eigenvalues behind the coordinates. A gap says how many matter", ins.spectrumSection),
		u.Section("inspector/dimension", "Dimension", "How many coordinates the data needs", ins.dimensionSection),
		u.Section("inspector/shepard-diagram", "Shepard diagram", "Distances before and after embedding. An isometry lies on a line", ins.shepardSection),
		u.Section("inspector/neighbourhoods-kept", "Neighbourhoods kept", "The R_NX curve of every embedding: 1 is perfect and 0 is chance", ins.rnxSection),
		ins.samplingNote(),
	}
}

func (ins *Panel) samplingNote() layout.Widget {
	rows, searched := ins.inspect.Sampled()
	note := "Distances are among a sample of " + widget.Count(rows) + " rows."
	if searched > 0 && ins.ws.Look.Page == inspect.MatricesPage {
		note += " Geodesics step from one to the next, so they are a little too long."
	} else if searched > 0 {
		note += " Geodesics start from " + widget.Count(searched) + " of them."
	}
	return widget.If(rows > 0, widget.Pad(10, 8, ins.ui.Note(note)))
}

// plotted shows an answer's plot, which fades while it is out of date, or why there is none.
func plotted[V any](ins *Panel, a inspect.Answer[V], known bool, plot func() layout.Widget) layout.Widget {
	switch {
	case a.Err != nil:
		return ins.ui.Failure(a.Err)
	case ins.ws.Grid.Focused() == ins.ws.Grid.Input || ins.ws.Grid.Focused().Err != nil:
		return ins.ui.Note("There is no embedding to plot.")
	case !known:
		return widget.Sized(0, 130, widget.Align(layout.Center, ins.ui.Note("Computing…")))
	}
	return ins.faded(!a.Ready, plot())
}

// faded draws w under a veil if it is out of date.
func (ins *Panel) faded(stale bool, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		dims := w(gtx)
		if veil := ins.ui.Panel; stale {
			veil.A = 150
			widget.Fill(gtx, image.Rectangle{Max: dims.Size}, veil)
		}
		return dims
	}
}

// chart describes a plot of the focused embedding.
func (ins *Panel) chart(title string, x, y chart.Axis, series ...chart.Series) chart.Chart {
	return chart.Chart{Title: title + " of " + ins.ws.Grid.Focused().Title, Subject: describe.DataAtLevel(ins.ws), X: x, Y: y, Series: series}
}

// counting returns 1, 2, … n.
func counting(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i + 1)
	}
	return numbers
}

func (ins *Panel) spectrumSection() layout.Widget {
	u := ins.ui
	a := ins.inspect.Spectrum()
	v := ins.ws.Grid.Focused()
	if v.IsForeign() {
		return u.Note("Another tool's coordinates come with no eigenvalues.")
	}
	if a.Ready && len(a.Value) == 0 {
		return u.Note("This method has no eigenvalues.")
	}
	spectrum := plotted(ins, a, len(a.Value) > 0, func() layout.Widget {
		x := counting(len(a.Value))
		used := len(a.Value)
		if a.Ready {
			used = min(used, v.Result.Embedding.Options.Dims)
		}
		y, axis := eigenvalueAxis(a.Value)
		axis.Zero = a.Partial // Else any two values would look like a gap.
		return u.Chart(widget.Chart{
			ID: "inspector/spectrum/chart", Tip: "Click an eigenvalue to colour the points by its eigenvector", Compact: true, Stale: !a.Ready,
			Chart: ins.chart("Spectrum", chart.Axis{Title: "Eigenvector", Ticks: x}, axis,
				chart.Series{Name: "Computed", Color: colormap.RGB(0x9ca1a9), X: x, Y: y},
				chart.Series{Name: "In use", Color: describe.Color(v), X: x[:used], Y: y[:used]}),
			Click: func(_, i int) {
				if i < workspace.Eigenvectors {
					ins.ws.Look.Color = "eigenvector" + strconv.Itoa(i+1)
				}
			},
		})
	})
	return widget.Column(spectrum, widget.If(a.Partial, u.Note("Computing more eigenvectors…")))
}

// eigenvalueAxis keeps tick labels short, and apart where eigenvalues crowd just below 1.
func eigenvalueAxis(values []float64) ([]float64, chart.Axis) {
	lo := slices.Min(values)
	hi := slices.Max(values)
	y := slices.Clone(values)
	axis := chart.Axis{Title: "Eigenvalue", Log: lo > 0 && hi > 1e3*lo}
	switch {
	case lo > 0.9 && hi <= 1:
		floats.AddConst(-1, y)
		axis.Title += " − 1"
	case hi >= 1e4:
		power := int(math.Log10(hi))
		floats.Scale(math.Pow10(-power), y)
		axis.Title += ", in units of 1e" + strconv.Itoa(power)
	}
	return y, axis
}

func (ins *Panel) dimensionSection() layout.Widget {
	u := ins.ui
	a := ins.inspect.ResidualVariance()
	estimate := "…"
	if d := ins.inspect.Dimension(); d.Ready && math.IsNaN(d.Value) || d.Err != nil {
		estimate = "unknown"
	} else if d.Ready {
		estimate = strconv.FormatFloat(d.Value, 'f', 1, 64)
	}
	return widget.Column(
		plotted(ins, a, a.Value != nil, func() layout.Widget {
			x := counting(len(a.Value))
			plot := widget.Chart{
				ID: "inspector/dimension/chart", Heading: "Residual variance by dimension", Compact: true, Stale: !a.Ready,
				Tip: "The share of the variance of the input's distances that the first coordinates leave unexplained. The band marks the elbow",
				Chart: ins.chart("Residual variance", chart.Axis{Title: "Dimension", Ticks: x}, chart.Axis{Title: "Residual variance", Zero: true},
					chart.Series{Color: describe.Color(ins.ws.Grid.Focused()), X: x, Y: a.Value}),
			}
			if ins.together {
				ins.addAllResiduals(&plot)
			}
			elbow := "none"
			if d := compute.Elbow(a.Value); a.Partial {
				elbow = "…"
			} else if d > 0 {
				plot.Cursor = []float64{float64(d)}
				elbow = strconv.Itoa(d)
			}
			together := u.Toggle("inspector/together", "All methods", "Plot every embedding's residual variance together", ins.together, func(on bool) { ins.together = on })
			return widget.Column(u.Chart(plot), widget.If(len(ins.ws.Grid.Views) > 1, together), u.Tip("Where this method's residual variance stops falling", u.Pair("Elbow", elbow)))
		}),
		u.Tip("Estimated from the distances between neighbours in the input, whatever the method", u.Pair("Intrinsic dimension", estimate)))
}

// addAllResiduals turns the focused embedding's plot into one of all embeddings.
func (ins *Panel) addAllResiduals(plot *widget.Chart) {
	plot.Title = "Residual variance of all methods"
	plot.Note = "A method with a graph is held to its own geodesics, and any other to direct distances."
	plot.Series = nil
	plot.Legend = true
	for i, a := range ins.inspect.ResidualVariances() {
		v := ins.ws.Grid.Views[i]
		if a.Err != nil {
			continue
		}
		plot.Stale = plot.Stale || !a.Ready
		plot.X.Ticks = counting(max(len(a.Value), len(plot.X.Ticks)))
		plot.Series = append(plot.Series, chart.Series{Name: describe.Short(v.Title), Color: describe.Color(v), Marker: i, X: counting(len(a.Value)), Y: a.Value})
	}
}

func (ins *Panel) shepardSection() layout.Widget {
	u := ins.ui
	a := ins.inspect.Shepard(ins.direct)
	return plotted(ins, a, a.Value != nil, func() layout.Widget {
		s := a.Value
		input := "Direct distance in the input"
		if s.Geodesic {
			input = "Geodesic distance in the input"
		}
		toggle := u.Toggle("inspector/geodesic", "Geodesic", "Measure the input's distances through the neighbour graph", s.Geodesic, func(on bool) { ins.direct = !on })
		return widget.Column(
			widget.Sized(0, 170, u.Chart(widget.Chart{
				ID: "inspector/shepard", Tip: "Each dot is a pair of rows", Stale: !a.Ready,
				Chart: ins.chart("Shepard diagram", chart.Axis{Title: input, Zero: true}, chart.Axis{Title: "Distance in the embedding", Zero: true},
					chart.Series{Color: describe.Color(ins.ws.Grid.Focused()), X: s.Input, Y: s.Embedded, Kind: chart.Scatter}),
			})),
			widget.Line(0, 1, widget.If(s.HasGraph, toggle), widget.Blank, u.Label(fmt.Sprintf("r = %.3f", s.Correlation))))
	})
}

func (ins *Panel) rnxSection() layout.Widget {
	var series []chart.Series
	stale := false
	for _, v := range ins.ws.Grid.Views {
		if a := ins.inspect.RNX(v); a.Value != nil && a.Err == nil {
			name := fmt.Sprintf("%s %.2f", describe.Short(v.Title), a.Value.Area)
			series = append(series, chart.Series{Name: name, Color: describe.Color(v), X: a.Value.K, Y: a.Value.R, Kind: chart.Line})
			stale = stale || !a.Ready
		}
	}
	if ins.ws.Grid.Focused() == ins.ws.Grid.Input {
		return ins.ui.Note("There is no embedding to plot.")
	}
	return plotted(ins, ins.inspect.RNX(ins.ws.Grid.Focused()), series != nil, func() layout.Widget {
		return ins.ui.Chart(widget.Chart{
			ID: "inspector/rnx", Legend: true, Stale: stale,
			Tip: "How many of each row's K nearest stay so, beyond chance. The legend gives the area under each curve",
			Chart: chart.Chart{
				Title: "Neighbourhoods kept", Subject: describe.DataAtLevel(ins.ws), Note: "The legend gives the area under each curve.",
				X: chart.Axis{Title: "Neighbourhood size K", Log: true}, Y: chart.Axis{Title: "R_NX", Ticks: []float64{0, 0.5, 1}}, Series: series,
			},
		})
	})
}
