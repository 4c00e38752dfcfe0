package figure

import (
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgCanvas mends what vgsvg writes for other machines to read.
type svgCanvas struct{ *vgsvg.Canvas }

// FillString leaves out characters that would make the file invalid. vgsvg escapes the rest.
func (c svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.Canvas.FillString(face, at, printable(text))
}

// WriteTo names fonts of the same metrics for machines that lack ours, and calls
// embedded PNG images by their right type. No label can match: its quotes are escaped.
func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var page strings.Builder
	if _, err := c.Canvas.WriteTo(&page); err != nil {
		return 0, err
	}
	n, err := strings.NewReplacer(
		`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`"data:image/jpg;`, `"data:image/png;`,
	).WriteString(w, page.String())
	return int64(n), err
}
