package theme

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"gioui.org/font/opentype"

	"github.com/unroll-app/unroll/assets/fonts"
)

// luminance is as in the Web Content Accessibility Guidelines.
func luminance(c color.NRGBA) float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

func TestTextCanBeRead(t *testing.T) {
	for _, dark := range []bool{false, true} {
		p := Of(dark)
		for _, ink := range []color.NRGBA{p.Text, p.Muted, p.Accent, p.Warning, p.Danger} {
			for _, ground := range []color.NRGBA{p.Canvas, p.Panel, p.Control} {
				a, b := luminance(ink)+0.05, luminance(ground)+0.05
				if contrast := max(a/b, b/a); contrast < 4.5 {
					t.Errorf("%v on %v has a contrast of %.1f, want 4.5", ink, ground, contrast)
				}
			}
		}
	}
}

func TestFontsHaveTheSymbolsAndAlignedNumerals(t *testing.T) {
	for _, file := range [][]byte{fonts.Regular, fonts.Medium, fonts.SemiBold} {
		parsed, err := opentype.Parse(file)
		if err != nil {
			t.Fatal(err)
		}
		face := parsed.Face()
		for _, r := range "σ²θεαλπ←→×−±–…√∞≤≥éЖ" {
			if _, ok := face.NominalGlyph(r); !ok || foreign(r) {
				t.Errorf("%c is missing", r)
			}
		}
		var widths []float32
		for _, r := range "0123456789" {
			glyph, _ := face.NominalGlyph(r)
			widths = append(widths, face.HorizontalAdvance(glyph))
		}
		if slices.Max(widths) > 1.005*slices.Min(widths) {
			t.Errorf("the digits have the widths %v", widths)
		}
	}
}
