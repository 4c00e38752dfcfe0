package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/gonum/mat"
)

// Unrolling is a film in which a cloud uncurls into its embedding.
//
// Moving each point in a straight line would drag a roll's layers through one
// another. So the embedding is cut into strips that lie flat in the input, and
// the turn from each strip to the next is eased away. Where there are no such
// strips, as in an embedding that failed, the lines are straight.
type Unrolling struct{ frames []*Cloud }

// Unroll makes the film from two clouds of the same rows.
func Unroll(input, embedding *Cloud) *Unrolling {
	const mostFrames, mostPoints = 32, 6_000_000
	embedding = embedding.AlignedTo(input)
	b := newBend(input, embedding)
	steps := min(max(mostPoints/input.Len(), 1), mostFrames)
	film := &Unrolling{[]*Cloud{input}}
	positions := make([][3]float64, input.Len())
	for i := 1; i < steps; i++ {
		t := float64(i) / float64(steps)
		position := b.at(t)
		for row := range positions {
			positions[row] = position(row)
		}
		frame := newCloud(len(positions), 3, func(row int) [3]float64 { return positions[row] })
		// The camera tilts last, once there is a sheet to look down on.
		frame.Box.Solid = embedding.Box.Solid + (input.Box.Solid-embedding.Box.Solid)*Ease(2*t-1)
		film.frames = append(film.frames, frame)
	}
	film.frames = append(film.frames, embedding)
	return film
}

// Show sets a view to the film at time t, from 0 to 1.
func (u *Unrolling) Show(v *View, t float64) {
	t = min(max(t, 0), 1) * float64(len(u.frames)-1)
	next := math.Ceil(t)
	v.Cloud = u.frames[int(next)]
	v.From = u.frames[int(t)]
	v.Remaining = float32(next - t)
}

// bend is a chain of strips across one direction of the embedding.
type bend struct {
	input, flat *Cloud
	across      mgl64.Vec3
	strips      []strip
	// stretch brings the embedding's lengths to the input's.
	stretch float64
}

type strip struct {
	end          float64    // The strip ends here along bend.across.
	curled, flat mgl64.Vec3 // These are its centres in the input and in the embedding.
	turn         mgl64.Quat // It leads from the embedding to the input.
}

const (
	stripCount   = 24
	sharpestTurn = 70 * math.Pi / 180
)

func newBend(input, flat *Cloud) *bend {
	const sampled, directions = 4000, 36
	var rows []int
	for i := range min(input.Len(), sampled) {
		if row := Sample(i, sampled, input.Len()); input.Has(row) && flat.Has(row) {
			rows = append(rows, row)
		}
	}
	straight := &bend{input: input, flat: flat, strips: []strip{{turn: mgl64.QuatIdent()}}, stretch: 1}
	if len(rows) < 8*stripCount || input.Dims < 3 || flat.Dims < 2 {
		return straight
	}
	best, least := straight, math.Inf(1)
	for i := range directions {
		sin, cos := math.Sincos(math.Pi * float64(i) / directions)
		b := &bend{input: input, flat: flat, across: mgl64.Vec3{cos, sin}}
		if thickness := b.cut(rows); thickness < least && b.smooth() {
			best, least = b, thickness
		}
	}
	return best
}

// cut fits the strips to some rows, and returns the sum of their variances out of their planes in the input.
func (b *bend) cut(rows []int) (thickness float64) {
	slices.SortFunc(rows, func(i, j int) int { return cmp.Compare(b.along(i), b.along(j)) })
	var curledSpread, flatSpread float64
	for i := range stripCount {
		members := rows[i*len(rows)/stripCount : (i+1)*len(rows)/stripCount]
		s := strip{end: b.along(members[len(members)-1]), curled: centre(b.input, members), flat: centre(b.flat, members)}
		var cross, own mgl64.Mat3
		for _, row := range members {
			p, q := mgl64.Vec3(widen(b.input.Points[row])).Sub(s.curled), mgl64.Vec3(widen(b.flat.Points[row])).Sub(s.flat)
			cross, own = cross.Add(p.OuterProd3(q)), own.Add(p.OuterProd3(p))
			curledSpread, flatSpread = curledSpread+p.LenSqr(), flatSpread+q.LenSqr()
		}
		_, variances := nearestRotation(own)
		thickness += variances[2]
		s.turn, _ = nearestRotation(cross)
		b.strips = append(b.strips, s)
	}
	b.stretch = math.Sqrt(curledSpread / flatSpread)
	return thickness
}

