package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unroll-app/unroll/compute"
)

// Floor names the curve of the perfectly unrolled sheet.
const Floor = "floor"

const (
	pca       = string(compute.PCA)
	kernelPCA = string(compute.KernelPCA)
	isomap    = string(compute.Isomap)
	lle       = string(compute.LLE)
	laplacian = string(compute.Laplacian)
	diffusion = string(compute.Diffusion)

	repairSuffix = "+repair"

	minK, maxK = 4, 20
)

// AllMethods lists what a study can compare: the engine's methods, then the repaired ones, as "isomap+repair".
func AllMethods() []string {
	var plain, repaired []string
	for _, m := range compute.Methods() {
		plain = append(plain, string(m.Method))
		if slices.Contains(m.Params, "repair") {
			repaired = append(repaired, string(m.Method)+repairSuffix)
		}
	}
	return append(plain, repaired...)
}

// WithRepaired adds to methods the repaired form of each that has one.
func WithRepaired(methods []string) []string {
	all := slices.Clone(methods)
	for _, name := range AllMethods() {
		if base, repaired := Split(name); repaired && slices.Contains(methods, string(base)) {
			all = append(all, name)
		}
	}
	return all
}

// Split parses the name of a curve.
func Split(curve string) (method compute.Method, repaired bool) {
	base, repaired := strings.CutSuffix(curve, repairSuffix)
	return compute.Method(base), repaired
}

// Index is the place of a curve's method in compute.Methods, or -1 for the Floor.
func Index(curve string) int {
	method, _ := Split(curve)
	return slices.IndexFunc(compute.Methods(), func(m compute.MethodInfo) bool { return m.Method == method })
}

// Title is the name of a curve for readers.
func Title(curve string) string {
	if curve == Floor {
		return "Unrolled sheet"
	}
	title := compute.Methods()[Index(curve)].Title
	if _, repaired := Split(curve); repaired {
		title += ", repaired"
	}
	return title
}

// Candidate is one point of a method's grid. Parameters that the method does not have are zero.
type Candidate struct {
	Method     string  `json:"method"`
	K          int     `json:"k,omitempty"`
	Sigma2     float64 `json:"sigma2,omitempty"`
	T          float64 `json:"t,omitempty"`
	Perplexity float64 `json:"perplexity,omitempty"`
}

// Options configures the engine for the candidate.
func (c Candidate) Options() compute.Options {
	method, repaired := Split(c.Method)
	return compute.Options{Method: method, K: c.K, Sigma2: c.Sigma2, T: c.T, Perplexity: c.Perplexity, Repair: repaired}
}

// Parameters spells the candidate's parameters by their flags' names, as in "sigma2=2 t=5".
func (c Candidate) Parameters() string {
	var parts []string
	for _, p := range []struct {
		name  string
		value float64
	}{{"k", float64(c.K)}, {"sigma2", c.Sigma2}, {"t", c.T}, {"perplexity", c.Perplexity}} {
		if p.value != 0 {
			parts = append(parts, fmt.Sprintf("%s=%g", p.name, p.value))
		}
	}
	return strings.Join(parts, " ")
}

// grid lists the candidates of a curve for data of the given total variance, by the parameters that its method has.
func grid(curve string, variance float64) (candidates []Candidate) {
	has := func(parameter string) bool {
		return curve != Floor && slices.Contains(compute.Methods()[Index(curve)].Params, parameter)
	}
	switch {
	case has("k"):
		for k := minK; k <= maxK; k++ {
			candidates = append(candidates, Candidate{Method: curve, K: k})
		}
	case has("perplexity"):
		for _, perplexity := range []float64{5, 10, 20, 30, 50} {
			candidates = append(candidates, Candidate{Method: curve, Perplexity: perplexity})
		}
	case has("t"):
		for _, sigma2 := range []float64{0.75, 1, 2, 3, 5} {
			for _, t := range []float64{1, 2, 3, 5, 10, 15, 25} {
				candidates = append(candidates, Candidate{Method: curve, Sigma2: sigma2, T: t})
			}
		}
	case has("sigma2"):
		for _, share := range []float64{1.0 / 16, 1.0 / 4, 1, 4} {
			candidates = append(candidates, Candidate{Method: curve, Sigma2: fourDigits(share * variance)})
		}
	default:
		candidates = append(candidates, Candidate{Method: curve})
	}
	return candidates
}

func totalVariance(x *mat.Dense) float64 {
	total := 0.0
	for j := range x.RawMatrix().Cols {
		total += stat.PopVariance(mat.Col(nil, j, x), nil)
	}
	return total
}

// fourDigits rounds a width to a number that a reader can type.
func fourDigits(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return rounded
}
