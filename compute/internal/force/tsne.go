package force

import (
	"math/rand/v2"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// opening is that of the tree, which it leaves within a few percent of the sum over all pairs.
const opening = 0.3

// TSNE is the model of van der Maaten and Hinton (2008), on the nearest rows alone
// (van der Maaten 2014). Its forces are n/4 times the gradient of their cost.
func TSNE(perplexity float64) Model {
	return Model{
		curve:    simd.Curve{Soft: 1},
		affinity: perplexed(perplexity),
		join:     func(there, back float32) float32 { return (there + back) / 2 },
		charge:   func(float32) float32 { return 1 },
		spread:   1,
		schedule: exaggerateEarly,
		planner:  func(n int, _ *rand.Rand) planner { return newTree(n, opening).plan },
	}
}

// exaggerateEarly begins with twelve times the attraction, which lets the large
// structure form while the points can still pass each other, and eases off to t-SNE's own.
func exaggerateEarly(int, *rand.Rand) []backend.Step {
	const count, early, easing, calming, exaggeration = 600, 40, 100, 40, 12
	steps := make([]backend.Step, count)
	for i := range steps {
		eased := min(max(float32(i-early)/easing, 0), 1)
		// At a higher rate, or with less damping, the points of a sparse picture shake each other loose.
		steps[i] = backend.Step{Attraction: 1 / (eased + (1-eased)/exaggeration), Rate: 1, Momentum: 0.97, Damping: 0.25, Limit: 5}
		if i >= count-calming {
			steps[i].Momentum = 0.5
		}
	}
	return steps
}
