// Package figure sets scenes and charts on a page, for print and for the web. It needs no OpenGL.
package figure

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of file, by its extension.
type Format string

const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// printDPI is the resolution of a PNG.
const printDPI = 200

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) Format {
	return Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

// Write writes one white page, on which paint has drawn.
func Write(w io.Writer, format Format, width, height vg.Length, paint func(draw.Canvas)) error {
	var canvas vg.CanvasWriterTo
	switch format {
	case SVG:
		canvas = svgCanvas{vgsvg.New(width, height)}
	case PDF:
		canvas = newPDFCanvas(width, height)
	case PNG:
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(printDPI))}
	default:
		return fmt.Errorf("cannot write a figure as %q: end the name in .svg, .pdf or .png", format)
	}
	page := draw.New(canvas)
	fillRectangle(page, page.Rectangle, Paper)
	paint(page)
	_, err := canvas.WriteTo(w)
	return err
}
