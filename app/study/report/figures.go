package report

import (
	"context"
	"fmt"
	"math"

	"github.com/unroll-app/unroll/app/study"
	"github.com/unroll-app/unroll/compute"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/colormap"
	"github.com/unroll-app/unroll/render/figure"
	"github.com/unroll-app/unroll/render/scene"
)

// comparison is the figure of one experiment, as in the paper's Figs. 3–7.
func comparison(s *study.Study, e study.Experiment) (charts figure.Charts) {
	for _, m := range s.Measures() {
		charts = append(charts, Chart(s, e, m))
	}
	return charts
}

// Chart plots one measure against an experiment's levels. It has a series for each of
// the study's curves, with a gap at each level that has no trial yet.
func Chart(s *study.Study, e study.Experiment, m study.Measure) chart.Chart {
	summary := fmt.Sprintf("Mean and standard error of %d trials", s.Trials)
	if s.Trials == 1 {
		summary = "One trial"
	}
	better := "lower is better"
	if s.Data != nil {
		better = "higher is better, except for errors"
	}
	units := []string{study.QClas: " (error rate)", study.QReg: " (RMS error)", study.Kept: " (share)", study.Agreement: ""}
	info := s.Info(e)
	c := chart.Chart{
		Title:   m.Task(),
		Subject: info.Title,
		Note:    summary + "; " + better + ". Hollow: some fits failed or were degenerate. Arrow: off the scale.",
		X:       chart.Axis{Title: info.LevelName, Ticks: e.Levels, Log: info.Logarithmic},
		Y:       chart.Axis{Title: m.Title() + units[m], Max: s.Ceiling(e, m)},
	}
	if s.Data != nil {
		c.Subject += " – " + s.Data.Name
	}
	for _, curve := range s.Curves() {
		series := Series(curve)
		series.X = e.Levels
		for _, level := range e.Levels {
			p := s.Point(e.Variant, level, curve, m)
			series.Y = append(series.Y, p.Mean)
			series.Error = append(series.Error, p.StdErr)
			series.Hollow = append(series.Hollow, p.Troubled() > 0)
		}
		c.Series = append(c.Series, series)
	}
	return c
}

// Series returns how a curve looks in every chart, with no points yet. A repaired method is dashed.
func Series(curve string) chart.Series {
	if curve == study.Floor {
		return chart.Series{Name: study.Title(curve), Kind: chart.Line, Dashed: true}
	}
	_, repaired := study.Split(curve)
	index := study.Index(curve)
	return chart.Series{Name: study.Title(curve), Color: colormap.Category(index), Marker: index, Dashed: repaired}
}

// oblique shows both the spiral at the end of a roll and its side.
var oblique = camera.Camera{Angles: camera.Angles{Yaw: -math.Pi / 8, Pitch: math.Pi / 16}}

func byAngle(d *dataset.Dataset) *colormap.Coloring {
	return colormap.Between("θ", d.Target, colormap.Viridis, 1.5*math.Pi, 4.5*math.Pi)
}

// dataSheet shows some of the data sets, as in the paper's Fig. 1.
func dataSheet() (figure.Sheet, error) {
	var sheet figure.Sheet
	for _, panel := range []struct {
		title, caption string
		sample         study.Sample
		columns        []int
	}{
		{"(a) Noise", "Variance 0.5, seen along the roll's axis", study.Sample{Variant: "noise", Level: 0.5}, []int{0, 2}},
		{"(b) Noise", "Variance 1, seen along the roll's axis", study.Sample{Variant: "noise", Level: 1}, []int{0, 2}},
		{"(c) Hole", "h = 0.5", study.Sample{Variant: "hole", Level: 0.5}, []int{0, 1, 2}},
		{"(d) Intrinsic dimension", "d = 1", study.Sample{Variant: "dimension", Level: 1}, []int{0, 1}},
	} {
		d, err := compute.Runner{}.Read(context.Background(), study.Paper().Pipeline(panel.sample))
		if err != nil {
			return sheet, err
		}
		view := scene.View{Cloud: scene.NewCloud(d.X, panel.columns...), Colors: byAngle(d), Camera: oblique}
		sheet.Panels = append(sheet.Panels, figure.Panel{Title: panel.title, Caption: panel.caption, Scene: scene.Scene{View: view}})
	}
	return sheet, nil
}

// targetSheet shows the classes and the regression target, as in the paper's Fig. 2.
func targetSheet() (figure.Sheet, error) {
	var sheet figure.Sheet
	d, err := compute.Runner{}.Read(context.Background(), study.Paper().Pipeline(study.Sample{Variant: "noise"}))
	if err != nil {
		return sheet, err
	}
	colors := []*colormap.Coloring{study.QClas: colormap.Categorical("class", d.Class, d.ClassNames), study.QReg: byAngle(d)}
	for _, m := range study.Paper().Measures() {
		name := []string{study.QClas: "Classification", study.QReg: "Regression"}[m]
		roll := scene.View{Cloud: scene.NewCloud(d.X, 0, 1, 2), Colors: colors[m], Camera: oblique}
		flat := scene.View{Cloud: scene.NewCloud(d.Sheet, 0, 1), Colors: colors[m]}
		sheet.Panels = append(sheet.Panels,
			figure.Panel{Title: name, Caption: "on the roll", Scene: scene.Scene{View: roll}},
			figure.Panel{Title: name, Caption: "on the unrolled sheet", Scene: scene.Scene{View: flat}})
	}
	return sheet, nil
}
