package force

import (
	"context"
	"math/bits"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/parallel"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// spot is a point with its number.
type spot struct {
	at    [3]float32
	point int32
}

// box bounds some points.
type box struct{ low, high [3]float32 }

func boxOf(spots []spot) box {
	b := box{spots[0].at, spots[0].at}
	for axis := range 3 {
		low, high := b.low[axis], b.high[axis]
		for i := range spots {
			if v := spots[i].at[axis]; v < low {
				low = v
			} else if v > high {
				high = v
			}
		}
		b.low[axis], b.high[axis] = low, high
	}
	return b
}

func (b *box) longestAxis() (longest int) {
	for axis := range 3 {
		if b.high[axis]-b.low[axis] > b.high[longest]-b.low[longest] {
			longest = axis
		}
	}
	return longest
}

// arrange orders spots as the leaves of a k-d tree: every aligned run whose length
// is a power of two, and at least leaf, is one of its cells.
func arrange(ctx context.Context, spots []spot, leaf int) error {
	// The long runs are cut in rounds, and then each short one is finished by one core.
	const short = 1024
	for run := 1 << bits.Len(uint(len(spots)-1)); run > short; run /= 2 {
		err := parallel.For(ctx, len(spots), run, func(lo, hi int) { halve(spots[lo:hi], run/2) })
		if err != nil {
			return err
		}
	}
	return parallel.For(ctx, len(spots), short, func(lo, hi int) {
		for run := short; run > leaf; run /= 2 {
			for part := range slices.Chunk(spots[lo:hi], run) {
				halve(part, run/2)
			}
		}
	})
}

// halve moves to the front the count spots that come first along the longest axis.
func halve(spots []spot, count int) {
	if len(spots) <= count {
		return
	}
	bounds := boxOf(spots)
	axis := bounds.longestAxis()
	// This is Hoare's selection.
	for lo, hi := 0, len(spots)-1; lo < hi; {
		pivot, i, j := spots[count].at[axis], lo, hi
		for i <= j {
			for spots[i].at[axis] < pivot {
				i++
			}
			for spots[j].at[axis] > pivot {
				j--
			}
			if i <= j {
				spots[i], spots[j] = spots[j], spots[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			lo = i
		}
		if count < i {
			hi = j
		}
	}
}

// packetsOf groups all n points in the given order, and pads the last packet.
func packetsOf(order []int32) [][simd.Packet]int32 {
	packets := make([][simd.Packet]int32, parallel.Chunks(len(order), simd.Packet))
	for lane := range simd.Packet {
		packets[len(packets)-1][lane] = int32(len(order))
	}
	for i := range packets {
		copy(packets[i][:], order[i*simd.Packet:])
	}
	return packets
}
