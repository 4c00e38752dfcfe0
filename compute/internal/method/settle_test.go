package method

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unroll-app/unroll/compute/internal/backend"
)

func TestAStartSpreadsToTheNearestRowsFirst(t *testing.T) {
	none := math.Inf(1)
	lists := &backend.Neighbors{
		K:        2,
		Index:    []int32{1, 2, 0, 4, 1, 4, 2, 0, 3, 2, 6, 0, 5, 0},
		Distance: []float64{1, 2, 1, 2, 1, 2, 1, none, 1, 2, 1, none, 1, none},
	}
	got, err := spreadAlong(t.Context(), lists, []int{0, 4}, mat.NewDense(2, 1, []float64{-1, 1}))
	if want := []float64{-1, -1, 1, 1, 1, 0, 0}; err != nil || !slices.Equal(got.RawMatrix().Data, want) {
		t.Errorf("got %v with error %v, want %v", got, err, want)
	}
}
