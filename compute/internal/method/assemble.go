package method

import (
	"context"

	"github.com/james-bowman/sparse"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// member is a row's place in a patch.
type member struct{ patch, at int32 }

// memberships lists the patches of each row i, from start[i] up to start[i+1].
func memberships(ctx context.Context, patches []patch) (start []int, members []member, err error) {
	start = make([]int, len(patches)+2)
	err = parallel.InOrder(ctx, len(patches), rowGrain, func(lo, hi int) {
		for _, p := range patches[lo:hi] {
			for _, i := range p.rows {
				start[i+2]++
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	if members, err = huge.Claim[member](ctx, start[len(start)-1]); err != nil {
		return nil, nil, err
	}
	return start, members, parallel.InOrder(ctx, len(patches), rowGrain, func(lo, hi int) {
		for index := lo; index < hi; index++ {
			for at, i := range patches[index].rows {
				members[start[i+1]] = member{int32(index), int32(at)}
				start[i+1]++
			}
		}
	})
}

// rowBuilder is one goroutine's space for a row of the alignment matrix.
type rowBuilder struct {
	seen    []int32 // It holds, for each column, one more than the last row that had it.
	columns []int32
	sums    []float64 // Each column has one.
}

// pattern returns the columns of a row, which are the rows of its patches.
func (b *rowBuilder) pattern(row int, patches []patch, members []member) []int32 {
	seen, columns, mark, count := b.seen, b.columns, int32(row+1), 0
	for _, m := range members {
		for _, j := range patches[m.patch].rows {
			// No branch, for it could not be predicted. A goroutine's rows ascend.
			columns[count] = j
			count += int(uint32(seen[j]-mark) >> 31)
			seen[j] = mark
		}
	}
	return columns[:count]
}

// add adds sign times row at of the outer product of each vector with itself.
func (b *rowBuilder) add(rows []int32, vectors []float64, at int32, sign float64) {
	for sums := b.sums; len(vectors) > 0; vectors = vectors[len(rows):] {
		factor := sign * vectors[at]
		for e, value := range vectors[:len(rows)] {
			sums[rows[e]] += factor * value
		}
	}
}

// alignmentMatrix sums the quadratic forms of all patches. A row's columns are in no order.
func alignmentMatrix(ctx context.Context, patches []patch) (*sparse.CSR, error) {
	n := len(patches)
	first, members, err := memberships(ctx, patches)
	if err != nil {
		return nil, err
	}
	size := 1 + len(members)/n
	grain := 1 + (1<<17)/(size*size)
	newBuilder := func() *rowBuilder { return &rowBuilder{make([]int32, n), make([]int32, n+1), make([]float64, n)} }

	start := make([]int, n+1)
	err = parallel.ForWith(ctx, n, grain, newBuilder, func(b *rowBuilder, lo, hi int) {
		for i := lo; i < hi; i++ {
			start[i+1] = len(b.pattern(i, patches, members[first[i]:first[i+1]]))
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		start[i+1] += start[i]
	}
	if err := memory.Check("the alignment matrix", entryBytes*int64(start[n]), advice.SmallerK); err != nil {
		return nil, err
	}

	matrix, err := huge.ClaimCSR(ctx, start)
	if err != nil {
		return nil, err
	}
	return matrix, parallel.ForWith(ctx, n, grain, newBuilder, func(b *rowBuilder, lo, hi int) {
		for i := lo; i < hi; i++ {
			own := members[first[i]:first[i+1]]
			for _, m := range own {
				p := &patches[m.patch]
				b.add(p.rows, p.penalised, m.at, 1)
				if len(p.free) > 0 {
					b.sums[i]++
					b.add(p.rows, p.free, m.at, -1)
				}
			}
			columns, values := csrRow(matrix, i)
			for e, j := range b.pattern(i, patches, own) {
				columns[e], values[e], b.sums[j] = int(j), b.sums[j], 0
			}
		}
	})
}
