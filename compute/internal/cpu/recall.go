package cpu

import (
	"math"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

const (
	// witnesses is the number of queries that are searched exactly, to set the reach and measure the recall.
	witnesses = 1024
	// The reach aims a little above the least recall, so that rounding cannot spoil a finished search.
	leastRecall, aimedRecall = 0.99, 0.991
	// unlisted is the share of the true neighbours that a search along axes may leave off its shortlists.
	unlisted = 0.0015
)

// tally sums the recall of each query in a sample.
type tally struct{ count, sum, squares float64 }

// raise changes one query's recall.
func (t *tally) raise(from, to float64) {
	t.sum += to - from
	t.squares += to*to - from*from
}

func (t *tally) mean() float64 { return t.sum / t.count }

// assured is the mean less a margin for the sample's error: three standard errors,
// and one query more, for a kind of row that is too rare to have been drawn.
func (t *tally) assured() float64 {
	variance := max(0, t.squares/t.count-t.mean()*t.mean())
	return t.mean() - 3*math.Sqrt(variance/t.count) - 1/t.count
}

// measureRecall compares the lists of a sample with the true ones. A row that ties with the last true neighbour is as good.
func measureRecall(nb *backend.Neighbors, sample []int, truth *backend.Neighbors) tally {
	const tie = 1 + 1e-12
	t := tally{count: float64(len(sample))}
	for witness, query := range sample {
		_, found := nb.Row(query)
		_, wanted := truth.Row(witness)
		right := nb.K
		for right > 0 && found[right-1] > tie*wanted[nb.K-1] {
			right--
		}
		t.raise(0, float64(right)/float64(nb.K))
	}
	return t
}
