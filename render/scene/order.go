package scene

import (
	"math"
	"slices"

	"github.com/unroll-app/unroll/render/camera"
	"github.com/unroll-app/unroll/render/colormap"
)

// Order lists the rows to draw, from back to front: first those that a selection
// greys out, then the rest. Each list is an even sample of at most limit rows,
// less those that are out of sight or hidden behind another on the same pixel.
// Rows with no value to colour by go behind all that have one. Rows at one depth, as all
// are in a flat view, come in a fixed shuffled order, so that sorted data favours no class.
func (v *View) Order(limit int) (grey, colored []uint32) { return new(Sorter).Order(v, limit) }

// Sorter keeps the memory that ordering needs from one frame to the next.
// Each call overwrites the lists of the last. The zero value is ready for use.
type Sorter struct {
	seen, spare   []visibleRow
	foremost      []int32
	all, selected []uint32
}

// Order is [View.Order].
func (s *Sorter) Order(v *View, limit int) (grey, colored []uint32) {
	s.look(v, v.Cloud.Len(), limit, func(i int) int { return i })
	s.all = s.byHeight(s.all)
	if v.Selection == nil {
		return nil, s.all
	}
	return s.all, s.Selected(v, limit)
}

// Selected is Order for the selected rows alone.
func (s *Sorter) Selected(v *View, limit int) []uint32 {
	rows := v.Selection.Rows()
	s.look(v, len(rows), limit, func(i int) int { return rows[i] })
	s.selected = s.byHeight(s.selected)
	return s.selected
}

// resized returns a slice of length n and undefined contents, in old's memory if that is large enough.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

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

// visibleRow is a row that falls in the view. Where two overlap, the higher one is on top.
type visibleRow struct{ row, height uint32 }

// A height holds a level of depth in its leading bits, and the row's place in the shuffle in the rest.
const (
	depthBits, shuffleBits = 11, 21
	depthLevels            = 1 << depthBits
)

// look lists the visible rows in s.seen.
func (s *Sorter) look(v *View, n, limit int, rowAt func(i int) int) {
	count := min(n, limit)
	projection := v.Projection()
	margin := 2 * largestRadius * v.Dp()
	pixels := v.Size.X * v.Size.Y
	seen := slices.Grow(s.seen[:0], min(count, pixels))
	// foremost holds one more than the place in seen of the row on each pixel.
	// It pays only where many rows share one.
	var foremost []int32
	if count > pixels/4 {
		s.foremost = resized(s.foremost, pixels)
		foremost = s.foremost
		clear(foremost)
	}
	gliding := v.Gliding()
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
		next := visibleRow{uint32(row), v.height(row, &projection.Away, position)}
		if foremost != nil && v.shows(x, y, 0) {
			slot := &foremost[int(y)*v.Size.X+int(x)]
			if *slot != 0 {
				if rival := &seen[*slot-1]; next.height >= rival.height {
					*rival = next
				}
				continue
			}
			*slot = int32(len(seen) + 1)
		}
		seen = append(seen, next)
	}
	s.seen = seen
}

func (v *View) height(row int, away, position *camera.Vec) uint32 {
	level := uint32(min(max(int((1-away.Dot(*position))*(depthLevels/2)), 0), depthLevels-1))
	if v.Colors != nil && v.Colors.HasMissing {
		level /= 2
		if v.Color(row) != colormap.Missing {
			level += depthLevels / 2
		}
	}
	return level<<shuffleBits | shuffle(uint32(row))
}

// shuffle hashes a row, with the finaliser of MurmurHash3.
func shuffle(row uint32) uint32 {
	row = (row ^ row>>16) * 0x85ebca6b
	row = (row ^ row>>13) * 0xc2b2ae35
	return row >> (32 - shuffleBits)
}

// Shuffled lists the rows below n in the order in which a flat view draws them.
func Shuffled(n int) []uint32 {
	all := make([]visibleRow, n)
	for row := range uint32(n) {
		all[row] = visibleRow{row, shuffle(row)}
	}
	return (&Sorter{seen: all}).byHeight(nil)
}

// byHeight is a stable radix sort. It overwrites s.seen, and returns the rows in the memory of old.
func (s *Sorter) byHeight(old []uint32) []uint32 {
	const digitBits, digits = 11, 1 << 11
	s.spare = resized(s.spare, len(s.seen))
	seen, sorted := s.seen, s.spare
	for shift := 0; shift < 32; shift += digitBits {
		var start [digits + 1]int32
		for _, s := range seen {
			start[s.height>>shift%digits+1]++
		}
		for i := range digits {
			start[i+1] += start[i]
		}
		for _, s := range seen {
			next := &start[s.height>>shift%digits]
			sorted[*next] = s
			*next++
		}
		seen, sorted = sorted, seen
	}
	rows := resized(old, len(seen))
	for i, s := range seen {
		rows[i] = s.row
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
