package scene

import (
	"image"
	"math"
)

// pickReach is how far from a point, in device-independent pixels, the pointer still finds it.
const pickReach = 8

// Pick returns the row under pixel (x, y), or −1. That is the picture or the
// foremost point drawn there, or else the nearest point within reach.
func (v *View) Pick(x, y float32) int {
	for _, tile := range v.Tiles() {
		if image.Pt(int(x), int(y)).In(tile.Bounds) {
			return tile.Row
		}
	}
	projection, now := v.Projection(), v.Snapshot()
	radius := v.Radius(v.Cloud.Len())
	reach := max(radius, pickReach*v.Dp())
	best, bestScore := -1, float32(math.Inf(1))
	for row := range now.Points {
		px, py := projection.Pixel(&now.Points[row])
		score := (px-x)*(px-x) + (py-y)*(py-y)
		if !(score <= reach*reach) {
			continue
		}
		if score <= radius*radius && now.Box.Solid > 0 {
			score = projection.Away.Dot(now.Points[row]) - 2 // Below any distance.
		}
		if score < bestScore {
			best, bestScore = row, score
		}
	}
	return best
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
