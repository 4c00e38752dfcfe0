package quality

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

func BenchmarkTruthScores(b *testing.B) {
	y := gaussian(3500, 2, 1)
	target, class := mat.Col(nil, 0, gaussian(3500, 1, 2)), make([]int, 3500)
	for i, v := range target {
		class[i] = int(math.Abs(v))
	}
	b.Run("Q_clas", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := Classification(b.Context(), y, class); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Q_reg", func(b *testing.B) {
		for b.Loop() {
			Regression(y, target)
		}
	})
}

func BenchmarkNeighborhoods(b *testing.B) {
	for _, size := range [][2]int{{3500, 3}, {10_000, 3}, {6742, 784}, {1_000_000, 3}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			x := gaussian(size[0], size[1], 1)
			y := leading(x, 2)
			for b.Loop() {
				preservation(b, backend.Points{X: x}, y)
			}
		})
	}
}
