package simd

// Edge leads to a vertex. Its length is not negative.
type Edge = struct {
	To     int32
	Length float32
}

// EdgeGroup divides the number of edges that Sweep is given for each vertex.
const EdgeGroup = 4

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
	return kernels[level].sweep(paths, stale, order, start, edges)
}

func sweepGo(paths []float32, stale []bool, order, start []int32, edges []Edge) (improved int) {
	for _, v := range order {
		if !stale[v] {
			continue
		}
		best, shorter := (*[Side]float32)(paths[int(v)*Side:]), false
		for _, e := range edges[start[v]:start[v+1]] {
			for lane, theirs := range (*[Side]float32)(paths[int(e.To)*Side:]) {
				if through := theirs + e.Length; through < best[lane] {
					best[lane], shorter = through, true
				}
			}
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
