package force

import "math"

// An affinity fills weights with how strongly a row holds to each of its
// neighbours, given their distances in ascending order.
type affinity func(weights, distances []float64)

// perplexed is t-SNE's affinity: a Gaussian whose weights sum to 1, and whose width
// gives them that perplexity.
func perplexed(perplexity float64) affinity {
	return func(weights, distances []float64) {
		nearest, farthest := distances[0], distances[len(distances)-1]
		// Lengths are taken relative to the farthest, so that their squares cannot overflow.
		unit := 1 / max(farthest, math.SmallestNonzeroFloat32*math.SmallestNonzeroFloat32)
		excess := func(d float64) float64 { return (d - nearest) * unit * (d + nearest) * unit }
		var total float64
		solveDecay(3/excess(distances[min(int(perplexity), len(distances)-1)]), func(decay float64) (miss, slope float64) {
			var mean, square float64
			total = 0
			for e, d := range distances {
				x := decay * excess(d)
				w := math.Exp(-x)
				weights[e] = w
				total += w
				mean += w * x
				square += w * x * x
			}
			mean /= total
			return math.Log(total/perplexity) + mean, mean*mean - square/total
		})
		for e := range weights {
			weights[e] /= total
		}
	}
}

// fuzzy is UMAP's affinity: 1 for the nearest row, and falling exponentially beyond
// it so that k weights sum to log₂(k + 1).
func fuzzy(weights, distances []float64) {
	k := len(distances)
	target, nearest := math.Log2(float64(k+1)), distances[0]
	solveDecay(2/(distances[k/2]-nearest), func(decay float64) (miss, slope float64) {
		var total, moment float64
		for e, d := range distances {
			x := decay * (d - nearest)
			weights[e] = math.Exp(-x)
			total += weights[e]
			moment += weights[e] * x
		}
		return math.Log(total / target), -moment / total
	})
}

// solveDecay finds the root of a falling function of a positive number, by Newton's
// method on the number's logarithm within a shrinking bracket. try returns the function
// and its slope in that logarithm; its last call is at the answer. Ties among the
// distances can leave no root, and then the answer is where the function has levelled out.
func solveDecay(guess float64, try func(decay float64) (miss, slope float64)) {
	const tolerance, stride, rounds = 1e-3, 2, 40
	if math.IsInf(guess, 0) {
		guess = math.MaxFloat32
	}
	at, low, high := math.Log(guess), math.Inf(-1), math.Inf(1)
	for range rounds {
		miss, slope := try(math.Exp(at))
		if math.Abs(miss) < tolerance || slope == 0 {
			return
		}
		if miss > 0 {
			low = at
		} else {
			high = at
		}
		at += math.Copysign(min(math.Abs(miss/slope), stride), miss)
		if at <= low || at >= high {
			at = (low + high) / 2
		}
	}
}