func (b *bend) along(row int) float64 { return b.across.Dot(widen(b.flat.Points[row])) }

func (b *bend) smooth() bool {
	for i, s := range b.strips[1:] {
		if !(math.Abs(s.turn.Dot(b.strips[i].turn)) > math.Cos(sharpestTurn/2)) {
			return false
		}
	}
	return b.stretch > 0 && !math.IsInf(b.stretch, 0)
}

// at returns each row's position at time t. The middle strip stays in place, and carries the others.
func (b *bend) at(t float64) func(row int) [3]float64 {
	// local blends an offset from a strip's centre, in the strip's own frame.
	local := func(s *strip, curled, flat mgl64.Vec3) mgl64.Vec3 {
		return s.turn.Conjugate().Rotate(curled.Sub(s.curled)).Mul(1 - t).Add(flat.Sub(s.flat).Mul(t * b.stretch))
	}
	middle := len(b.strips) / 2
	centres, turns := make([]mgl64.Vec3, len(b.strips)), make([]mgl64.Quat, len(b.strips))
	turns[middle] = fraction(b.strips[middle].turn, 1-t)
	for _, step := range []int{-1, 1} {
		for from, to := middle, middle+step; to >= 0 && to < len(b.strips); from, to = to, to+step {
			s, next := &b.strips[from], &b.strips[to]
			turns[to] = turns[from].Mul(fraction(s.turn.Conjugate().Mul(next.turn), 1-t))
			centres[to] = centres[from].Add(turns[from].Rotate(local(s, next.curled, next.flat)))
		}
	}
	return func(row int) [3]float64 {
		i, _ := slices.BinarySearchFunc(b.strips[:len(b.strips)-1], b.along(row), func(s strip, along float64) int { return cmp.Compare(s.end, along) })
		return centres[i].Add(turns[i].Rotate(local(&b.strips[i], widen(b.input.Points[row]), widen(b.flat.Points[row]))))
	}
}

// fraction returns part of a turn, the short way round.
func fraction(turn mgl64.Quat, part float64) mgl64.Quat {
	if turn.W < 0 {
		turn = turn.Scale(-1)
	}
	return mgl64.QuatSlerp(mgl64.QuatIdent(), turn, part)
}

// nearestRotation returns the rotation closest to m, and m's singular values.
func nearestRotation(m mgl64.Mat3) (mgl64.Quat, []float64) {
	var (
		svd  mat.SVD
		u, v mat.Dense
	)
	if !svd.Factorize(mat.NewDense(3, 3, m[:]).T(), mat.SVDFull) { // mgl64 stores columns, and gonum rows.
		return mgl64.QuatIdent(), make([]float64, 3)
	}
	svd.UTo(&u)
	svd.VTo(&v)
	left, right := mgl64.Mat3(u.RawMatrix().Data).Transpose(), mgl64.Mat3(v.RawMatrix().Data)
	unmirror := mgl64.Diag3(mgl64.Vec3{1, 1, left.Det() * right.Det()})
	return mgl64.Mat4ToQuat(left.Mul3(unmirror).Mul3(right).Mat4()), svd.Values(nil)
}

func centre(c *Cloud, rows []int) (mean mgl64.Vec3) {
	for _, row := range rows {
		mean = mean.Add(widen(c.Points[row]))
	}
	return mean.Mul(1 / float64(len(rows)))
}
