package scene

import (
	"math"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/colormap"
)

// Order lists the rows to draw, from back to front: first those that a selection
// greys out, then the rest. Each list is an even sample of at most limit rows,
// less those that are out of sight or hidden behind another on the same pixel.
// Rows with no value to colour by go behind all that have one.
func (v *View) Order(limit int) (grey, vivid []uint32) {
	all := v.order(v.Cloud.Len(), limit, func(i int) int { return i })
	if v.Selection == nil {
		return nil, all
	}
	rows := v.Selection.rows
	return all, v.order(len(rows), limit, func(i int) int { return rows[i] })
}

// Sample returns the i-th of count indices that are spread evenly over [0, n).
// Each is jittered within its stretch, so that periodic data does not alias.
func Sample(i, count, n int) int {
	if count >= n {
		return i
	}
	lo, hi := i*n/count, (i+1)*n/count
	hash := uint64(uint32(i) * 0x9e3779b9)
	return lo + int(hash*uint64(hi-lo)>>32)
}

// sighting is a visible row and its depth, in levels from the back.
type sighting struct {
	row   uint32
	level uint16
}

const depthLevels = 2048

func (v *View) order(n, limit int, rowAt func(i int) int) []uint32 {
	count := min(n, limit)
	projection := v.Projection()
	margin := 2 * largestRadius * v.Dp()
	pixels := v.Size.X * v.Size.Y
	seen := make([]sighting, 0, min(count, pixels))
	// foremost holds one more than the place in seen of the row on each pixel.
	// It pays only where many rows share one.
	var foremost []int32
	if count > pixels/4 {
		foremost = make([]int32, pixels)
	}
	gliding, gaps := v.Gliding(), v.Colors != nil && v.Colors.HasMissing
	for i := range count {
		row := rowAt(Sample(i, count, n))
		if row >= v.Cloud.Len() {
			break
		}
		position := &v.Cloud.Points[row]
		if gliding {
			position = new(v.Position(row))
		}
		x, y := projection.Pixel(position)
		if !v.shows(x, y, margin) {
			continue
		}
		s := sighting{uint32(row), level(&projection.Away, position)}
		if gaps {
			if s.level /= 2; v.Color(row) != colormap.Missing {
				s.level += depthLevels / 2
			}
		}
		if foremost != nil && v.shows(x, y, 0) {
			slot := &foremost[int(y)*v.Size.X+int(x)]
			if *slot != 0 {
				if rival := &seen[*slot-1]; s.level >= rival.level {
					*rival = s
				}
				continue
			}
			*slot = int32(len(seen) + 1)
		}
		seen = append(seen, s)
	}
	return byLevel(seen)
}

func level(away, position *camera.Vec) uint16 {
	depth := away[0]*position[0] + away[1]*position[1] + away[2]*position[2]
	return uint16(min(max(int((1-depth)*(depthLevels/2)), 0), depthLevels-1))
}

// byLevel is a stable counting sort.
func byLevel(seen []sighting) []uint32 {
	var start [depthLevels + 1]int32
	for _, s := range seen {
		start[s.level+1]++
	}
	for i := range depthLevels {
		start[i+1] += start[i]
	}
	rows := make([]uint32, len(seen))
	for _, s := range seen {
		rows[start[s.level]] = s.row
		start[s.level]++
	}
	return rows
}

// Frame returns the corners of a 3-D view's box, and the edges of its three far
// faces, which lie behind all points. A flat view has no edges.
func (v *View) Frame() (corners [8]camera.Vec, edges [][2]int) {
	box := v.Box()
	if box.Solid == 0 {
		return corners, nil
	}
	away, nearest := v.Projection().Away, 0
	for axis, half := range box.Half {
		for i := range corners {
			corners[i][axis] = half * float32(i>>axis&1*2-1)
		}
		if math.Signbit(float64(away[axis])) {
			nearest |= 1 << axis
		}
	}
	for i := range corners {
		for axis := range 3 {
			if j := i | 1<<axis; j != i && i != nearest && j != nearest {
				edges = append(edges, [2]int{i, j})
			}
		}
	}
	return corners, edges
}
