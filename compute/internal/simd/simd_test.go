package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachLevel runs a test with each instruction set that the processor has.
func eachLevel(t *testing.T, test func(t *testing.T)) {
	best := level
	defer func() { level = best }()
	for level = plain; level <= best; level++ {
		if ofThisArchitecture := kernels[level].dot != nil; ofThisArchitecture {
			t.Run([levels]string{"plain Go", "NEON", "AVX2", "AVX-512"}[level], test)
		}
	}
}

func uniform[F float32 | float64](random *rand.Rand, n int) []F {
	x := make([]F, n)
	for i := range x {
		x[i] = F(random.Float64())
	}
	return x
}

func checkClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i, w := range want {
		if !(math.Abs(float64(got[i]-w)) <= tolerance*math.Abs(float64(w))+2e-38) {
			t.Fatalf("value %d is %g, want %g", i, got[i], w)
		}
	}
}

func TestSumDifferences(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for norm := range norms {
			for _, used := range []uint64{1, 0b10110, math.MaxUint64} {
				const depth = 64
				rows, columns := uniform[float32](random, depth*Side), uniform[float32](random, depth*Side)
				got := Tile(uniform[float32](random, Side*Side))
				want := got
				for _, onto := range []bool{true, false} {
					norm.SumDifferences(&got, rows, columns, used, onto)
					norm.sumDifferencesGo(&want, rows, columns, used, onto)
					checkClose(t, got[:], want[:], 1e-6)
				}
			}
		}
	})
}

func TestAtMost(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		tile := Tile(uniform[float32](rand.New(rand.NewPCG(1, 2)), Side*Side))
		rowLimit, columnLimit := [Side]float32{0: 0.5, 31: tile[1000]}, [Side]float32{3: 0.1, 31: 0.2}
		var got, want [Side]uint32
		if AtMost(&got, &tile, &rowLimit, &columnLimit) != atMostGo(&want, &tile, &rowLimit, &columnLimit) || got != want {
			t.Errorf("got %x, want %x", got, want)
		}
	})
}

func TestQuadratic(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		got := Tile(uniform[float32](rand.New(rand.NewPCG(1, 3)), Side*Side))
		var want Tile
		quadraticGo(&want, &got, 3, 5)
		Quadratic(&got, &got, 3, 5)
		checkClose(t, got[:], want[:], 1e-6)
	})
}

func TestDecay(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		for _, rate := range []float64{1e-20, 1e-6, 0.001, 0.1, 1, 1e60} {
			for minusOne, exp := range map[bool]func(float64) float64{false: math.Exp, true: math.Expm1} {
				var got, want Tile
				for i := range got {
					got[i], want[i] = float32(i), float32(exp(-rate*float64(i)))
				}
				Decay(&got, rate, minusOne)
				checkClose(t, got[:], want[:], 3e-7*(1+min(rate*1024, 88)))
			}
		}
	})
}

func TestStripProduct(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 4))
		for _, vectors := range []int{1, 3, 200} {
			strip := make([]Tile, 3)
			x, got := uniform[float32](random, 3*vectors*Side), uniform[float32](random, 3*vectors*Side)
			want := slices.Clone(got)
			for tile := range strip {
				strip[tile] = Tile(uniform[float32](random, Side*Side))
				for at, entry := range strip[tile] {
					for v := range vectors {
						row, column := (2*vectors+v)*Side+at/Side, (tile*vectors+v)*Side+at%Side
						want[row] += entry * x[column]
						want[column] += entry * x[row]
					}
				}
			}
			NewStripProduct(vectors).Add(got, strip, x)
			checkClose(t, got, want, 2e-6)
		}
	})
}

func TestSweep(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		const n = 50
		random := rand.New(rand.NewPCG(1, 5))
		start, order, edges := []int32{0}, []int32{}, []Edge{}
		for _, v := range random.Perm(n) {
			for range EdgeGroup * (1 + v%3) {
				edges = append(edges, Edge{To: random.Int32N(n), Length: random.Float32() / 4})
			}
			start, order = append(start, int32(len(edges))), append(order, int32(v))
		}
		got, gotStale := uniform[float32](random, n*Side), slices.Repeat([]bool{true, false}, n/2)
		want, wantStale := slices.Clone(got), slices.Clone(gotStale)
		for improved := 1; improved > 0; {
			improved = sweepGo(want, wantStale, order, start, edges, sweepMargin)
			if Sweep(got, gotStale, order, start, edges) != improved || !slices.Equal(got, want) || !slices.Equal(gotStale, wantStale) {
				t.Fatal("the sweep differs from its twin")
			}
		}
	})
}

func TestRows(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 6))
		for n := 1; n < 100; n++ {
			x := uniform[float32](random, n)
			if got, want := CountBelow(x, x[0]), slices.Index(slices.Sorted(slices.Values(x)), x[0]); got != want {
				t.Fatalf("%d of %d are below, want %d", got, n, want)
			}
			weights := uniform[float64](random, n)
			if got, want := Dot(x, weights), dotGo(x, weights); math.Abs(got-want) > 1e-13 {
				t.Fatalf("inner product of %d is %v, want %v", n, got, want)
			}
			for norm := range norms {
				const stride = Side + 3
				query, points := uniform[float64](random, n), uniform[float64](random, n*stride)
				var got, want [Side]float64
				norm.leafGo(&want, query, points, stride, 0)
				if norm.Leaf(&got, query, points, stride, want[5]) != norm.leafGo(&want, query, points, stride, want[5]) || got != want {
					t.Fatalf("leaf of %d columns is %v, want %v", n, got, want)
				}
				first := make([]float64, n)
				for j := range first {
					first[j] = points[j*stride]
				}
				sum := norm.Sum(query, first)
				if math.Abs(sum-want[0]) > 1e-13 || n < ShortRow && sum != want[0] ||
					n%ShortRow == 0 && sum != norm.distanceGo(query, first) {
					t.Fatalf("sum of %d columns is %v, want %v", n, sum, want[0])
				}
			}
		}
	})
}

func BenchmarkSumDifferences(b *testing.B) {
	const depth = 64
	panels := uniform[float32](rand.New(rand.NewPCG(1, 7)), 2*depth*Side)
	tile := new(Tile)
	for b.Loop() {
		Squares.SumDifferences(tile, panels[:depth*Side], panels[depth*Side:], math.MaxUint64, false)
	}
	b.ReportMetric(float64(b.N)*depth*Side*Side/float64(b.Elapsed().Nanoseconds()), "terms/ns")
}
