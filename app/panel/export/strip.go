package export

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/unroll-app/unroll/app/inspect"
	"github.com/unroll-app/unroll/app/panel/command"
	"github.com/unroll-app/unroll/app/panel/describe"
	"github.com/unroll-app/unroll/app/panel/files"
	"github.com/unroll-app/unroll/app/widget"
	"github.com/unroll-app/unroll/render/figure"
)

// StripCommand saves the pictures along the shortest path that is on show.
func (x *Menu) StripCommand() command.Command {
	path := x.inspect.PathOfImages()
	return command.Command{
		ID: "export-path", Menu: command.Export, Title: "Pictures along the path…", Tip: "Save every image on the shortest path as one strip, in SVG, PDF or PNG",
		Do: widget.When(path != nil, func() { x.exportStrip(path) }),
	}
}

func (x *Menu) exportStrip(path *inspect.Drawing) {
	s := path.Sample
	rows := path.Rows
	title := fmt.Sprintf("%s: the shortest path from row %d to row %d", describe.DataAtLevel(x.ws), s.Row(rows[0]), s.Row(rows[len(rows)-1]))
	x.picker.Save(files.SaveRequest{
		Title: "Export the pictures along the path", Suffix: "-path.png", Extensions: []string{".png", ".svg", ".pdf"},
		Prepare: func(name string) files.Writer {
			return func(_ context.Context, out io.Writer) error {
				strip := figure.Strip{Title: title}
				for _, row := range rows {
					strip.Pictures = append(strip.Pictures, s.Images.At(row))
					strip.Captions = append(strip.Captions, strconv.Itoa(s.Row(row)))
				}
				return strip.Write(out, figure.FormatOf(name))
			}
		},
	})
}
