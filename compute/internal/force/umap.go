package force

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

const (
	// pushesPerEdge is the paper's number of negative samples for each edge that is drawn.
	pushesPerEdge = 5
	// samples is the number of points that push each point in one step.
	samples = 32
)

// UMAP is the model of McInnes, Healy and Melville (2018). Its forces are those that
// their sampling gives on average in an epoch, divided by 2b.
func UMAP(minDist float64) Model {
	a, b := fitCurve(minDist)
	return Model{
		curve:    simd.Curve{A: float32(a), B: float32(b), Soft: 0.005},
		affinity: fuzzy,
		join:     func(there, back float32) float32 { return there + back - there*back },
		charge:   func(degree float32) float32 { return pushesPerEdge * degree / samples },
		spread:   4,
		schedule: anneal,
		planner:  sampled,
	}
}

// fitCurve returns the a and b for which 1/(1 + a·d²ᵇ) best fits, by least squares up to
// d = 3, a likeness that is 1 within minDist and falls as exp(minDist − d) beyond.
func fitCurve(minDist float64) (a, b float64) {
	const places, reach, rounds = 300, 3.0, 20
	logA, b := 0.0, 1.0
	for range rounds { // This is the Gauss–Newton method.
		var aa, ab, bb, aMiss, bMiss float64
		for i := 1; i < places; i++ {
			d := reach * float64(i) / (places - 1)
			logSquare := 2 * math.Log(d)
			q := 1 / (1 + math.Exp(logA+b*logSquare))
			miss, byA := min(1, math.Exp(minDist-d))-q, -q*(1-q)
			byB := byA * logSquare
			aa += byA * byA
			ab += byA * byB
			bb += byB * byB
			aMiss += byA * miss
			bMiss += byB * miss
		}
		determinant := aa*bb - ab*ab
		logA += (bb*aMiss - ab*bMiss) / determinant
		b += (aa*bMiss - ab*aMiss) / determinant
	}
	return math.Exp(logA), b
}

// anneal lowers the rate to nothing, and with it the noise of the sampled pushes.
// The attraction begins six times as strong, or a cluster that starts in one place
// would burst into shreds. It soon falls to double, and then slowly to UMAP's own.
func anneal(n int, random *rand.Rand) []backend.Step {
	const count, burst = 400, 0.15
	steps := make([]backend.Step, count)
	for i := range steps {
		done := float32(i) / count
		heat, early := (1-done)*(1-done), max(0, 1-done/burst)
		steps[i] = backend.Step{
			Attraction: 1 + heat + 4*early*early, Rate: 1.5 * heat, Momentum: 0.9 - done*done/2, Damping: 2, Limit: 4,
			Shift: random.Int32N(int32(n)),
		}
	}
	return steps
}

// sampled plans UMAP's repulsion. Each packet is pushed by a stretch of a shuffled
// list of all points, which every step's shift moves to another place.
func sampled(n int, random *rand.Rand) planner {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	plan := &backend.Plan{Packets: packetsOf(order)}
	for i := range len(plan.Packets) + 1 {
		plan.Start = append(plan.Start, int32(i*samples))
	}
	random.Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
	for len(plan.Sources) < len(plan.Packets)*samples+n {
		plan.Sources = append(plan.Sources, order...)
	}
	return func(context.Context, []simd.Body) (*backend.Plan, error) { return plan, nil }
}
