package repair

import "math"

// vector has room for a step in any sheet.
type vector [mostAxes]float64

// addOuter adds the weighted outer product of a step to the lower triangle of a scatter matrix.
func addOuter(scatter []float64, weight float64, step []float64) {
	for a, along := range step {
		row := scatter[a*len(step):][:a+1]
		for b := range row {
			row[b] += weight * along * step[b]
		}
	}
}

// leastAxis sets axis to the direction in which a scatter matrix varies least, and returns that variance over the
// mean of the others, or 1 if there is none. It reads the lower triangle, and overwrites the matrix.
// At this size Jacobi's rotations take a tenth of the time that LAPACK's way does.
func leastAxis(axis, m []float64) (roundness float64) {
	d := len(axis)
	var axes [mostAxes]vector
	for a := range d {
		axes[a][a] = 1
		for b := range a {
			m[b*d+a] = m[a*d+b]
		}
	}
	for range d {
		for p := range d {
			for q := range p {
				if m[p*d+q] == 0 {
					continue
				}
				cot := (m[q*d+q] - m[p*d+p]) / (2 * m[p*d+q])
				tan := 1 / (cot + math.Copysign(math.Sqrt(cot*cot+1), cot))
				cos := 1 / math.Sqrt(tan*tan+1)
				rotate := func(x, y float64) (float64, float64) { return cos * (x - tan*y), cos * (y + tan*x) }
				for k := range d {
					m[p*d+k], m[q*d+k] = rotate(m[p*d+k], m[q*d+k])
					axes[p][k], axes[q][k] = rotate(axes[p][k], axes[q][k])
				}
				for k := range d {
					m[k*d+p], m[k*d+q] = rotate(m[k*d+p], m[k*d+q])
				}
			}
		}
	}
	least, sum := 0, 0.0
	for a := range d {
		sum += m[a*d+a]
		if m[a*d+a] < m[least*d+least] {
			least = a
		}
	}
	copy(axis, axes[least][:])
	if !(sum > 0) {
		return 1
	}
	return math.Abs(m[least*d+least]) * float64(d-1) / (sum - m[least*d+least])
}
