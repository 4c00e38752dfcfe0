package quality

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/pick"
)

const (
	// SpikeShare is the most of a coordinate's squared weight that one row may hold.
	SpikeShare = 0.1
	// SafeShare is the most that a choice among coordinates accepts.
	SafeShare = 0.9 * SpikeShare
)

// Spike is a coordinate that a few rows dominate.
type Spike struct {
	Column int
	Rows   []int   // They ascend.
	Share  float64 // The rows hold this share of the coordinate's squared weight.
}

// HoldsMost says whether the rows outweigh all the others.
func (s Spike) HoldsMost() bool { return s.Share > 0.5 }

// Spikes returns the columns of y in which one row holds over the share oneRow of
// the squared weight, or one row in two hundred holds over half. On small data
// the bar for one row is higher, since chance alone would clear it.
func Spikes(y *mat.Dense, oneRow float64) (spikes []Spike) {
	n, columns := y.Dims()
	const chance = 20 // One row may weigh as much as so many typical ones.
	oneRow = max(oneRow, chance/float64(n+chance))
	few := n / 200
	for j := range columns {
		weight := mat.Col(nil, j, y)
		if !standardize(weight) {
			continue
		}
		floats.Mul(weight, weight)
		floats.Scale(1/float64(n), weight)

		// Rows that hold less than this cannot make up a SpikeShare between them.
		least := min(oneRow, SpikeShare/float64(max(few, 1)))
		heavy := pick.Where(n, func(i int) bool { return weight[i] > least })
		slices.SortStableFunc(heavy, func(a, b int) int { return cmp.Compare(weight[b], weight[a]) })
		spike := Spike{Column: j}
		for _, i := range heavy {
			if weight[i] <= oneRow && (len(spike.Rows) >= few || spike.HoldsMost()) {
				break
			}
			spike.Rows, spike.Share = append(spike.Rows, i), spike.Share+weight[i]
		}
		if spike.HoldsMost() || len(heavy) > 0 && weight[heavy[0]] > oneRow {
			slices.Sort(spike.Rows)
			spikes = append(spikes, spike)
		}
	}
	return spikes
}
