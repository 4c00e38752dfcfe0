package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPowerIsGoodToAPartInAThousand(t *testing.T) {
	for _, c := range []Curve{{A: 1.93, B: 0.79}, {A: 0.115, B: 1.93}} {
		_, offset := c.kernel()
		for s := 1e-3; s < 1e6; s *= 1.013 {
			want := float64(c.A) * math.Pow(s, float64(c.B))
			checkClose(t, []float32{power(float32(s), c.B, offset)}, []float32{float32(want)}, 1.5e-3)
		}
	}
}

func TestForcesMatchTheirTwins(t *testing.T) {
	const n = 3 * Packet
	random := rand.New(rand.NewPCG(1, 1))
	bodies, start := make([]Body, n), make([]int32, n+1)
	var springs []Springs
	var packets [n / Packet][Packet]int32
	for i, row := range random.Perm(n) {
		bodies[i], packets[i/Packet][i%Packet] = Body(uniform[float32](random, 4)), int32(row)
		for range 1 + i%3 {
			group := Springs{Weight: [Packet]float32(uniform[float32](random, Packet))}
			for lane := range Packet {
				group.To[lane] = random.Int32N(n)
			}
			springs = append(springs, group)
		}
		start[i+1] = int32(len(springs))
	}
	sourceStart, sources := []int32{0, 1, 6, Packet}, springs[0].To[:]
	// A sum of differences may cancel, so its error is judged against the sum of their sizes.
	check := func(t *testing.T, got, want []Body) {
		t.Helper()
		for i, w := range want {
			for entry := range w {
				if size := 1 + abs32(w[0]) + abs32(w[1]) + abs32(w[2]) + w[3]; !(abs32(got[i][entry]-w[entry]) <= 1e-4*size) {
					t.Fatalf("body %d gets %v, want %v", i, got[i], w)
				}
			}
		}
	}
	eachLevel(t, func(t *testing.T) {
		for _, c := range []Curve{{Soft: 1}, {A: 1.6, B: 0.9, Soft: 0.005}} {
			_, offset := c.kernel()
			got, want := make([]Body, n), make([]Body, n)
			c.Attract(got, bodies, bodies, start, springs)
			attractGo(want, bodies, bodies, start, springs, c.Soft, c.B, offset)
			check(t, got, want)

			pushes := make([][Packet]Body, len(packets))
			c.Repel(pushes, packets[:], bodies, sourceStart, sources)
			for i := range packets {
				var want [Packet]Body
				repelGo(&want, &packets[i], bodies, sources[sourceStart[i]:sourceStart[i+1]], c.Soft, c.B, offset)
				check(t, pushes[i][:], want[:])
			}
		}
	})
}
