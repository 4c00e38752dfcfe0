package compute

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/parallel"
)

// survey is what one pass over a matrix learns.
type survey struct {
	hash     []uint64 // equal for equal rows
	complete []int    // the rows with no missing value
}

// surveyRows refuses a matrix that holds an infinite or absurdly large value.
func surveyRows(ctx context.Context, x *mat.Dense) (*survey, error) {
	n, columns := x.Dims()
	s := &survey{hash: make([]uint64, n), complete: make([]int, 0, n)}
	ordinary := make([]bool, n)
	err := parallel.For(ctx, n, dense.Grain(columns), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s.hash[i], ordinary[i] = hashRow(x.RawRowView(i))
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		if ordinary[i] {
			s.complete = append(s.complete, i)
		} else if j := slices.IndexFunc(x.RawRowView(i), func(v float64) bool { return math.Abs(v) > maxMagnitude }); j >= 0 {
			return nil, fmt.Errorf("row %d, column %d is %g, but values must lie within ±%g; correct it or mark it as missing",
				i+1, j+1, x.At(i, j), maxMagnitude)
		}
	}
	return s, nil
}

// hashRow also says whether all values are numbers within ±maxMagnitude.
func hashRow(row []float64) (hash uint64, ordinary bool) {
	const golden, signBit = 0x9e3779b97f4a7c15, 1 << 63
	var largest uint64
	salt := uint64(golden)
	for _, v := range row {
		b := math.Float64bits(v + 0) // −0 becomes 0
		hi, lo := bits.Mul64(b^salt, golden)
		hash += hi ^ lo
		salt += golden
		largest = max(largest, b&^signBit)
	}
	return hash, largest <= math.Float64bits(maxMagnitude)
}

// distinctRows returns the first copy of each complete row, and for every row
// the position of its first copy in that list, or -1 if it is incomplete.
func (s *survey) distinctRows(ctx context.Context, x *mat.Dense) (first, site []int, err error) {
	site = slices.Repeat([]int{-1}, len(s.hash))
	first = make([]int, 0, len(s.complete))
	mask := uint64(1)<<bits.Len(uint(2*len(s.complete))) - 1
	slots := make([]int32, mask+1) // an open-addressed set of positions, plus one
	err = parallel.InOrder(ctx, len(s.complete), dense.Grain(x.RawMatrix().Cols), func(lo, hi int) {
		for _, row := range s.complete[lo:hi] {
			for slot := s.hash[row] & mask; site[row] < 0; slot = (slot + 1) & mask {
				if slots[slot] == 0 {
					first = append(first, row)
					slots[slot] = int32(len(first))
				}
				other := first[slots[slot]-1]
				if other == row || s.hash[other] == s.hash[row] && slices.Equal(x.RawRowView(other), x.RawRowView(row)) {
					site[row] = int(slots[slot]) - 1
				}
			}
		}
	})
	return first, site, err
}

// lengthUnit returns the power of two by which x must be divided so that
// float32 holds its squared distances. Such a division is exact.
func lengthUnit(x *mat.Dense) float64 {
	const probes, safeExponent = 64, 20
	n := x.RawMatrix().Rows
	var spreads []float64
	for i := 1; i < n; i += 1 + n/probes {
		spread := 0.0
		for j, v := range x.RawRowView(i) {
			spread = max(spread, math.Abs(v-x.At(i-1, j)))
		}
		spreads = append(spreads, spread)
	}
	slices.Sort(spreads)
	_, exponent := math.Frexp(spreads[len(spreads)/2])
	if -safeExponent <= exponent && exponent <= safeExponent {
		return 1
	}
	return math.Ldexp(1, exponent)
}
