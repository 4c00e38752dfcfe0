package panel

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"gioui.org/layout"
	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/app/workspace"
	"github.com/unroll-app/unroll/compute"
)

// plotsPage charts the focused embedding. A folded section computes nothing.
func (w *Window) plotsPage() []layout.Widget {
	u := w.ui
	return []layout.Widget{
		u.Section("Spectrum", "The eigenvalues behind the coordinates. A gap says how many matter", true, w.spectrumSection),
		u.Section("Dimension", "How many coordinates the data needs", true, w.dimensionSection),
		u.Section("Shepard diagram", "Distances before and after embedding. An isometry lies on a line", true, w.shepardSection),
		u.Section("Neighbourhoods kept", "The R_NX curve of every embedding: 1 is perfect and 0 is chance", true, w.rnxSection),
		w.samplingNote(),
	}
}

func (w *Window) samplingNote() layout.Widget {
	rows, searched := w.inspect.Sampled()
	note := "Distances are among a sample of " + widget.Count(rows) + " rows."
	if searched > 0 && w.ws.Look.Page == inspect.MatricesPage {
		note += " Geodesics step from one to the next, so they are a little too long."
	} else if searched > 0 {
		note += " Geodesics start from " + widget.Count(searched) + " of them."
	}
	return widget.If(rows > 0, widget.Pad(10, 8, w.ui.Note(note)))
}

// plotted shows an answer's plot, which fades while it is out of date, or why there is none.
func plotted[V any](w *Window, a inspect.Answer[V], known bool, plot func() layout.Widget) layout.Widget {
	switch {
	case a.Err != nil:
		return w.failure(a.Err)
	case w.ws.Grid.Focused() == w.ws.Grid.Input || w.ws.Grid.Focused().Err != nil:
		return w.ui.Note("There is no embedding to plot.")
	case !known:
		return widget.Sized(0, 130, widget.Align(layout.Center, w.ui.Note("Computing…")))
	}
	return func(gtx layout.Context) layout.Dimensions {
		dims := plot()(gtx)
		if veil := w.ui.Panel; !a.Ready {
			veil.A = 150
			widget.Fill(gtx, image.Rectangle{Max: dims.Size}, veil)
		}
		return dims
	}
}

// counting returns 1, 2, … n.
func counting(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i + 1)
	}
	return numbers
}

func (w *Window) spectrumSection() layout.Widget {
	u, a, v := w.ui, w.inspect.Spectrum(), w.ws.Grid.Focused()
	if v.Path != "" {
		return u.Note("Another tool's coordinates come with no eigenvalues.")
	}
	spectrum := plotted(w, a, len(a.Value) > 0, func() layout.Widget {
		x, used := counting(len(a.Value)), len(a.Value)
		if a.Ready {
			used = min(used, v.Result.Embedding.Options.Dims)
		}
		y, axis := eigenvalueAxis(a.Value)
		axis.Zero = a.Partial // Else any two values would look like a gap.
		return u.Chart(widget.Chart{
			Tip: "Click an eigenvalue to colour the points by its eigenvector",
			X:   widget.Axis{Ticks: x}, Y: axis,
			Series: []widget.Series{{Color: u.Faint(), X: x, Y: y}, {Color: w.curveColor(v), X: x[:used], Y: y[:used]}},
			Click: func(_, i int) {
				if i < workspace.Eigenvectors {
					w.ws.Look.Color = "eigenvector" + strconv.Itoa(i+1)
				}
			},
		})
	})
	return widget.Column(spectrum, widget.If(a.Partial, u.Note("Computing more eigenvectors…")))
}

// eigenvalueAxis keeps tick labels short, and apart where eigenvalues crowd just below 1.
func eigenvalueAxis(values []float64) ([]float64, widget.Axis) {
	lo, hi, y := slices.Min(values), slices.Max(values), slices.Clone(values)
	axis := widget.Axis{Title: "Eigenvalue", Log: lo > 0 && hi > 1e3*lo}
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

func (w *Window) dimensionSection() layout.Widget {
	u, a := w.ui, w.inspect.ResidualVariance()
	estimate := "…"
	if d := w.inspect.Dimension(); d.Ready && math.IsNaN(d.Value) || d.Err != nil {
		estimate = "unknown"
	} else if d.Ready {
		estimate = strconv.FormatFloat(d.Value, 'f', 1, 64)
	}
	return widget.Column(
		plotted(w, a, a.Value != nil, func() layout.Widget {
			x := counting(len(a.Value))
			chart := widget.Chart{
				Tip: "The share of the variance of the input's distances that the first coordinates leave unexplained. The band marks the elbow",
				X:   widget.Axis{Ticks: x}, Y: widget.Axis{Title: "Residual variance by dimension", Zero: true},
				Series: []widget.Series{{Color: w.curveColor(w.ws.Grid.Focused()), X: x, Y: a.Value}},
			}
			elbow := "none"
			if d := compute.Elbow(a.Value); a.Partial {
				elbow = "…"
			} else if d > 0 {
				chart.Cursor, elbow = []float64{float64(d)}, strconv.Itoa(d)
			}
			return widget.Column(u.Chart(chart), u.Tip("Where this method's residual variance stops falling", u.Pair("Elbow", elbow)))
		}),
		u.Tip("Estimated from the distances between neighbours in the input, whatever the method", u.Pair("Intrinsic dimension", estimate)))
}

func (w *Window) shepardSection() layout.Widget {
	u := w.ui
	direct := widget.State[bool](u, "Shepard", "")
	a := w.inspect.Shepard(*direct)
	return plotted(w, a, a.Value != nil, func() layout.Widget {
		s, input := a.Value, "Direct distance in the input"
		if s.Geodesic {
			input = "Geodesic distance in the input"
		}
		toggle := u.Toggle("Geodesic", "Measure the input's distances through the neighbour graph", s.Geodesic, func(on bool) { *direct = !on })
		return widget.Column(
			widget.Sized(0, 170, u.Chart(widget.Chart{
				Tip: "Each dot is a pair of rows",
				X:   widget.Axis{Title: input, Zero: true}, Y: widget.Axis{Title: "Distance in the embedding", Zero: true},
				Series: []widget.Series{{Color: w.curveColor(w.ws.Grid.Focused()), X: s.Input, Y: s.Embedded, Kind: widget.Scatter}},
			})),
			widget.Line(0, 1, widget.If(s.HasGraph, toggle), widget.Blank, u.Label(fmt.Sprintf("r = %.3f", s.Correlation))))
	})
}

func (w *Window) rnxSection() layout.Widget {
	var series []widget.Series
	for _, v := range w.ws.Grid.Views {
		if a := w.inspect.RNX(v); a.Value != nil && a.Err == nil {
			name := fmt.Sprintf("%s %.2f", shortTitle(v), a.Value.Area)
			series = append(series, widget.Series{Name: name, Color: w.curveColor(v), X: a.Value.K, Y: a.Value.R, Kind: widget.Curve})
		}
	}
	if w.ws.Grid.Focused() == w.ws.Grid.Input {
		return w.ui.Note("There is no embedding to plot.")
	}
	return plotted(w, w.inspect.RNX(w.ws.Grid.Focused()), series != nil, func() layout.Widget {
		return w.ui.Chart(widget.Chart{
			Tip: "How many of each row's K nearest stay so, beyond chance. The legend gives the area under each curve",
			X:   widget.Axis{Title: "Neighbourhood size K", Log: true}, Y: widget.Axis{Title: "R_NX", Ticks: []float64{0, 0.5, 1}},
			Series: series, Legend: true,
		})
	})
}
