package cpu

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/progress"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// prober is one core's share of a search by cells. It takes a block of queries at a time.
type prober struct {
	*cellSearch
	workspace
	best                    *shortlists
	rowLimits, columnLimits [side]float32

	// guests lists, for each cell, the slots of the block's queries that reach it.
	guests [][]int32
	// flat holds the block's coordinates row by row, from the slot firstSlot on.
	flat      []float32
	firstSlot int
	// visitors is a panel with no coordinates of its own: its rows start at these places in flat.
	visitors panel
	starts   [side]int
}

// probe compares each query with its own cell, which gives every list a
// fair limit, and then with the other cells within its reach.
func (s *cellSearch) probe(ctx context.Context, k int) (*shortlists, error) {
	best := newShortlists(len(s.asked.rowIn), k)
	newProber := func() *prober { return &prober{cellSearch: s, best: best, columnLimits: noLimits} }
	if err := parallel.ForWith(ctx, len(s.queryPanels), 8, newProber, (*prober).stayHome); err != nil {
		return nil, err
	}
	stage := progress.Start(ctx, searchStage, len(s.queryPanels))
	return best, parallel.ForWith(ctx, len(s.queryPanels), blockPanels, newProber, func(p *prober, lo, hi int) {
		p.load(s.queryPanels[lo:hi])
		for cell, guests := range p.guests {
			for slots := range slices.Chunk(guests, side) {
				if ctx.Err() != nil {
					return
				}
				p.visit(cell, slots)
			}
		}
		stage.Add(hi - lo)
	})
}

// blockPanels is the size of a block of queries. The more go together, the more share each reading of a cell.
const blockPanels = 128

// panelsOf returns the panels that hold the rows of a cell.
func (s *cellSearch) panelsOf(cell int) []panel {
	return s.panels[s.rows.start[cell]:s.rows.start[cell+1]]
}

// stayHome offers some panels of queries the rows of their own cells.
func (p *prober) stayHome(lo, hi int) {
	var slots [side]int32
	for i := lo; i < hi; i++ {
		down := &p.queryPanels[i]
		for r := range slots {
			slots[r] = int32(down.first + r)
		}
		p.best.loadLimits(&p.rowLimits, down)
		panels := p.panelsOf(int(p.homeIn(down.first).cell))
		for j := range panels {
			p.sum(&p.tile, down, &panels[j])
			p.offerTile(slots[:], down, &panels[j])
		}
	}
}

// load makes some panels the block, and lists the guests of each cell.
func (p *prober) load(block []panel) {
	depth := p.depth()
	if p.guests == nil {
		p.guests, p.flat = make([][]int32, p.cells.count()), make([]float32, blockPanels*side*depth)
		p.visitors.used = slices.Clone(block[0].used)
	}
	for cell := range p.guests {
		p.guests[cell] = p.guests[cell][:0]
	}
	p.firstSlot = block[0].first
	for i := range block {
		for r := range block[i].size {
			row, from := p.flat[(i*side+r)*depth:][:depth], block[i].coordinates[r:]
			for j := range row {
				row[j] = from[j*side]
			}
		}
		p.eachReached(&p.workspace, &block[i], func(slot, cell int) { p.guests[cell] = append(p.guests[cell], int32(slot)) })
	}
}

// visit offers the rows of a cell to the queries in some slots. Among own rows, each pair serves both its sides.
func (p *prober) visit(cell int, slots []int32) {
	starts := p.starts[:parallel.Chunks(len(slots), simd.GatheredMultiple)*simd.GatheredMultiple]
	p.visitors.size = len(slots)
	clear(p.visitors.used)
	for r, slot := range slots {
		starts[r] = (int(slot) - p.firstSlot) * p.depth()
		p.rowLimits[r] = p.best.limit(int(slot))
		for word, used := range p.queryPanels[slot/side].used {
			p.visitors.used[word] |= used
		}
	}
	panels := p.panelsOf(cell)
	for j := range panels {
		across := &panels[j]
		for word, used := range p.visitors.used {
			if used |= across.used[word]; used != 0 {
				at := word * depthStep
				p.norm.SumGathered(&p.tile, p.flat[at:], starts, across.coordinates[at*side:], used, word > 0)
			}
		}
		if p.own {
			p.best.loadLimits(&p.columnLimits, across)
		}
		p.offerTile(slots, &p.visitors, across)
	}
}

// offerTile offers each entry of the tile to the list of its row or column, if it is within that one's limit.
func (p *prober) offerTile(slots []int32, down, across *panel) {
	for r, c := range p.marked(simd.AtMost(&p.marks, &p.tile, &p.rowLimits, &p.columnLimits), down, across) {
		slot, other, sum := int(slots[r]), across.first+c, p.tile[r*side+c]
		if sum <= p.rowLimits[r] && (slot != other || !p.own) {
			p.rowLimits[r] = p.best.offer(slot, newCandidate(p.rowIn[other], sum))
		}
		if sum <= p.columnLimits[c] {
			p.columnLimits[c] = p.best.offer(other, newCandidate(p.rowIn[slot], sum))
		}
	}
}
