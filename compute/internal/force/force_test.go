package force

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/cpu"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gaussian(n, dims int, deviation float64) *mat.Dense {
	random := rand.New(rand.NewPCG(uint64(n), uint64(dims)))
	x := mat.NewDense(n, dims, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return deviation * random.NormFloat64() }, x)
	return x
}

func nearest(t *testing.T, x *mat.Dense, k int) *backend.Neighbors {
	return must(cpu.Backend{}.Nearest(t.Context(), backend.Points{X: x}, nil, k))
}

// bisected returns the dense matrix of weights exp(−decay·excess), with each row's decay
// found by bisection so that measure, which falls as the decay grows, meets the target.
func bisected(nb *backend.Neighbors, excess func(d, nearest float64) float64, measure func(weights []float64) float64, target float64) *mat.Dense {
	dense, weights := mat.NewDense(nb.Len(), nb.Len(), nil), make([]float64, nb.K)
	for i := range nb.Len() {
		index, distance := nb.Row(i)
		for low, high := 0.0, 1000.0; high-low > 1e-9; {
			decay := (low + high) / 2
			for e, d := range distance {
				weights[e] = math.Exp(-decay * excess(d, distance[0]))
			}
			if measure(weights) > target {
				low = decay
			} else {
				high = decay
			}
		}
		for e, j := range index {
			dense.Set(i, int(j), weights[e])
		}
	}
	return dense
}

// perplexityOf scales the weights to sum to 1.
func perplexityOf(weights []float64) float64 {
	floats.Scale(1/floats.Sum(weights), weights)
	return math.Exp(stat.Entropy(weights))
}

// meanForce returns the force on each coordinate of y, averaged over some shifts of the plan.
func meanForce(t *testing.T, m Model, nb *backend.Neighbors, y *mat.Dense, shifts int) []float64 {
	n, dims := y.Dims()
	rows, points, moved := make([]int32, n), make([]simd.Body, n), make([]simd.Body, n)
	for i := range n {
		rows[i], points[i][3] = int32(i), 1
		for axis, v := range y.RawRowView(i) {
			points[i][axis] = float32(v)
		}
	}
	forces, plan := must(m.forces(t.Context(), nb, rows)), must(m.planner(n, rand.New(rand.NewPCG(1, 1)))(t.Context(), points))
	mean := make([]float64, n*dims)
	for shift := range shifts {
		// So much damping drowns the stiffness, and the step is the force itself.
		step := backend.Step{Attraction: 1, Rate: 1e9, Damping: 1e9, Limit: 1e9, Shift: int32(shift)}
		if err := must(cpu.Backend{}.Descend(t.Context(), forces, points)).Advance(t.Context(), moved, plan, []backend.Step{step}); err != nil {
			t.Fatal(err)
		}
		for at := range mean {
			mean[at] += float64(moved[at/dims][at%dims]-points[at/dims][at%dims]) / float64(shifts)
		}
	}
	return mean
}

func checkForce(t *testing.T, got, gradient []float64, factor, tolerance float64) {
	t.Helper()
	floats.Scale(-factor, gradient)
	if gap := floats.Distance(got, gradient, 2) / floats.Norm(gradient, 2); !(gap <= tolerance) {
		t.Errorf("the force is %.2g of its size from the exact one", gap)
	}
}

func TestTSNEFollowsTheGradientOfItsDivergence(t *testing.T) {
	const n, perplexity = 90, 10
	nb := nearest(t, gaussian(n, 5, 1), n-1)
	p := bisected(nb, func(d, nearest float64) float64 { return d*d - nearest*nearest }, perplexityOf, perplexity)
	m := TSNE(perplexity)
	m.planner = func(n int, _ *rand.Rand) planner { return newTree(n, 0).plan }
	for dims := 1; dims <= MostDims; dims++ {
		divergence := func(y []float64) float64 {
			var cross, total float64
			for i := range n {
				for j := range i {
					d := floats.Distance(y[i*dims:][:dims], y[j*dims:][:dims], 2)
					cross += (p.At(i, j) + p.At(j, i)) / n * math.Log1p(d*d)
					total += 2 / (1 + d*d)
				}
			}
			return cross + math.Log(total)
		}
		y := gaussian(n, dims, 3)
		gradient := fd.Gradient(nil, divergence, y.RawMatrix().Data, &fd.Settings{Step: 1e-6})
		checkForce(t, meanForce(t, m, nb, y, 1), gradient, n/4.0, 1e-3)
	}
}

func TestUMAPFollowsTheGradientOfItsCrossEntropy(t *testing.T) {
	const n, k = 90, 15
	nb := nearest(t, gaussian(n, 5, 1), k)
	own := bisected(nb, func(d, nearest float64) float64 { return d - nearest }, floats.Sum, math.Log2(k+1))
	var w mat.Dense
	w.Apply(func(i, j int, v float64) float64 { return 1 - (1-v)*(1-own.At(j, i)) }, own)
	for dims, minDist := range map[int]float64{2: 0.1, 3: 0.8} {
		m, y := UMAP(minDist), gaussian(n, dims, 2)
		var gradient []float64
		for i := range n {
			// A negative sample moves only the head of its edge, so each row has a cost of its own.
			cost := func(at []float64) (cost float64) {
				pushes := pushesPerEdge * floats.Sum(w.RawRowView(i)) / n
				for j := range n {
					d := floats.Distance(at, y.RawRowView(j), 2)
					q := 1 / (1 + float64(m.curve.A)*math.Pow(d*d+float64(m.curve.Soft), float64(m.curve.B)))
					cost -= w.At(i, j)*math.Log(q) + pushes*math.Log(1-q)
				}
				return cost
			}
			gradient = append(gradient, fd.Gradient(nil, cost, y.RawRowView(i), &fd.Settings{Formula: fd.Central})...)
		}
		checkForce(t, meanForce(t, m, nb, y, n), gradient, 1/(2*float64(m.curve.B)), 2e-3)
	}
}

