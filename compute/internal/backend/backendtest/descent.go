package backendtest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/unroll-app/unroll/compute/internal/backend"
	"github.com/unroll-app/unroll/compute/internal/simd"
)

// Swarm is a descent that is random in every part that a back end reads.
type Swarm struct {
	Forces *backend.Forces
	Points []simd.Body
	Plans  []*backend.Plan
	Steps  []backend.Step // These are taken under each plan.
}

// NewSwarm returns n points in some dimensions, with a plan of no cells and one of two tiers.
func NewSwarm(n, dims int, curve simd.Curve) Swarm {
	random := rand.New(rand.NewPCG(uint64(n), uint64(dims)))
	f := &backend.Forces{Curve: curve, Start: []int32{0}}
	s := Swarm{Forces: f, Points: make([]simd.Body, n), Steps: []backend.Step{
		{Attraction: 3, Rate: 0.5, Momentum: 0.9, Damping: 2, Limit: 0.4},
		{Attraction: 1, Rate: 0.1, Momentum: 0.5, Damping: 1, Limit: 4, Shift: 3},
	}}
	for i := range n {
		s.Points[i][3] = 1
		for axis := range dims {
			s.Points[i][axis] = float32(2 * random.NormFloat64())
		}
		for range 1 + i%3 {
			var group simd.Springs
			for lane := range 1 + random.IntN(simd.Packet) {
				group.To[lane] = random.Int32N(int32(n))
				group.Weight[lane] = random.Float32()
			}
			f.Springs = append(f.Springs, group)
		}
		f.Start, f.Charge = append(f.Start, int32(len(f.Springs))), append(f.Charge, random.Float32()/10)
	}
	s.Plans = []*backend.Plan{randomPlan(random, n), randomPlan(random, n, n, 5)}
	return s
}

func randomPlan(random *rand.Rand, n int, tiers ...int) *backend.Plan {
	plan := &backend.Plan{Start: []int32{0}}
	for _, size := range tiers {
		tier, below := make([][4]int32, size), int32(plan.Bodies(n))
		for i := range tier {
			tier[i] = [4]int32{random.Int32N(int32(n)), random.Int32N(below), random.Int32N(below), random.Int32N(below)}
		}
		plan.Tiers = append(plan.Tiers, tier)
	}
	addSources := func(count int) {
		for range count {
			plan.Sources = append(plan.Sources, random.Int32N(int32(plan.Bodies(n))))
		}
	}
	for members := range slices.Chunk(random.Perm(n), simd.Packet) {
		packet := [simd.Packet]int32(slices.Repeat([]int32{int32(n)}, simd.Packet))
		for lane, point := range members {
			packet[lane] = int32(point)
		}
		addSources(30 + random.IntN(30))
		plan.Packets, plan.Start = append(plan.Packets, packet), append(plan.Start, int32(len(plan.Sources)))
	}
	addSources(3) // A shift reaches these.
	return plan
}

// Descend returns where a back end takes the points.
func (s Swarm) Descend(ctx context.Context, b backend.Backend) ([]simd.Body, error) {
	d, err := b.Descend(ctx, s.Forces, s.Points)
	if err != nil {
		return nil, err
	}
	defer d.Release()
	points := make([]simd.Body, len(s.Points))
	for _, plan := range s.Plans {
		for i := range s.Steps {
			if err := d.Advance(ctx, points, plan, s.Steps[i:i+1]); err != nil {
				return nil, err
			}
		}
	}
	return points, nil
}

// byDefinition is Descend in float64, with the math package's powers.
func (s Swarm) byDefinition() (bodies [][]float64) {
	n, f := len(s.Points), s.Forces
	velocity := make([][3]float64, n)
	for _, p := range s.Points {
		bodies = append(bodies, []float64{float64(p[0]), float64(p[1]), float64(p[2]), 1})
	}
	// between returns the vector from one body to another, and the stiffness and push of unit weight.
	between := func(from, to int32) (d []float64, stiffness, push float64) {
		d = floats.SubTo(make([]float64, 3), bodies[to][:3], bodies[from][:3])
		soft := floats.Dot(d, d) + float64(f.Curve.Soft)
		if f.Curve.Student() {
			return d, 1 / soft, 1 / (soft * soft)
		}
		likeness := 1 / (1 + float64(f.Curve.A)*math.Pow(soft, float64(f.Curve.B)))
		return d, (1 - likeness) / soft, likeness / soft
	}
	for _, plan := range s.Plans {
		for _, step := range s.Steps {
			bodies = withCells(bodies[:n], plan)
			pushes, divisor := make([][3]float64, n), -1.0
			for seat := range n {
				packet := seat / simd.Packet
				point := plan.Packets[packet][seat%simd.Packet]
				for _, source := range plan.Sources[step.Shift:][plan.Start[packet]:plan.Start[packet+1]] {
					d, likeness, push := between(source, point)
					floats.AddScaled(pushes[point][:], bodies[source][3]*push, d)
					divisor += bodies[source][3] * likeness / float64(n)
				}
			}
			if !f.Curve.Student() {
				divisor = 1
			}
			for i := range n {
				force, resistance := pushes[i][:], float64(step.Damping)
				floats.Scale(float64(f.Charge[i])/max(divisor, backend.LeastLikeness), force)
				for _, group := range f.Springs[f.Start[i]:f.Start[i+1]] {
					for lane, to := range group.To {
						d, stiffness, _ := between(int32(i), to)
						stiffness *= float64(step.Attraction * group.Weight[lane])
						floats.AddScaled(force, stiffness, d)
						resistance += stiffness
					}
				}
				v := velocity[i][:]
				floats.Scale(float64(step.Momentum), v)
				floats.AddScaled(v, float64(step.Rate)/resistance, force)
				floats.Scale(min(1, float64(step.Limit)/floats.Norm(v, 2)), v)
			}
			for i := range n {
				floats.Add(bodies[i][:3], velocity[i][:])
			}
		}
	}
	return bodies[:n]
}

func withCells(points [][]float64, plan *backend.Plan) [][]float64 {
	bodies := append(points, make([]float64, 4))
	for _, parts := range slices.Concat(plan.Tiers...) {
		cell := make([]float64, 4)
		for _, part := range parts {
			floats.AddScaled(cell[:3], bodies[part][3], bodies[part][:3])
			cell[3] += bodies[part][3]
		}
		floats.Scale(1/cell[3], cell[:3])
		bodies = append(bodies, cell)
	}
	return bodies
}

func checkDescents(t *testing.T, b backend.Backend) {
	// UMAP's curve is softer here than in use, or two points that pass closely would magnify any rounding.
	for curve, tolerance := range map[simd.Curve]float64{{Soft: 1}: 1e-4, {A: 1.6, B: 0.9, Soft: 0.3}: 2e-3} {
		for dims, n := range map[int]int{1: 2, 2: 277, 3: 160} {
			s := NewSwarm(n, dims, curve)
			got, err := s.Descend(t.Context(), b)
			must(t, err)
			for i, want := range s.byDefinition() {
				for entry, w := range want {
					if !(math.Abs(float64(got[i][entry])-w) <= tolerance) || w == 0 && got[i][entry] != 0 {
						t.Fatalf("curve %v, %d points in %d dimensions: point %d is at %v, want %v", curve, n, dims, i, got[i], want)
					}
				}
			}
		}
	}
}
