package scene

import (
	"image"
	"math"
)

// pickReach is how far from a point, in device-independent pixels, the pointer still finds it.
const pickReach = 8

// Pick returns the row under pixel (x, y), or −1. That is the picture or the
// point that is drawn on top there, or else the nearest point within reach.
func (s *Scene) Pick(x, y float32) int {
	for _, thumbnail := range s.Thumbnails() {
		if image.Pt(int(x), int(y)).In(thumbnail.Bounds) {
			return thumbnail.Row
		}
	}
	projection, now := s.Projection(), s.Snapshot()
	radius := s.Radius(s.Cloud.Len())
	selectedRadius := s.SelectedRadius(radius)
	reach := max(selectedRadius, pickReach*s.Dp())
	best, bestScore := -1, math.Inf(-1)
	for row := range now.Points {
		position := &now.Points[row]
		px, py := projection.Pixel(position)
		squared := (px-x)*(px-x) + (py-y)*(py-y)
		if !(squared <= reach*reach) {
			continue
		}
		// A point that covers the pixel beats any that is only near, and a selected one any that is greyed out.
		score := -1 - float64(squared)
		if s.Selection.Has(row) && squared <= selectedRadius*selectedRadius {
			score = 1<<32 + float64(s.height(row, &projection.Away, position))
		} else if squared <= radius*radius {
			score = float64(s.height(row, &projection.Away, position))
		}
		if score >= bestScore {
			best, bestScore = row, score
		}
	}
	return best
}

// Locate returns a row's pixel, and whether a mark around it could show. Draw none that cannot:
// in a deep zoom a row lies millions of pixels away, where float32 is too coarse to stroke a curve.
func (v *View) Locate(row int) (x, y float32, visible bool) {
	if !v.Cloud.Has(row) {
		return 0, 0, false
	}
	projection, position := v.Projection(), v.Position(row)
	x, y = projection.Pixel(&position)
	return x, y, v.shows(x, y, thumbnailSide*v.Dp())
}

// Lasso returns the visible rows inside a closed outline of pixels, by the even-odd rule.
func (v *View) Lasso(outline []image.Point) *Selection {
	crossings := scanlines(outline, v.Size.Y)
	projection, now := v.Projection(), v.Snapshot()
	var rows []int
	for row := range now.Points {
		x, y := projection.Pixel(&now.Points[row])
		if !v.shows(x, y, 0) {
			continue
		}
		inside := false
		for _, crossing := range crossings[int(y)] {
			inside = inside != (crossing < x)
		}
		if inside {
			rows = append(rows, row)
		}
	}
	return Select(rows...)
}

// scanlines lists where an outline crosses the middle of each row of pixels.
func scanlines(outline []image.Point, height int) [][]float32 {
	crossings := make([][]float32, height)
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		for y := max(0, min(a.Y, b.Y)); y < min(height, max(a.Y, b.Y)); y++ {
			along := (float32(y-a.Y) + 0.5) / float32(b.Y-a.Y)
			crossings[y] = append(crossings[y], float32(a.X)+along*float32(b.X-a.X))
		}
	}
	return crossings
}

// shows reports whether a pixel lies in the view or within margin of it. NaN does not.
func (v *View) shows(x, y, margin float32) bool {
	return x >= -margin && y >= -margin && x < float32(v.Size.X)+margin && y < float32(v.Size.Y)+margin
}
