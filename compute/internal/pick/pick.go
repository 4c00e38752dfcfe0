// Package pick selects rows and values.
package pick

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/huge"
)

// Sample returns m of the numbers below n, ascending and always the same: one at
// random from each of m equal stretches. If m is n or more it returns them all.
func Sample(n, m int) []int {
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([]int, min(m, n))
	for i := range rows {
		lo, hi := i*n/len(rows), (i+1)*n/len(rows)
		rows[i] = lo + random.IntN(hi-lo)
	}
	return rows
}

// All returns the numbers below n.
func All(n int) []int {
	rows := huge.Make[int](n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Median sorts values, and returns the middle one, or the upper of two.
func Median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// Where returns the numbers below n that keep accepts.
func Where(n int, keep func(row int) bool) (rows []int) {
	for row := range n {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Values returns the values at the given positions.
func Values[T any](values []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Edges renumbers both ends of each edge as the rows at those positions.
func Edges(rows []int, edges [][2]int) (renumbered [][2]int) {
	for _, e := range edges {
		renumbered = append(renumbered, [2]int{rows[e[0]], rows[e[1]]})
	}
	return renumbered
}

// Rows returns the given rows of x, which ascend: x itself if they are all.
func Rows(x *mat.Dense, rows []int) *mat.Dense {
	n, columns := x.Dims()
	if len(rows) == n {
		return x
	}
	picked := mat.NewDense(len(rows), columns, nil)
	for i, row := range rows {
		copy(picked.RawRowView(i), x.RawRowView(row))
	}
	return picked
}
