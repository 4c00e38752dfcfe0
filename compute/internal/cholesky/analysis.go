// Package cholesky factors a sparse positive definite matrix as L·Lᵀ, on all
// cores and with the same bytes on any number of them. An Analysis fixes the
// pattern of L and so its cost, a Factor holds its values, and solves with them.
package cholesky

import (
	"context"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/ordering"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// maxWidth is the most columns in a panel. Wider supernodes are split.
const maxWidth = 128

// Analysis is the pattern of a factor.
type Analysis struct {
	// Entries is the number of values in the factor, and Flops the arithmetic that makes them.
	Entries int
	Flops   float64

	graph *ordering.Graph
	// column is the factor's column for each vertex, and vertex is its inverse.
	column, vertex []int32
	panels         []panel
	panelOf        []int32 // It gives each column's panel.
}

// panel is a dense block of consecutive columns of the factor.
type panel struct {
	// rows ascend, and begin with the panel's own columns.
	rows   []int32
	width  int
	offset int   // Its values start here, and are stored column by column.
	head   int32 // It is the first panel of its supernode.
}

func (p *panel) flops() float64 {
	middle := float64(len(p.rows)) - float64(p.width-1)/2
	return float64(p.width) * middle * middle
}

// Analyze orders the matrix whose graph is g, and finds the pattern of its factor.
func Analyze(ctx context.Context, g *ordering.Graph) (*Analysis, error) {
	groups, err := g.Groups(ctx)
	if err != nil {
		return nil, err
	}
	nodes, err := eliminate(ctx, g, groups)
	if err != nil {
		return nil, err
	}
	amalgamate(nodes)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	order, firstColumn := postorder(nodes, groups)

	n := g.Len()
	a := &Analysis{graph: g, column: make([]int32, n), vertex: make([]int32, n), panelOf: make([]int32, n)}
	for s, group := range groups {
		for i, v := range group {
			column := firstColumn[s] + int32(i)
			a.column[v], a.vertex[column] = column, v
		}
	}
	patterns := make([][]int32, len(order))
	err = parallel.For(ctx, len(order), 512, func(lo, hi int) {
		total := 0
		for _, s := range order[lo:hi] {
			total += nodes[s].width + len(nodes[s].below)
		}
		rows := make([]int32, 0, total)
		for i, s := range order[lo:hi] {
			end := firstColumn[s] + int32(len(groups[s]))
			for column := end - int32(nodes[s].width); column < end; column++ {
				rows = append(rows, column)
			}
			for _, v := range nodes[s].below {
				rows = append(rows, a.column[v])
			}
			slices.Sort(rows[nodes[s].width:])
			patterns[lo+i], rows = rows, rows[len(rows):]
		}
	})
	if err != nil {
		return nil, err
	}
	a.panels = make([]panel, 0, len(order)+n/maxWidth)
	return a, parallel.InOrder(ctx, len(order), 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			a.addPanels(patterns[i], nodes[order[i]].width)
		}
	})
}

// addPanels stores a supernode as panels of at most maxWidth columns.
func (a *Analysis) addPanels(rows []int32, width int) {
	head := int32(len(a.panels))
	for done := 0; done < width; done += maxWidth {
		p := panel{rows: rows[done:], width: min(maxWidth, width-done), offset: a.Entries, head: head}
		for _, column := range p.rows[:p.width] {
			a.panelOf[column] = int32(len(a.panels))
		}
		a.panels = append(a.panels, p)
		a.Entries += p.width * len(p.rows)
		a.Flops += p.flops()
	}
}

// parent is the panel above p in the elimination tree, or none. All children of a
// split supernode hang from its first panel, so that each subtree is one run of panels.
func (a *Analysis) parent(p *panel) int32 {
	if len(p.rows) == p.width {
		return none
	}
	above := a.panelOf[p.rows[p.width]]
	if head := a.panels[above].head; head != p.head {
		return head
	}
	return above
}
