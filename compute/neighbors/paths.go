package neighbors

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/parallel"
)

type visit struct {
	row      int
	distance float64
}
type frontier []visit

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(v any)        { *f = append(*f, v.(visit)) }
func (f *frontier) Pop() any          { v := (*f)[len(*f)-1]; *f = (*f)[:len(*f)-1]; return v }

func dijkstra(g *sparse.CSR, from int) (distance []float64, before []int) {
	raw := g.RawMatrix()
	distance, before = slices.Repeat([]float64{math.Inf(1)}, raw.I), make([]int, raw.I)
	distance[from] = 0
	for f := (&frontier{{from, 0}}); f.Len() > 0; {
		v := heap.Pop(f).(visit)
		if v.distance > distance[v.row] {
			continue
		}
		for e := raw.Indptr[v.row]; e < raw.Indptr[v.row+1]; e++ {
			if j, d := raw.Ind[e], v.distance+raw.Data[e]; d < distance[j] {
				distance[j], before[j] = d, v.row
				heap.Push(f, visit{j, d})
			}
		}
	}
	return distance, before
}

// Path returns a shortest path with both its ends, or nil and +Inf if there is none.
func Path(g *sparse.CSR, from, to int) (rows []int, length float64) {
	distance, before := dijkstra(g, to)
	if math.IsInf(distance[from], 1) {
		return nil, distance[from]
	}
	for row := from; row != to; row = before[row] {
		rows = append(rows, row)
	}
	return append(rows, to), distance[from]
}

// Distances returns the shortest paths from each source to all rows: +Inf where there is none.
func Distances(ctx context.Context, g *sparse.CSR, sources []int) ([][]float32, error) {
	all := make([][]float32, len(sources))
	err := parallel.For(ctx, len(sources), 1, func(s, _ int) {
		distance, _ := dijkstra(g, sources[s])
		all[s] = make([]float32, len(distance))
		for i, d := range distance {
			all[s][i] = float32(d)
		}
	})
	return all, err
}

// Landmarks picks m well-spread rows, or all if there are fewer, and returns their Distances.
func Landmarks(ctx context.Context, g *sparse.CSR, m int) (rows []int, distances [][]float32, err error) {
	n, _ := g.Dims()
	m = min(m, n)
	for i := range m {
		rows = append(rows, i*n/m)
	}
	distances, err = Distances(ctx, g, rows)
	return rows, distances, err
}
