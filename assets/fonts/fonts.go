// Package fonts holds the window's typeface: a subset of Inter, under the SIL
// Open Font License, whose digits all have one width. scripts/subset_fonts.py makes it.
package fonts

import _ "embed" // For the font files.

// These are OpenType files.
var (
	//go:embed Inter-Regular.otf
	Regular []byte
	//go:embed Inter-Medium.otf
	Medium []byte
	//go:embed Inter-SemiBold.otf
	SemiBold []byte
)
