package quality

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Radius is the root mean square of the rows' distances from their mean.
func Radius(y *mat.Dense) float64 {
	variance := 0.0
	for j := range y.RawMatrix().Cols {
		variance += stat.PopVariance(mat.Col(nil, j, y), nil)
	}
	return math.Sqrt(variance)
}

// Islands lists the groups of rows that a viewer sees apart in a picture of up to three
// dimensions, largest first and without those of a few strays.
//
// They are the connected patches of a grid whose cells are as wide as the
// spacing of evenly spread points, or about a hundredth of the picture if that is more.
func Islands(y *mat.Dense) [][]int {
	const fewRows = 8
	const finest, spacing = 0.03, 2.5 // Both are in units of the picture's radius.
	type cell [3]int32
	n, dims := y.Dims()
	side := Radius(y) * max(finest, spacing*math.Pow(float64(n), -1/float64(dims)))
	if side == 0 {
		return nil
	}

	unvisited := map[cell][]int{}
	var cells []cell
	for i := range n {
		var c cell
		for j, v := range y.RawRowView(i) {
			c[j] = int32(math.Floor((v - y.At(0, j)) / side))
		}
		rows := unvisited[c]
		if rows == nil {
			cells = append(cells, c)
		}
		unvisited[c] = append(rows, i)
	}

	var islands [][]int
	for _, first := range cells {
		if unvisited[first] == nil {
			continue
		}
		var island []int
		for queue := []cell{first}; len(queue) > 0; queue = queue[1:] {
			for around := range int32(27) {
				c := cell{queue[0][0] + around%3 - 1, queue[0][1] + around/3%3 - 1, queue[0][2] + around/9 - 1}
				if rows := unvisited[c]; rows != nil {
					delete(unvisited, c)
					island, queue = append(island, rows...), append(queue, c)
				}
			}
		}
		if len(island) >= fewRows {
			islands = append(islands, island)
		}
	}
	slices.SortStableFunc(islands, func(a, b []int) int { return len(b) - len(a) })
	return islands
}
