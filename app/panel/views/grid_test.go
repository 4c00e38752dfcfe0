package views

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCellsTileTheGrid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(200, 4000).Draw(t, "width"), rapid.IntRange(200, 3000).Draw(t, "height"))
		n := rapid.IntRange(1, 14).Draw(t, "views")
		all, area := cells(size, n, rapid.Bool().Draw(t, "leading")), 0
		for i, cell := range all {
			if area += cell.Dx() * cell.Dy(); cell.Empty() || slices.ContainsFunc(all[:i], cell.Overlaps) {
				t.Fatalf("cell %d of %v is empty or overlaps", i, all)
			}
		}
		if len(all) != n || area != size.X*size.Y {
			t.Fatalf("%v does not fill %v with %d cells", all, size, n)
		}
	})
}
