package repair

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/pick"
)

// trace is the sheet as it was found in one frame, from one grain.
type trace struct {
	frame frame
	sheet *sheet
	atlas *atlas
	// There are two opinions of whether a near pair lies in different layers: that
	// one row is above the other, and that the route between them is long. A solid
	// or a bridge gives the first alone, and a tear the second. The confirmed are the
	// pairs that have both, and agreement is Dice's coefficient between the two.
	confirmed int
	agreement float64
}

// judge asks both opinions of the probes and the nearer half of their neighbours.
func (t *trace) judge(near *backend.Neighbors) {
	s, count := t.sheet, near.K/2
	p := newPatch(s.dims, count)
	opinions := count // One probe's pairs are no evidence.
	for _, i := range pick.Sample(s.n, probes) {
		list := near.Index[i*near.K:][:count]
		p.measure(s.moved, s.normals, i, list)
		for at, j := range list {
			switch above, apart := p.above(at, s.width), t.atlas.apart(i, int(j)); {
			case above && apart:
				t.confirmed++
				opinions += 2
			case above || apart:
				opinions++
			}
		}
	}
	t.agreement = float64(2*t.confirmed) / float64(opinions)
}

// homes returns, for each of n rows, the nearby row of the sample that it costs least to step to.
func (t *trace) homes(ctx context.Context, sample []int, n int) ([]int32, error) {
	home, s := make([]int32, n), t.sheet
	if len(sample) < n {
		y, err := t.frame.locate(ctx, pick.All(n))
		if err != nil {
			return nil, err
		}
		near, err := cpu.Backend{}.Nearest(ctx, backend.Points{X: mat.NewDense(s.n, s.dims, s.moved)}, y, Degree)
		if err != nil {
			return nil, err
		}
		err = parallel.For(ctx, n, mostRows, func(lo, hi int) {
			offset := make([]float64, s.dims)
			for i := lo; i < hi; i++ {
				least := math.Inf(1)
				list, distances := near.Row(i)
				for at, j := range list {
					floats.SubTo(offset, y.RawRowView(i), s.moved[int(j)*s.dims:][:s.dims])
					height := floats.Dot(offset, s.normals[int(j)*s.dims:][:s.dims])
					if cost := s.cost(distances[at]*distances[at], height); cost < least {
						home[i], least = j, cost
					}
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for at, row := range sample {
		home[row] = int32(at)
	}
	return home, nil
}
