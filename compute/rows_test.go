package compute

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/method"
)

// The values tie in distance, vanish beside each other, and include both zeros.
func TestDistinctRowsMatchesComparingAllPairs(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 1e-30, 2e-30, 1e30, method.MaxMagnitude, math.NaN()}
	rapid.Check(t, func(t *rapid.T) {
		n, columns := rapid.IntRange(1, 150).Draw(t, "rows"), rapid.SampledFrom([]int{1, 3, 20}).Draw(t, "columns")
		x := mat.NewDense(n, columns, nil)
		for i := range n {
			copy(x.RawRowView(i), rapid.SliceOfN(rapid.SampledFrom(values), 3, 3).Draw(t, "row"))
		}
		var wantFirst, wantSite []int
		for i := range n {
			distinctOf := slices.IndexFunc(wantFirst, func(j int) bool { return slices.Equal(x.RawRowView(i), x.RawRowView(j)) })
			if distinctOf < 0 && !slices.ContainsFunc(x.RawRowView(i), math.IsNaN) {
				distinctOf, wantFirst = len(wantFirst), append(wantFirst, i)
			}
			wantSite = append(wantSite, distinctOf)
		}
		s, err := surveyRows(context.Background(), x)
		if err != nil {
			t.Fatal(err)
		}
		first, distinctOf, err := s.distinctRows(context.Background(), x)
		if err != nil || !slices.Equal(first, wantFirst) || !slices.Equal(distinctOf, wantSite) {
			t.Fatalf("first %v and distinctOf %v (%v), want %v and %v", first, distinctOf, err, wantFirst, wantSite)
		}
	})
}
