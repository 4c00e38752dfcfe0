// Package icon holds the program's icon.
package icon

import _ "embed" // For the picture.

// PNG is the icon at 256 × 256 pixels.
//
//go:embed unroll.png
var PNG []byte
