package compute

import (
	"math/rand/v2"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/cache"
	"github.com/unroll-app/unroll/compute/internal/diagnose"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// placedRows lists the input rows that get coordinates.
func (d *Data) placedRows() []int {
	return pick.Where(len(d.distinctOf), func(row int) bool { return d.distinctOf[row] >= 0 })
}

// sibling returns data of the same input and configuration, whose rows are yet to be set.
func (d *Data) sibling() *Data {
	s := *d
	s.problem, s.first, s.distinctOf = nil, nil, nil
	return &s
}

// only returns the data with just some of its rows, which ascend. All rows
// keep their numbers, and the others get no coordinates.
func (d *Data) only(rows []int) (*Data, error) {
	s := d.sibling()
	copies := make([]float64, d.problem.Len())
	s.distinctOf = huge.Repeat(diagnose.Omitted, len(d.distinctOf))
	for _, row := range rows {
		if s.distinctOf[row] = d.distinctOf[row]; d.distinctOf[row] >= 0 {
			copies[d.distinctOf[row]]++
		}
	}
	sources := pick.Where(len(copies), func(source int) bool { return copies[source] > 0 })
	if len(sources) < 2 {
		return nil, advice.BadData.Errorf("too few distinct rows are left to embed")
	}
	part := d.problem.Subset(sources)
	s.problem = &method.Problem{Points: part.Points, Affinities: part.Affinities, Mass: pick.Values(copies, sources), Stages: cache.ForRows(len(sources))}
	s.first = make([]int, len(sources))
	for _, row := range slices.Backward(rows) {
		if source, placed := slices.BinarySearch(sources, d.distinctOf[row]); placed {
			s.distinctOf[row], s.first[source] = source, row
		}
	}
	return s, nil
}

// Sample returns the data with at most n of its rows, drawn at random, and d itself
// if it has no more. All rows keep their numbers, and the others get no coordinates.
func (d *Data) Sample(n int) (*Data, error) {
	rows := d.placedRows()
	if len(rows) <= n {
		return d, nil
	}
	return d.only(randomRows(rows, n, 0))
}

// randomRows draws count of the rows, in ascending order. For one seed, a smaller draw lies within a larger one.
func randomRows(rows []int, count int, seed uint64) []int {
	order := rand.New(rand.NewPCG(seed, 3)).Perm(len(rows))
	return pick.Values(rows, pick.Where(len(rows), func(at int) bool { return order[at] < count }))
}
