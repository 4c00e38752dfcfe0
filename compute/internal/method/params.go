package method

import (
	"cmp"
	"math"
	"slices"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/backend"
)

// Params are a method's settings. They convert to and from compute.Options, which
// documents them, but their lengths are in the units of the Problem's points.
type Params struct {
	Method      Name
	Dims        int
	K           int
	Radius      float64
	Sigma2      float64
	T           float64
	Alpha       float64
	Kernel      Kernel
	Width       float64
	Landmarks   int
	Exact       bool
	Repair      bool
	Detach      bool
	Independent bool
	Perplexity  float64
	MinDist     float64
	Seed        uint64
	Version1    bool
}

// Parameter describes one of the Params, for validation, flags and controls.
type Parameter struct {
	Name, Title, Help string
	// Min and Max bound a value that is set. Zero always leaves it to the default.
	Min, Max float64
	// Default, unless 0, is the value that the parameter has whatever the data.
	Default         float64
	Integer, Switch bool
	// Choices, unless nil, names the values 1, 2 and so on.
	Choices []string
	// Hidden keeps it out of help and controls.
	Hidden bool

	field func(*Params) any
}

const (
	// MaxMagnitude keeps squares of lengths, and their sums, finite.
	MaxMagnitude = 1e100
	// ExactLimit is the number of rows above which a method that needs all pairs
	// approximates, unless Params.Exact forbids it.
	ExactLimit = backend.ExactLimit

	maxCount                = math.MaxInt32
	leastSigma2, mostSigma2 = 1e-250, 1e250
)

// These parameters are shared by several methods. One that a single method has is in that method's file.
var (
	dimsParameter = Parameter{Name: "dims", Title: "Dimensions", Help: "number of output coordinates",
		Min: 1, Max: 1000, Default: 2, Integer: true, field: func(p *Params) any { return &p.Dims }}
	kParameter = Parameter{Name: "k", Title: "k", Help: "nearest neighbours that each point is joined to",
		Min: 1, Max: maxCount, Integer: true, field: func(p *Params) any { return &p.K }}
	radiusParameter = Parameter{Name: "radius", Title: "ε", Help: "join all points within this distance, instead of the k nearest",
		Min: 1 / MaxMagnitude, Max: MaxMagnitude, field: func(p *Params) any { return &p.Radius }}
	sigma2Parameter = Parameter{Name: "sigma2", Title: "σ²", Help: "width of the Gaussian kernel exp(−d²/2σ²)",
		Min: leastSigma2, Max: mostSigma2, field: func(p *Params) any { return &p.Sigma2 }}
	landmarksParameter = Parameter{Name: "landmarks", Title: "Landmarks", Help: "approximate with this many landmark rows",
		Min: 2, Max: maxCount, Integer: true, field: func(p *Params) any { return &p.Landmarks }}
	exactParameter = Parameter{Name: "exact", Title: "Exact", Help: "never approximate, however many rows there are",
		Max: 1, Switch: true, field: func(p *Params) any { return &p.Exact }}
	repairParameter = Parameter{Name: "repair", Title: "Repair", Help: "remove short-circuit edges from the neighbour graph",
		Max: 1, Switch: true, field: func(p *Params) any { return &p.Repair }}
	detachParameter = Parameter{Name: "detach", Title: "Detach", Help: "set far outliers apart from the neighbour graph, as a chosen k always does",
		Max: 1, Switch: true, field: func(p *Params) any { return &p.Detach }}
	independentParameter = Parameter{Name: "independent", Title: "Independent", Help: "skip eigenvectors that only repeat an earlier coordinate, or sit on a few points",
		Max: 1, Switch: true, field: func(p *Params) any { return &p.Independent }}
)

// graphParameters lists those of a spectral method on the neighbour graph, with some of its own.
func graphParameters(own ...Parameter) []Parameter {
	return append([]Parameter{dimsParameter, kParameter, radiusParameter, repairParameter, detachParameter, independentParameter, exactParameter}, own...)
}

// Parameters lists the parameters of all methods: numbers first, then switches.
var Parameters []Parameter

