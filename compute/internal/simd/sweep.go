package simd

// Edge leads to a vertex. Its length is not negative.
type Edge = struct {
	To     int32
	Length float32
}

// EdgeGroup divides the number of edges that Sweep is given for each vertex.
const EdgeGroup = 4

// sweepMargin is the factor by which a path must shrink to count as improved. Along
// a line all paths tie, and chasing their rounding errors would take scores of sweeps.
const sweepMargin = 1 + 0x1p-21

// Sweep shortens paths from Side sources at once; paths holds a row of Side
// lengths for each vertex. It takes the vertices in the given order, and where
// one is stale, tries the way through each of its neighbours. If that helps, the
// neighbours turn stale. Sweep returns how many vertices it improved.
//
// The edges of v are edges[start[v]:start[v+1]]. The caller vouches that every
// vertex exists and has at least one EdgeGroup of edges.
func Sweep(paths []float32, stale []bool, order, start []int32, edges []Edge) int {
	if len(order) == 0 {
		return 0
	}
	return kernels[level].sweep(paths, stale, order, start, edges, sweepMargin)
}

func sweepGo(paths []float32, stale []bool, order, start []int32, edges []Edge, margin float32) (improved int) {
	for _, v := range order {
		if !stale[v] {
			continue
		}
		best := (*[Side]float32)(paths[int(v)*Side:])
		before, shorter := *best, false
		for _, e := range edges[start[v]:start[v+1]] {
			for lane, theirs := range (*[Side]float32)(paths[int(e.To)*Side:]) {
				if through := theirs + e.Length; through < best[lane] {
					best[lane] = through
				}
			}
		}
		for lane, length := range best {
			shorter = shorter || length*margin < before[lane]
		}
		if shorter {
			improved++
			for _, e := range edges[start[v]:start[v+1]] {
				stale[e.To] = true
			}
		}
		stale[v] = false
	}
	return improved
}
