package method

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// neighborhood is one goroutine's space for the algebra of a point and its neighbours.
//
// With Z the k × d matrix of their offsets, it works on the smaller of Z·Zᵀ and
// Zᵀ·Z, which have the same eigenvalues but for zeros.
type neighborhood struct {
	points backend.Points
	// narrow says that d < k. offsets then holds Z's columns end to end, and otherwise its rows.
	narrow  bool
	offsets []float64
	gram    blas64.General
	vector  []float64
	work    []float64
	pivots  []int
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (nh *neighborhood) resizeGram(size int) {
	nh.gram = blas64.General{Rows: size, Cols: size, Stride: size, Data: resize(nh.gram.Data, size*size)}
}

// measureFrom is measure for an origin that is one of the rows.
func (nh *neighborhood) measureFrom(row int32, list []int32, centred bool) {
	nh.measure(nh.points.X.RawRowView(int(row)), list, centred)
}

// measure sets up the offsets of the listed rows from origin, or if centred from their own mean.
func (nh *neighborhood) measure(origin []float64, list []int32, centred bool) {
	k, d, x := len(list), len(origin), nh.points.X
	precomputed := nh.points.Metric == backend.Precomputed
	nh.narrow = d < k && !precomputed
	size, length := k, d
	if nh.narrow {
		size, length = d, k
	}
	nh.resizeGram(size)
	if precomputed {
		for a, i := range list {
			for b, j := range list {
				between := x.At(int(i), int(j))
				nh.gram.Data[a*k+b] = (origin[i]*origin[i] + origin[j]*origin[j] - between*between) / 2
			}
		}
	} else {
		nh.loadOffsets(origin, list, centred)
		z := simd.Columns{Data: nh.offsets, Stride: length}
		simd.InnerProducts(simd.Columns{Data: nh.gram.Data, Stride: size}, z, z, size, size, length)
	}
	if centred && !nh.narrow {
		nh.centreGram()
	}
}

func (nh *neighborhood) loadOffsets(origin []float64, list []int32, centred bool) {
	k, d := len(list), len(origin)
	nh.offsets = resize(nh.offsets, k*d)
	for a, i := range list {
		row := nh.points.X.RawRowView(int(i))
		if !nh.narrow {
			floats.SubTo(nh.offsets[a*d:][:d], row, origin)
			continue
		}
		for c, v := range row {
			nh.offsets[c*k+a] = v - origin[c]
		}
	}
	for c := 0; c < d && nh.narrow && centred; c++ {
		column := nh.offsets[c*k:][:k]
		floats.AddConst(-floats.Sum(column)/float64(k), column)
	}
}

func (nh *neighborhood) centreGram() {
	k := nh.gram.Rows
	nh.vector = resize(nh.vector, k)
	for a := range k {
		nh.vector[a] = floats.Sum(nh.gram.Data[a*k:][:k]) / float64(k)
	}
	mean := floats.Sum(nh.vector) / float64(k)
	for a := range k {
		for b := range k {
			nh.gram.Data[a*k+b] += mean - nh.vector[a] - nh.vector[b]
		}
	}
}

// reconstruct fills weights with those, summing to 1, that best rebuild query from the listed rows.
func (nh *neighborhood) reconstruct(weights, query []float64, list []int32) {
	nh.measure(query, list, false)
	nh.solveWeights(weights)
}

// solveWeights is reconstruct for the origin and the rows that were last measured.
func (nh *neighborhood) solveWeights(weights []float64) {
	const regularization = 1e-3
	k, size := len(weights), nh.gram.Rows
	trace := 0.0
	for a := range size {
		trace += nh.gram.Data[a*size+a]
	}
	nh.vector, nh.pivots = resize(nh.vector, size), resize(nh.pivots, size)
	for a := range size {
		nh.gram.Data[a*size+a] += regularization * trace
		nh.vector[a] = 1
		if nh.narrow {
			nh.vector[a] = floats.Sum(nh.offsets[a*k:][:k])
		}
	}
	for a := range weights {
		weights[a] = 1
	}
	// Precomputed distances need not be Euclidean, so the matrix may be indefinite.
	if lapack64.Getrf(nh.gram, nh.pivots) {
		lapack64.Getrs(blas.NoTrans, nh.gram, blas64.General{Rows: size, Cols: 1, Stride: 1, Data: nh.vector}, nh.pivots)
		if nh.narrow {
			// By Woodbury's identity, (Z·Zᵀ + r)⁻¹·1 is a multiple of 1 − Z·(Zᵀ·Z + r)⁻¹·Zᵀ·1.
			for c, share := range nh.vector {
				floats.AddScaled(weights, -share, nh.offsets[c*k:][:k])
			}
		} else {
			copy(weights, nh.vector)
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
}

// spreads returns the eigenvalues of Z·Zᵀ that are more than rounding errors,
// in descending order. They are valid until the next measure.
func (nh *neighborhood) spreads(job lapack.EVJob) []float64 {
	const negligible = 1e-13
	size := nh.gram.Rows
	nh.vector, nh.work = resize(nh.vector, size), resize(nh.work, 3*size)
	symmetric := blas64.Symmetric{N: size, Stride: size, Data: nh.gram.Data, Uplo: blas.Lower}
	if !lapack64.Syev(job, symmetric, nh.vector, nh.work, len(nh.work)) {
		return nil
	}
	slices.Reverse(nh.vector)
	rank := 0
	for rank < size && nh.vector[rank] > negligible*math.Abs(nh.vector[0]) {
		rank++
	}
	return nh.vector[:rank]
}

// addAxes extends f by the leading eigenvectors of Z·Zᵀ, once spreads has
// computed them: each is the neighbours' coordinates along a principal axis.
func (nh *neighborhood) addAxes(f *orthoSet, count int) {
	size := nh.gram.Rows
	for j := size - 1; j >= size-count; j-- {
		axis := f.candidate()
		for a := range size {
			if entry := nh.gram.Data[a*size+j]; nh.narrow {
				floats.AddScaled(axis, entry, nh.offsets[a*f.length:][:f.length])
			} else {
				axis[a] = entry
			}
		}
		f.accept()
	}
}
