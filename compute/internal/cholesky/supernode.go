package cholesky

import (
	"context"

	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/ordering"
)

const none = -1

// supernode is a set of columns of the factor that share one pattern.
type supernode struct {
	// below lists, in no order, the later vertices in that pattern.
	below []int32
	// width counts the columns, and zeros the entries that are stored only to share the pattern.
	width, zeros int
	// The elimination tree. A supernode that is merged lends its columns to its parent.
	parent, child, sibling int32
	merged                 bool
}

// eliminate finds the pattern of each group: its own neighbours, and what is
// left of its children's patterns. Its parent is the first group in there.
func eliminate(ctx context.Context, g *ordering.Graph, groups [][]int32) ([]supernode, error) {
	nodes := make([]supernode, len(groups))
	// state holds a vertex's group, and the last group that listed it or will never need to.
	state := make([]struct{ group, seen int32 }, g.Len())
	for s, group := range groups {
		nodes[s] = supernode{width: len(group), parent: none, child: none, sibling: none}
		for _, v := range group {
			state[v].group, state[v].seen = int32(s), none
		}
	}
	var arena []int32
	for s := range int32(len(groups)) {
		if s%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if len(arena) <= g.Len() {
			arena = huge.Make[int32](4 * g.Len())
		}
		count := 0
		add := func(vertices []int32) {
			for _, v := range vertices {
				arena[count] = v
				count += int(uint32(state[v].seen-s) >> 31)
				state[v].seen = max(state[v].seen, s)
			}
		}
		for _, v := range groups[s] {
			state[v].seen = int32(len(groups))
		}
		for _, v := range groups[s] {
			add(g.Neighbors(v))
		}
		node := &nodes[s]
		for c := node.child; c != none; c = nodes[c].sibling {
			add(nodes[c].below)
		}
		node.below, arena = arena[:count], arena[count:]
		if count > 0 {
			node.parent = int32(len(groups))
			for _, v := range node.below {
				node.parent = min(node.parent, state[v].group)
			}
			node.sibling, nodes[node.parent].child = nodes[node.parent].child, s
		}
	}
	return nodes, nil
}

// amalgamate merges children into their parents where that stores few zeros,
// since wide panels are what the dense kernels are fast on.
func amalgamate(nodes []supernode) {
	for s := range nodes {
		parent := &nodes[s]
		for c := parent.child; c != none; c = nodes[c].sibling {
			child := &nodes[c]
			width := parent.width + child.width
			added := child.width * (parent.width + len(parent.below) - len(child.below))
			zeros := parent.zeros + child.zeros + added
			// Apart, the child's whole update would be scattered entry by entry.
			saved := len(child.below) * len(child.below) / 2
			if added*zeroCost <= saved && zeros*4 <= width*(width/2+len(parent.below)) {
				child.merged, parent.width, parent.zeros = true, width, zeros
			}
		}
	}
}

// zeroCost is the cost of a stored zero, over all the solves, in scattered entries.
const zeroCost = 20

// postorder returns the unmerged supernodes with every subtree in one run that
// ends in its root, and the first column of each group in that order.
func postorder(nodes []supernode, groups [][]int32) (order, firstColumn []int32) {
	// Count each subtree, then deal out the runs from the roots down.
	type extent struct{ nodes, columns int32 }
	size := make([]extent, len(nodes)+1)
	owner := make([]int32, len(nodes)) // It gives the unmerged supernode that holds a group.
	above := func(s int) int32 {
		if nodes[s].parent == none {
			return int32(len(nodes))
		}
		return owner[nodes[s].parent]
	}
	for s := len(nodes) - 1; s >= 0; s-- {
		owner[s] = int32(s)
		if nodes[s].merged {
			owner[s] = above(s)
		}
	}
	for s, node := range nodes {
		if !node.merged {
			size[s].nodes++
			size[s].columns += int32(node.width)
			size[above(s)].nodes += size[s].nodes
			size[above(s)].columns += size[s].columns
		}
	}
	order, firstColumn = make([]int32, size[len(nodes)].nodes), make([]int32, len(nodes))
	free := size // From here on, it marks the end of the space left for a supernode's children.
	ownEnd := make([]int32, len(nodes))
	for s := len(nodes) - 1; s >= 0; s-- {
		if !nodes[s].merged {
			space := &free[above(s)]
			end := *space
			space.nodes, space.columns = end.nodes-size[s].nodes, end.columns-size[s].columns
			order[end.nodes-1], ownEnd[s] = int32(s), end.columns
			free[s] = extent{end.nodes - 1, end.columns - int32(nodes[s].width)}
		}
		ownEnd[owner[s]] -= int32(len(groups[s]))
		firstColumn[s] = ownEnd[owner[s]]
	}
	return order, firstColumn
}
