package export

import (
	"context"
	"errors"
	"io"
	"slices"

	"gioui.org/layout"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/compute/dataset"
	"github.com/unroll-app/unroll/render/chart"
	"github.com/unroll-app/unroll/render/figure"
)

// exportChart offers every chart that is on show, whichever panel drew it.
func (x *Menu) exportChart() {
	u := x.ui
	charts := slices.Clone(x.ui.Charts)
	current := 0
	var titles []string
	for _, c := range charts {
		titles = append(titles, c.Title)
	}
	x.picker.Save(files.SaveRequest{
		Title: "Export a chart", Suffix: "-chart.svg", Extensions: []string{".svg", ".pdf", ".png", ".csv"},
		Options: func() layout.Widget {
			return u.Labelled("Chart", u.Select("export/chart", "Which chart is saved", titles, current, func(i int) { current = i }))
		},
		Prepare: func(path string) files.Writer {
			c := charts[current]
			format := figure.FormatOf(path)
			return func(_ context.Context, out io.Writer) error {
				if format == "csv" {
					return writeCSV(out, c)
				}
				return figure.Charts{c}.Write(out, format)
			}
		},
	})
}

// writeCSV writes a chart's numbers as any other table is written, so that names stay text.
func writeCSV(out io.Writer, c chart.Chart) error {
	header, rows, series := c.Table()
	if len(rows) == 0 {
		return errors.New("the chart has no points yet")
	}
	table := dataset.Dataset{Features: header, X: mat.NewDense(len(rows), len(header), slices.Concat(rows...))}
	if len(c.Series) > 1 || len(series) > 0 && series[0] != "" {
		table.Labels = []dataset.Column{{Name: "series", Text: series}}
	}
	return table.WriteCSV(out)
}
