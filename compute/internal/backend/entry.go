package backend

import "math"

// Form names a function of the distance d between two rows.
type Form int

const (
	// Squared is d².
	Squared Form = iota
	// Gaussian is exp(−d²/2σ²), with small values accurate relative to themselves.
	Gaussian
	// GaussianMinusOne is exp(−d²/2σ²) − 1. It keeps the digits of a wide kernel,
	// which float32 would spend on a constant that centring removes.
	GaussianMinusOne
)

// Entry says what a matrix holds for each pair of rows.
type Entry struct {
	Form   Form
	Sigma2 float64
}

// At returns the entry for a distance.
func (e Entry) At(distance float64) float64 {
	squared := distance * distance
	switch e.Form {
	case Gaussian:
		return math.Exp(-squared / (2 * e.Sigma2))
	case GaussianMinusOne:
		return math.Expm1(-squared / (2 * e.Sigma2))
	default:
		return squared
	}
}
