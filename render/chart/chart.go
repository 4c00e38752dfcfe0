// Package chart describes a chart as plain data. The window (package widget)
// and exported figures (package figure) draw the same description.
package chart

import (
	"image/color"
	"math"

	"github.com/unroll-app/unroll/render/colormap"
)

// Chart plots series, or a heat map, against two axes. What it points to must not change once made.
type Chart struct {
	// Title says what is plotted, Subject on what data, and Note how to read it. An export shows all three.
	Title, Subject, Note string
	X, Y                 Axis
	Series               []Series
	// Cursor lists values of X to mark with an upright band.
	Cursor []float64
	// Heat, if set, takes the place of Series.
	Heat *Heat
}

// Series is a set of points. Those that are not finite leave a gap.
type Series struct {
	Name string
	// Color is left zero for the ink of whatever the chart is drawn on.
	Color  color.NRGBA
	Kind   Kind
	Dashed bool
	X, Y   []float64
	// Error, if set, holds half the length of each point's error bar.
	Error []float64

	// Marker picks the shape of the points in print, where colour may be lost.
	Marker int
	// Hollow, if set, says which of those shapes are left unfilled.
	Hollow []bool
}

// Kind says how a series is drawn.
type Kind int

const (
	Dotted  Kind = iota // The line has a dot on each point.
	Line                // The line has no dots.
	Scatter             // The dots are small, so thousands are fine.
	Bars                // Translucent bars touch, and rise from zero. X must hold two or more evenly spaced values.
)

// BarOpacity lets the bars of one series show through those of the next.
const BarOpacity = 150

// Bar returns the sides of one of a series' Bars.
func (s Series) Bar(i int) (left, right float64) {
	half := (s.X[1] - s.X[0]) / 2
	return s.X[i] - half, s.X[i] + half
}

// Heat is a square matrix. Values and Colors run line after line, from the top left.
type Heat struct {
	*colormap.Coloring
	Side   int
	Values []float64
}

// Scales fits the axes to the series and the cursor.
func (c Chart) Scales() (x, y Scale) {
	xs, ys := [][]float64{c.Cursor}, [][]float64(nil)
	for _, s := range c.Series {
		xs, ys = append(xs, s.X), append(ys, s.Y)
		if s.Kind == Bars && len(s.X) > 0 {
			left, _ := s.Bar(0)
			_, right := s.Bar(len(s.X) - 1)
			xs = append(xs, []float64{left, right})
		}
	}
	return c.X.fit(xs...), c.Y.fit(ys...)
}

// Table lists the chart's numbers, with a row for each point or cell, and the name of each row's series.
// A heat map's columns and lines are counted from 1.
func (c Chart) Table() (header []string, rows [][]float64, series []string) {
	header = []string{c.X.Title, c.Y.Title}
	if h := c.Heat; h != nil {
		for i, v := range h.Values {
			rows = append(rows, []float64{float64(i%h.Side + 1), float64(i/h.Side + 1), v})
		}
		return append(header, h.Title), rows, nil
	}
	for _, s := range c.Series {
		if s.Error != nil {
			header = append(header[:2], "standard error")
		}
	}
	for _, s := range c.Series {
		for i, x := range s.X {
			row := []float64{x, s.Y[i], math.NaN()}
			if s.Error != nil {
				row[2] = s.Error[i]
			}
			rows = append(rows, row[:len(header)])
			series = append(series, s.Name)
		}
	}
	return header, rows, series
}
