// Package theme holds the window's colour, type and spacing tokens.
package theme

import (
	"image/color"

	"gioui.org/unit"

	"github.com/unroll-app/unroll/render/colormap"
)

// Spacing.
const (
	Row    unit.Dp = 24 // A control is this high.
	Gap    unit.Dp = 8
	Tight  unit.Dp = 4
	Corner unit.Dp = 4
	Icon   unit.Dp = 16

	LeftPanel  unit.Dp = 236
	RightPanel unit.Dp = 272
)

// Text sizes.
const (
	Small unit.Sp = 11
	Body  unit.Sp = 12.5
	Large unit.Sp = 14
)

// Palette is neutral but for one accent and the two colours of trouble.
type Palette struct {
	Canvas  color.NRGBA // It lies behind plots.
	Panel   color.NRGBA // It fills bars, side panels and dialogs.
	Control color.NRGBA // It is the face of a button or field.
	Line    color.NRGBA // It divides regions.
	Outline color.NRGBA // It surrounds controls.

	Text, Muted      color.NRGBA
	Accent, OnAccent color.NRGBA
	Warning, Danger  color.NRGBA
}

// Of returns the dark palette or the light one.
func Of(dark bool) Palette {
	rgb := colormap.RGB
	if dark {
		return Palette{
			Canvas: rgb(0x15171b), Panel: rgb(0x1e2126), Control: rgb(0x292d34),
			Line: rgb(0x30343c), Outline: rgb(0x414650),
			Text: rgb(0xe4e6ea), Muted: rgb(0x9aa1ac),
			Accent: rgb(0x6ba5ff), OnAccent: rgb(0x0c1626),
			Warning: rgb(0xf0b44c), Danger: rgb(0xff7b72),
		}
	}
	return Palette{
		Canvas: rgb(0xffffff), Panel: rgb(0xf5f6f8), Control: rgb(0xffffff),
		Line: rgb(0xdfe2e7), Outline: rgb(0xc9ced6),
		Text: rgb(0x14171c), Muted: rgb(0x555d69),
		Accent: rgb(0x1f63d6), OnAccent: rgb(0xffffff),
		Warning: rgb(0x9a5b00), Danger: rgb(0xc42b2b),
	}
}

// Tint returns the panel's colour with a little of c in it.
func (p Palette) Tint(c color.NRGBA) color.NRGBA { return colormap.Mix(p.Panel, c, 0.13) }

// Hover returns a background as it looks under the pointer.
func (p Palette) Hover(c color.NRGBA) color.NRGBA { return colormap.Mix(c, p.Text, 0.08) }

// Shade is a veil that marks part of a plot without hiding it.
func (p Palette) Shade() color.NRGBA {
	shade := p.Accent
	if shade.A = 20; p.Text.G < p.Panel.G {
		shade.A = 56 // In linear light a veil shows less on a light ground.
	}
	return shade
}

// Faint is the colour of what is disabled.
func (p Palette) Faint() color.NRGBA { return colormap.Mix(p.Muted, p.Panel, 0.5) }