func parametersOf(recipes []Recipe) (all []Parameter) {
	for _, switches := range []bool{false, true} {
		for _, r := range recipes {
			for _, p := range r.Parameters {
				if p.Switch == switches && !slices.ContainsFunc(all, func(q Parameter) bool { return q.Name == p.Name }) {
					all = append(all, p)
				}
			}
		}
	}
	return append(all, version1Parameter)
}

// Check reports a value that the parameter cannot be set to.
func (p Parameter) Check(value float64) error {
	switch {
	case value >= p.Min && value <= p.Max:
		return nil
	case math.IsNaN(value):
		return advice.BadOption.Errorf("%s must be a number, not NaN", p.Name)
	case value > p.Max:
		return advice.BadOption.Errorf("%s must be at most %g, not %g", p.Name, p.Max, value)
	case value <= 0 && p.Min > 0 && !p.Integer:
		return advice.BadOption.Errorf("%s must be positive, not %g", p.Name, value)
	}
	return advice.BadOption.Errorf("%s must be at least %g, not %g", p.Name, p.Min, value)
}

// Typed returns what to store for a value that a user gave. Zero would ask for the
// default, so where the two differ a value that acts like zero takes its place.
func (p Parameter) Typed(value float64) float64 {
	if value == 0 && p.Default != 0 {
		return 1e-6 * p.Default
	}
	return value
}

// Choice names a value of a parameter that has Choices. It is empty for 0.
func (p Parameter) Choice(value float64) string {
	if value == 0 {
		return ""
	}
	return p.Choices[int(value)-1]
}

func (p *Params) field(name string) any {
	for _, parameter := range Parameters {
		if parameter.Name == name {
			return parameter.field(p)
		}
	}
	return nil
}

// Get returns the named parameter: 1 for a switch that is on, and 0 for an unknown name.
func (p Params) Get(name string) float64 {
	switch field := p.field(name).(type) {
	case *int:
		return float64(*field)
	case *float64:
		return *field
	case *bool:
		if *field {
			return 1
		}
	}
	return 0
}

// With returns p with the named parameter set, if there is one.
func (p Params) With(name string, value float64) Params {
	switch field := p.field(name).(type) {
	case *int:
		*field = int(math.Round(value))
	case *float64:
		*field = value
	case *bool:
		*field = value != 0
	}
	return p
}

// Validate reports parameters that no data could satisfy.
func (p Params) Validate() error {
	if _, err := Lookup(p.Method); err != nil {
		return err
	}
	for _, parameter := range Parameters {
		if value := p.Get(parameter.Name); value != 0 {
			if err := parameter.Check(value); err != nil {
				return err
			}
		}
	}
	switch dims := cmp.Or(p.Dims, int(dimsParameter.Default)); {
	case p.K > 0 && p.Radius > 0:
		return advice.BadOption.Errorf("k and radius each define the neighbour graph; give only one of them")
	case (p.Kernel == AdaptiveKernel || p.Width > 0) && (p.Kernel == FixedKernel || p.Sigma2 > 0 || p.Landmarks > 0):
		return advice.BadOption.Errorf("sigma2 and landmarks belong to the fixed kernel, and width to the adaptive one; give only those of one kernel")
	case p.Landmarks > 0 && p.Exact:
		return advice.BadOption.Errorf("landmarks asks for an approximation and exact forbids it; give only one of them")
	case p.Landmarks > 0 && p.Landmarks <= dims:
		return advice.BadOption.Errorf("%d landmarks cannot span %d dimensions; use at least %d", p.Landmarks, dims, dims+1)
	}
	return nil
}

// Scaled returns the same settings for data whose lengths are multiplied by factor.
func (p Params) Scaled(factor float64) Params {
	p.Radius *= factor
	if p.Sigma2 > 0 {
		p.Sigma2 = min(max(p.Sigma2*factor*factor, leastSigma2), mostSigma2)
	}
	return p
}

// spareDims is how many further eigenvectors are solved, for Independent to choose from.
func (p Params) spareDims() int {
	if p.Independent {
		return 8
	}
	return 0
}

// approximate says whether a problem of n rows may be solved approximately.
func (p Params) approximate(n int) bool {
	if p.Landmarks > 0 {
		return p.Landmarks < n
	}
	return n > ExactLimit && !p.Exact
}
