package ordering

import "context"

// network is a band of vertices between the two sides of a part. By Menger's
// theorem, its least separator is as large as the most disjoint paths across.
//
// Each vertex has an entrance and an exit, and the paths are a matching of
// entrances to the exits that feed them. A vertex on no path feeds itself.
type network struct {
	adjacency
	sources []int32 // These vertices lie next to the left side.
	isSink  []bool  // It marks the vertices next to the right side.
	feeder  []int32
	// depth counts, from 1, the steps in which a further path could reach each exit.
	depth []int32
	queue []int32
}

// outside feeds the first vertex of a path.
const outside = -1

func newNetwork(g adjacency, band, place []int32) *network {
	n, entries := len(band), 0
	for _, v := range band {
		entries += len(g.Neighbors(v)) + 1
	}
	net := &network{isSink: make([]bool, n), feeder: make([]int32, n), depth: make([]int32, n), queue: make([]int32, 0, n)}
	net.start, net.edges = make([]int, n+1), make([]int32, 0, entries)
	for i, v := range band {
		isSource := false
		net.edges = append(net.edges, int32(i))
		for _, u := range g.Neighbors(v) {
			switch at := place[u]; {
			case at >= 0:
				net.edges = append(net.edges, at)
			case at == left:
				isSource = true
			case at == right:
				net.isSink[i] = true
			}
		}
		if isSource {
			net.sources = append(net.sources, int32(i))
		}
		net.start[i+1], net.feeder[i] = len(net.edges), int32(i)
	}
	return net
}

// cut adds paths in phases, as Hopcroft and Karp (1973) do, and returns the place of each vertex.
func (net *network) cut(ctx context.Context) []int32 {
	for net.search() && ctx.Err() == nil {
		for _, v := range net.sources {
			if net.feeder[v] == v && net.depth[v] == 1 && net.extend(v) {
				net.feeder[v] = outside
			}
		}
	}
	// The separator is the vertices whose entrance can be reached, but not their exit.
	place := make([]int32, net.Len())
	for v := range place {
		place[v] = right
	}
	for _, v := range net.sources {
		place[v] = separated
	}
	for _, v := range net.queue {
		for _, u := range net.Neighbors(v) {
			place[u] = separated
		}
	}
	for _, v := range net.queue {
		place[v] = left
	}
	return place
}

// search finds the depth of each exit, and reports whether a sink's has one.
func (net *network) search() (open bool) {
	clear(net.depth)
	queue := net.queue[:0]
	for _, v := range net.sources {
		if net.feeder[v] == v {
			net.depth[v], queue = 1, append(queue, v)
		}
	}
	for head := 0; head < len(queue); head++ {
		v := queue[head]
		if net.isSink[v] {
			open = true
			continue
		}
		for _, u := range net.Neighbors(v) {
			if exit := net.feeder[u]; exit != outside && net.depth[exit] == 0 {
				net.depth[exit], queue = net.depth[v]+1, append(queue, exit)
			}
		}
	}
	net.queue = queue
	return open
}

// extend leads a path from v's exit to a sink if it can, rerouting those in its way.
func (net *network) extend(v int32) bool {
	next := net.depth[v] + 1
	net.depth[v] = 0
	if net.isSink[v] {
		return true
	}
	for _, u := range net.Neighbors(v) {
		if exit := net.feeder[u]; exit != outside && net.depth[exit] == next && net.extend(exit) {
			net.feeder[u] = v
			return true
		}
	}
	return false
}
