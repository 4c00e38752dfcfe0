package figure

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A page has these colours.
var (
	Paper = color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	Ink   = color.NRGBA{R: 0x1d, G: 0x21, B: 0x26, A: 0xff}
	Muted = color.NRGBA{R: 0x62, G: 0x69, B: 0x72, A: 0xff}
	Rule  = color.NRGBA{R: 0xd9, G: 0xdc, B: 0xe0, A: 0xff}
)

// Text returns the style of all lettering: plain sans-serif, in which no character is markup.
func Text(size vg.Length) draw.TextStyle {
	return draw.TextStyle{
		Color:   Ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

// label writes one line from its left end and middle height, cut short to fit a width.
func label(c draw.Canvas, at vg.Point, width, size vg.Length, ink color.Color, text string) {
	if text == "" {
		return
	}
	style := Text(size)
	style.Color = ink
	style.YAlign = draw.YCenter
	c.FillText(style, at, shorten(style, text, width))
}

func shorten(style draw.TextStyle, text string, width vg.Length) string {
	const longest = 300
	runes := []rune(printable(text))
	text = string(runes)
	for n := min(len(runes), longest); n > 0 && style.Width(text) > width; n-- {
		text = string(runes[:n-1]) + "…"
	}
	return text
}

// printable turns into spaces what XML forbids or what would break a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

func fillRectangle(c vg.Canvas, r vg.Rectangle, fill color.Color) {
	c.SetColor(fill)
	c.Fill(r.Path())
}

func circle(centre vg.Point, radius vg.Length) (path vg.Path) {
	path.Move(vg.Point{X: centre.X + radius, Y: centre.Y})
	path.Arc(centre, radius, 0, 2*math.Pi)
	path.Close()
	return path
}
