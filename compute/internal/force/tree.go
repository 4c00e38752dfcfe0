package force

import (
	"context"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// cell stands for some points. Its radius is the root of their variance about the centre.
type cell struct {
	centre         [3]float32
	mass, variance float32
}

// tree plans t-SNE's repulsion after Barnes and Hut: a packet of points that lie
// together feels the near points one by one, and the far ones by whole cells.
type tree struct {
	// opening is the largest ratio of a cell's radius to its distance at which it counts as one body.
	opening float32
	spots   []spot // They keep the last plan's order, which is nearly the next one's.
	cells   []cell // They go by the number of their body.
	parts   [][4]int32
	lists   [][]int32 // They hold the sources of each chunk of packets.
}

// smooth is added to the square of a cell's distance, since the curve hardly bends over less.
const smooth = 0.3

func newTree(n int, opening float32) *tree {
	t := &tree{opening: opening, spots: make([]spot, n)}
	for i := range t.spots {
		t.spots[i].point = int32(i)
	}
	return t
}

func (t *tree) plan(ctx context.Context, points []simd.Body) (*backend.Plan, error) {
	n := len(points)
	for i := range t.spots {
		t.spots[i].at = [3]float32(points[t.spots[i].point][:3])
	}
	if err := arrange(ctx, t.spots, 4); err != nil {
		return nil, err
	}
	order := make([]int32, n)
	for i := range order {
		order[i] = t.spots[i].point
	}
	plan := &backend.Plan{Packets: packetsOf(order), Tiers: t.grow(points, order)}

	const grain = 16
	plan.Start = make([]int32, len(plan.Packets)+1)
	if t.lists == nil {
		t.lists = make([][]int32, parallel.Chunks(len(plan.Packets), grain))
	}
	err := parallel.For(ctx, len(plan.Packets), grain, func(lo, hi int) {
		list := t.lists[lo/grain][:0]
		var queue []int32
		for i := lo; i < hi; i++ {
			bounds := boxOf(t.spots[i*simd.Packet : min(n, (i+1)*simd.Packet)])
			before := len(list)
			list, queue = t.sources(list, queue, &bounds)
			plan.Start[i+1] = int32(len(list) - before)
		}
		t.lists[lo/grain] = list
	})
	for i := range plan.Packets {
		plan.Start[i+1] += plan.Start[i]
	}
	plan.Sources = slices.Concat(t.lists...)
	return plan, err
}

// grow joins bodies four at a time, tier upon tier, until one cell holds all.
func (t *tree) grow(points []simd.Body, order []int32) (tiers [][][4]int32) {
	padding := int32(len(points))
	t.cells = t.cells[:0]
	for i := range points {
		t.cells = append(t.cells, cell{centre: [3]float32(points[i][:3]), mass: 1})
	}
	t.cells = append(t.cells, cell{})
	t.parts = make([][4]int32, 0, len(points)/3+32)
	for len(order) > 1 {
		first, above := len(t.parts), make([]int32, 0, len(order)/4+1)
		for members := range slices.Chunk(order, 4) {
			parts := [4]int32{padding, padding, padding, padding}
			copy(parts[:], members)
			above = append(above, int32(len(t.cells)))
			t.parts, t.cells = append(t.parts, parts), append(t.cells, t.around(members))
		}
		tiers, order = append(tiers, t.parts[first:]), above
	}
	return tiers
}

// around returns the cell that holds some bodies.
func (t *tree) around(members []int32) (c cell) {
	var x, y, z, spread float32
	for _, member := range members {
		part := &t.cells[member]
		c.mass += part.mass
		x += part.mass * part.centre[0]
		y += part.mass * part.centre[1]
		z += part.mass * part.centre[2]
	}
	c.centre = [3]float32{x / c.mass, y / c.mass, z / c.mass}
	for _, member := range members {
		part := &t.cells[member]
		dx, dy, dz := part.centre[0]-c.centre[0], part.centre[1]-c.centre[1], part.centre[2]-c.centre[2]
		spread += part.mass * (part.variance + dx*dx + dy*dy + dz*dz)
	}
	c.variance = spread / c.mass
	return c
}

// sources appends to list the bodies that together stand for all points, as seen from
// within bounds. It also returns the queue, for use again.
func (t *tree) sources(list, queue []int32, bounds *box) (_, _ []int32) {
	firstCell := int32(len(t.spots) + 1)
	var middle, half [3]float32
	for axis := range 3 {
		middle[axis], half[axis] = (bounds.high[axis]+bounds.low[axis])/2, (bounds.high[axis]-bounds.low[axis])/2
	}
	// outside is twice the distance by which a coordinate lies beyond the bounds.
	outside := func(offset, half float32) float32 {
		beyond := abs(offset) - half
		return beyond + abs(beyond)
	}
	queue = append(queue[:0], int32(len(t.cells)-1))
	for next := 0; next < len(queue); next++ {
		body := queue[next]
		c := &t.cells[body]
		x, y, z := outside(c.centre[0]-middle[0], half[0]), outside(c.centre[1]-middle[1], half[1]), outside(c.centre[2]-middle[2], half[2])
		if c.variance <= t.opening*t.opening*((x*x+y*y+z*z)/4+smooth) {
			list = append(list, body)
		} else if parts := &t.parts[body-firstCell]; parts[0] < firstCell {
			list = append(list, parts[0], parts[1], parts[2], parts[3])
		} else {
			queue = append(queue, parts[0], parts[1], parts[2], parts[3])
		}
	}
	return list, queue
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
