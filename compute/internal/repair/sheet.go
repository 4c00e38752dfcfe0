package repair

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// sheet is a sample of the rows in one frame, on its way to becoming thin.
// Its steps do nothing once the context is cancelled or one has failed.
type sheet struct {
	Tuning
	n, dims int
	near    *backend.Neighbors
	// These say where each row was seen and where it has moved, and give its unit normal.
	seen, moved, normals []float64
	// support is the weight of the neighbours that share each row's layer.
	support []float64
	// grain is the number of nearest rows that show the sheet's direction best:
	// few if the sample is sparse, and many if it is noisy.
	grain int
	// sharpness is the excess of the first normals' slab.
	sharpness float64
	// width is the height within which rows are in one layer. It covers the noise and the error of the normals.
	width float64
	err   error
}

// newSheets returns the rows of y with the first normals of each grain, the sharpest first.
func (t Tuning) newSheets(ctx context.Context, y *mat.Dense) (sheets []*sheet, err error) {
	n, dims := y.Dims()
	near, err := cpu.Backend{}.Nearest(ctx, backend.Points{X: y}, nil, min(reach, n/4))
	if err != nil {
		return nil, err
	}
	seen := y.RawMatrix().Data
	for grain := 2; grain < near.K; grain *= 2 {
		s := &sheet{Tuning: t, n: n, dims: dims, near: near, seen: seen, moved: seen, grain: grain}
		s.normals, s.support = make([]float64, n*dims), make([]float64, n)
		s.orient(ctx, grain, func(p *patch, _ int, list []int32) {
			for at := range list {
				p.weight[at] = 1 / (p.square[at] + math.SmallestNonzeroFloat32)
			}
		})
		if s.err != nil {
			return nil, s.err
		}
		_, s.sharpness = s.slab(near.K)
		sheets = append(sheets, s)
	}
	slices.SortStableFunc(sheets, func(a, b *sheet) int { return cmp.Compare(b.sharpness, a.sharpness) })
	return sheets, nil
}

// thin alternates between better normals and moves along them.
func (s *sheet) thin(ctx context.Context, rounds int) error {
	span := s.scaled(s.Span)
	for round := range rounds + 1 {
		if round > 0 {
			s.orient(ctx, span, func(p *patch, i int, list []int32) {
				p.weigh(span, s.width)
				for at, j := range list {
					p.weight[at] *= s.support[i] * s.support[j] / (p.square[at] + s.width*s.width)
				}
			})
		}
		s.width, _ = s.slab(span)
		s.tilt(ctx, span)
		s.width, _ = s.slab(span)
		s.shift(ctx, span)
	}
	return s.err
}

// scaled returns a number of neighbours that grows with the grain.
func (s *sheet) scaled(factor float64) int {
	return min(s.near.K, int(factor*math.Sqrt(float64(s.grain))))
}

// eachRow calls visit with every row and its count nearest, on all cores.
func (s *sheet) eachRow(ctx context.Context, count int, visit func(p *patch, i int, list []int32)) {
	if s.err != nil {
		return
	}
	s.err = parallel.ForWith(ctx, s.n, chunk, func() *patch { return newPatch(s.dims, count) }, func(p *patch, lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(p, i, s.near.Index[i*s.near.K:][:count])
		}
	})
}

// orient makes each normal the direction that the offsets to count neighbours
// avoid, given a way to weigh those. Layers are parallel, so a row pools the
// offsets of the rows around it, in whichever layer they are.
func (s *sheet) orient(ctx context.Context, count int, weigh func(p *patch, i int, list []int32)) {
	size := s.dims * s.dims
	scatters := make([]float64, s.n*size)
	s.eachRow(ctx, count, func(p *patch, i int, list []int32) {
		p.measure(s.moved, s.normals, i, list)
		weigh(p, i, list)
		p.scatter(scatters[i*size:], count)
	})
	pool := s.scaled(s.Pool)
	s.normals = make([]float64, len(s.normals))
	s.eachRow(ctx, pool, func(p *patch, i int, list []int32) {
		floats.ScaleTo(p.sum, float64(pool), scatters[i*size:][:size])
		for rank, j := range list {
			floats.AddScaled(p.sum, float64(pool-rank), scatters[int(j)*size:][:size])
		}
		p.leastAxis(s.normals[i*s.dims:][:s.dims], p.sum)
	})
}

// tilt turns each normal until the row's own layer has the least height over it.
// That undoes the blur of pooling where the rows are exact enough to allow it.
func (s *sheet) tilt(ctx context.Context, count int) {
	pooled, hold := s.normals, s.Stiffness*float64(s.grain)*s.width*s.width
	for range reach / rounds / s.grain { // The coarser the grain, the less there is to gain.
		next := make([]float64, len(pooled))
		s.eachRow(ctx, count, func(p *patch, i int, list []int32) {
			p.measure(s.moved, s.normals, i, list)
			p.weigh(count, s.width)
			leverage := hold + floats.Dot(p.weight, p.square)/float64(s.dims-1)
			floats.Mul(p.weight, p.height)
			normal, step := s.normals[i*s.dims:][:s.dims], next[i*s.dims:][:s.dims]
			for a := range step {
				step[a] = (hold*(pooled[i*s.dims+a]-normal[a]) - floats.Dot(p.weight, p.column(a, count))) / leverage
			}
			floats.AddScaled(step, 1-floats.Dot(step, normal), normal)
			normalize(step)
		})
		s.normals = next
	}
}

// shift moves each row along its normal to the mean height of its layer (Fukunaga and Hostetler 1975).
func (s *sheet) shift(ctx context.Context, count int) {
	next := slices.Clone(s.moved)
	s.eachRow(ctx, count, func(p *patch, i int, list []int32) {
		p.measure(s.moved, s.normals, i, list)
		p.weigh(count, s.width)
		s.support[i] = 1 + floats.Sum(p.weight)
		floats.AddScaled(next[i*s.dims:][:s.dims], floats.Dot(p.weight, p.height)/s.support[i], s.normals[i*s.dims:][:s.dims])
	})
	s.moved = next
}

// slab compares the heights of count neighbours with those that random normals
// would give. It returns the height below which their excess is greatest, and
// that excess as a share of them all: Kolmogorov and Smirnov's statistic.
func (s *sheet) slab(count int) (width, excess float64) {
	const fine = 21 // Less so many bits, a float32 is a bin: four to an octave.
	var surplus [1 << (31 - fine)]int
	bin := func(square float64) uint32 { return math.Float32bits(float32(square)) << 1 >> (fine + 1) }

	p := newPatch(s.dims, count)
	random := rand.New(rand.NewPCG(1, 1))
	chance := make([]float64, s.dims)
	sample := pick.Sample(s.n, probes)
	for _, i := range sample {
		p.measure(s.seen, s.normals, i, s.near.Index[i*s.near.K:][:count])
		for a := range chance {
			chance[a] = random.NormFloat64()
		}
		normalize(chance)
		clear(p.weight)
		for a, v := range chance {
			floats.AddScaled(p.weight, v, p.column(a, count))
		}
		for at, height := range p.height {
			surplus[bin(height*height)]++
			surplus[bin(p.weight[at]*p.weight[at])]--
		}
	}
	sum, most, last := 0, math.MinInt, 0
	for at, count := range surplus {
		if sum += count; sum > most {
			most, last = sum, at
		}
	}
	return math.Sqrt(float64(math.Float32frombits(uint32(last+1) << fine))), float64(most) / float64(len(sample)*count)
}
