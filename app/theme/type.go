package theme

import (
	"strings"

	"gioui.org/font"
	"gioui.org/font/opentype"
	"gioui.org/text"

	"github.com/unroll-app/unroll/assets/fonts"
)

// Font returns the face of strong text or of ordinary text. Gio blends in linear
// light, which thins dark letters on a light ground, so those get more weight.
func (p Palette) Font(strong bool) font.Font {
	switch {
	case strong:
		return face(font.SemiBold)
	case p.Text.G < p.Panel.G:
		return face(font.Medium)
	}
	return face(font.Normal)
}

func face(weight font.Weight) font.Font { return font.Font{Typeface: "Inter", Weight: weight} }

// Type shapes text. The zero value is ready for use by one goroutine.
type Type struct{ bundled, system *text.Shaper }

// Shaper returns a shaper that has the glyphs of s. Indexing the system's fonts
// takes a while, so that waits for a script that the bundled font lacks.
func (t *Type) Shaper(s string) *text.Shaper {
	if strings.ContainsFunc(s, foreign) {
		if t.system == nil {
			t.system = text.NewShaper(collection())
		}
		return t.system
	}
	if t.bundled == nil {
		t.bundled = text.NewShaper(collection(), text.NoSystemFonts())
	}
	return t.bundled
}

func foreign(r rune) bool {
	return r >= 0x180 && r < 0x2b0 || r >= 0x460 && r < 0x1d40 || r >= 0x1d6b && r < 0x2010 || r > 0x2713
}

func collection() text.ShaperOption {
	return text.WithCollection([]font.FontFace{
		{Font: face(font.Normal), Face: parse(fonts.Regular)},
		{Font: face(font.Medium), Face: parse(fonts.Medium)},
		{Font: face(font.SemiBold), Face: parse(fonts.SemiBold)},
	})
}

func parse(file []byte) font.Face {
	parsed, err := opentype.Parse(file)
	if err != nil {
		panic("theme: the bundled font is damaged: " + err.Error())
	}
	return parsed
}