// With springs of no weight, the force is the tree's repulsion alone.
func TestTheTreeComesNearTheSumOverAllPairs(t *testing.T) {
	const n = 2500
	m, nb := TSNE(2), nearest(t, gaussian(n, 2, 1), 6)
	m.join = func(_, _ float32) float32 { return 0 }
	for dims, deviation := range map[int]float64{2: 20, 3: 2} {
		y, gradient, total := gaussian(n, dims, deviation), make([]float64, n*dims), 0.0
		d := make([]float64, dims)
		for i := range n {
			for j := range n {
				floats.SubTo(d, y.RawRowView(j), y.RawRowView(i))
				q := 1 / (1 + floats.Dot(d, d))
				floats.AddScaled(gradient[i*dims:][:dims], q*q, d)
				total += q
			}
		}
		checkForce(t, meanForce(t, m, nb, y, 1), gradient, n/(total-n), 0.05)
	}
}

func TestEveryPacketFeelsEachPointOnce(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(2, 1200).Draw(r, "n")
		places := rapid.SampledFrom([]int{1, 3, 1000}).Draw(r, "places along an axis")
		random, points := rand.New(rand.NewPCG(uint64(n), 1)), make([]simd.Body, n)
		for i := range points {
			points[i] = simd.Body{float32(random.IntN(places)), float32(random.IntN(places)), 0, 1}
		}
		plan := must(newTree(n, opening).plan(t.Context(), points))
		cells, packet := slices.Concat(plan.Tiers...), rapid.IntRange(0, len(plan.Packets)-1).Draw(r, "packet")
		felt := make([]int, n+1)
		for open := slices.Clone(plan.Sources[plan.Start[packet]:plan.Start[packet+1]]); len(open) > 0; open = open[1:] {
			if body := int(open[0]); body > n {
				open = append(open, cells[body-n-1][:]...)
			} else {
				felt[body]++
			}
		}
		if slices.Min(felt[:n]) != 1 || slices.Max(felt[:n]) != 1 {
			r.Fatalf("the points are felt %v times", felt)
		}
	})
}

// The values come from SciPy's curve_fit.
func TestTheCurveIsUMAPs(t *testing.T) {
	for minDist, want := range map[float64][]float64{0: {1.9328, 0.7905}, 0.1: {1.5769, 0.8951}, 0.5: {0.5830, 1.3342}, 1: {0.1150, 1.9292}} {
		if a, b := fitCurve(minDist); !floats.EqualApprox([]float64{a, b}, want, 1e-3) {
			t.Errorf("min-dist %g gives a = %g and b = %g, want %v", minDist, a, b, want)
		}
	}
}

func TestAffinitiesMeetTheirTargetsAtAnyScale(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		distances := rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 100).Draw(r, "distances")
		slices.Sort(distances)
		// A tie for nearest puts a floor under what any width can reach.
		gap := rapid.SampledFrom([]float64{0, 1e-3}).Draw(r, "gap after the nearest")
		floats.AddConst(gap, distances[1:])
		floats.Scale(math.Pow(10, rapid.Float64Range(-90, 90).Draw(r, "scale")), distances)
		k := float64(len(distances))
		weights, perplexity := make([]float64, len(distances)), rapid.Float64Range(1, k).Draw(r, "perplexity")
		check := func(name string, got, want float64) {
			if !(got > 0.995*want && (gap == 0 || got < 1.005*want)) {
				r.Fatalf("the %s is %g, want %g", name, got, want)
			}
		}
		perplexed(perplexity)(weights, distances)
		check("perplexity", perplexityOf(weights), perplexity)
		fuzzy(weights, distances)
		check("sum", floats.Sum(weights), math.Log2(k+1))
	})
}

func TestTheSeedAloneDecidesTheBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const n = 1100
	nb, start := nearest(t, gaussian(n, 4, 1), 12), gaussian(n, 2, 1)
	for _, m := range []Model{TSNE(4), UMAP(0.1)} {
		settle := func(threads int, seed uint64, show func(*mat.Dense)) *mat.Dense {
			runtime.GOMAXPROCS(threads)
			return must(m.Settle(t.Context(), cpu.Backend{}, nb, start, seed, show))
		}
		if y := settle(1, 1, nil); !mat.Equal(y, settle(5, 1, func(y *mat.Dense) { y.Zero() })) || mat.Equal(y, settle(1, 2, nil)) {
			t.Errorf("under curve %v the threads or a watcher changed the result, or the seed did not", m.curve)
		}
	}
}
