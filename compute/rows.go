package compute

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/dense"
	"github.com/unroll-app/unroll/compute/internal/huge"
	"github.com/unroll-app/unroll/compute/internal/memory"
	"github.com/unroll-app/unroll/compute/internal/method"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// survey is what one pass over a matrix learns.
type survey struct {
	// fingerprint is each row's squared distance from one arbitrary point. Rows can be equal only if it is.
	fingerprint []float64
	complete    []int // These rows have no missing value.
}

// surveyRows refuses a matrix that holds an infinite or absurdly large value.
func surveyRows(ctx context.Context, x *mat.Dense) (*survey, error) {
	n, columns := x.Dims()
	const rowBytes = 48 // This includes the lists that Prepare makes from the survey.
	if err := memory.Check("looking for repeated rows", rowBytes*int64(n), advice.FewerRows); err != nil {
		return nil, err
	}
	random, point := rand.New(rand.NewPCG(1, 1)), make([]float64, columns)
	for j := range point {
		point[j] = random.Float64()
	}
	s := &survey{fingerprint: huge.Make[float64](n), complete: huge.Make[int](n)[:0]}
	err := parallel.For(ctx, n, dense.Grain(columns), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			s.fingerprint[i] = simd.Squares.Sum(x.RawRowView(i), point)
		}
	})
	if err != nil {
		return nil, err
	}
	for i, fingerprint := range s.fingerprint {
		if !math.IsNaN(fingerprint) {
			s.complete = append(s.complete, i)
		}
		if fingerprint < method.MaxMagnitude*method.MaxMagnitude/2 {
			continue
		}
		if j := slices.IndexFunc(x.RawRowView(i), func(v float64) bool { return math.Abs(v) > method.MaxMagnitude }); j >= 0 {
			return nil, advice.BadData.Errorf("row %d, column %d is %g, but values must lie within ±%g; correct it or mark it as missing",
				i+1, j+1, x.At(i, j), method.MaxMagnitude)
		}
	}
	return s, nil
}

const golden = 0x9e3779b97f4a7c15

// candidates keeps those rows that may share their fingerprint with another, and by chance one
// in ten besides. Two sets of bits stay in the cache, where a table of all rows would not.
func (s *survey) candidates(rows []int, oddFactor uint64) (kept []int) {
	width := bits.Len(uint(len(s.complete))) + 3
	once, twice := make([]uint64, 1+1<<width/64), make([]uint64, 1+1<<width/64)
	place := func(row int) (word, bit uint64) {
		key := math.Float64bits(s.fingerprint[row]) * oddFactor >> (64 - width)
		return key / 64, 1 << (key % 64)
	}
	for _, row := range rows {
		word, bit := place(row)
		twice[word] |= once[word] & bit
		once[word] |= bit
	}
	for _, row := range rows {
		if word, bit := place(row); twice[word]&bit != 0 {
			kept = append(kept, row)
		}
	}
	return kept
}

func hashRow(row []float64) (hash uint64) {
	salt := uint64(golden)
	for _, v := range row {
		hi, lo := bits.Mul64(math.Float64bits(v+0)^salt, golden) // Adding 0 turns −0 into 0.
		hash += hi ^ lo
		salt += golden
	}
	return hash
}

// repeats calls visit, in order, on each complete row that equals an earlier one, with the first such.
func (s *survey) repeats(ctx context.Context, x *mat.Dense, visit func(row, original int)) error {
	rows := s.candidates(s.candidates(s.complete, golden), golden>>1|1)
	grain := dense.Grain(x.RawMatrix().Cols)
	hashes := make([]uint64, len(rows))
	err := parallel.For(ctx, len(rows), grain, func(lo, hi int) {
		for at := lo; at < hi; at++ {
			hashes[at] = hashRow(x.RawRowView(rows[at]))
		}
	})
	if err != nil {
		return err
	}
	mask := uint64(1)<<bits.Len(uint(2*len(rows))) - 1
	slots := make([]int32, mask+1) // It is an open-addressed set of positions in rows, plus one.
	return parallel.InOrder(ctx, len(rows), grain, func(lo, hi int) {
		for at := lo; at < hi; at++ {
			slot := hashes[at] & mask
			for ; slots[slot] != 0; slot = (slot + 1) & mask {
				if other := slots[slot] - 1; hashes[other] == hashes[at] && slices.Equal(x.RawRowView(rows[other]), x.RawRowView(rows[at])) {
					visit(rows[at], rows[other])
					break
				}
			}
			if slots[slot] == 0 {
				slots[slot] = int32(at + 1)
			}
		}
	})
}

// distinctRows returns the first copy of each complete row, and for every row
// the position of its first copy in that list, or -1 if it is incomplete.
func (s *survey) distinctRows(ctx context.Context, x *mat.Dense) (first, distinctOf []int, err error) {
	distinctOf = huge.Repeat(-1, len(s.fingerprint))
	if err := s.repeats(ctx, x, func(row, original int) { distinctOf[row] = original }); err != nil {
		return nil, nil, err
	}
	first = huge.Make[int](len(s.complete))[:0]
	for _, row := range s.complete {
		if original := distinctOf[row]; original >= 0 {
			distinctOf[row] = distinctOf[original]
		} else {
			distinctOf[row], first = len(first), append(first, row)
		}
	}
	return first, distinctOf, nil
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
	_, exponent := math.Frexp(pick.Median(spreads))
	if -safeExponent <= exponent && exponent <= safeExponent {
		return 1
	}
	return math.Ldexp(1, exponent)
}
