package compute

import (
	"math"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/internal/advice"
	"github.com/unroll-app/unroll/compute/internal/method"
)

// Method names a way to embed.
type Method string

// The methods.
const (
	PCA       Method = "pca"
	KernelPCA Method = "kpca"
	Isomap    Method = "isomap"
	LLE       Method = "lle"
	Laplacian Method = "laplacian"
	Diffusion Method = "diffusion"
	LTSA      Method = "ltsa"
	Hessian   Method = "hessian"
	MLLE      Method = "mlle"
)

// MethodInfo describes a method to users.
type MethodInfo struct {
	Method         Method
	Title, Summary string
	Params         []string // the names of the parameters that it reads
}

// Methods lists all methods.
func Methods() (methods []MethodInfo) {
	for _, r := range method.Recipes() {
		methods = append(methods, MethodInfo{Method(r.Name), r.Title, r.Summary, r.Params})
	}
	return methods
}

func (m Method) recipe() (method.Recipe, error) {
	if m == "" {
		m = Isomap
	}
	var names []string
	for _, r := range method.Recipes() {
		if Method(r.Name) == m {
			return r, nil
		}
		names = append(names, r.Name)
	}
	return method.Recipe{}, advice.BadOption.Errorf("unknown method %q; choose one of %s", m, strings.Join(names, ", "))
}

// Options say how to embed. The zero value is Isomap in two dimensions, with k
// chosen from the data. A method ignores the options that it has no use for.
type Options struct {
	Method Method
	// Dims is the number of coordinates; 0 means 2.
	Dims int
	// K is the number of neighbours of a row; 0 chooses it from the data.
	K int
	// Radius, if set, joins all rows within that distance instead of the K nearest.
	Radius float64
	// Sigma2 is the Gaussian kernel's σ²; 0 chooses it from the data, or gives
	// Laplacian eigenmaps weights of 1.
	Sigma2 float64
	// T is the number of diffusion steps; 0 means 1.
	T float64
	// Alpha, from 0 to 1, is how much of the sampling density a diffusion map divides out.
	Alpha float64
	// Landmarks, if set, approximates with that many rows.
	Landmarks int
	// Exact forbids the approximation that more than 20,000 rows get by default.
	Exact bool
	// Repair removes short-circuit edges from the graph.
	Repair bool
	// Detach sets far outliers apart from the graph, so that they cannot distort
	// the rest. Leaving out both K and Radius implies it.
	Detach bool
	// Independent skips eigenvectors that only repeat earlier ones, or sit on a few rows.
	Independent bool
}

// Parameter describes one of the Options, for validation, flags and controls.
type Parameter struct {
	Name, Title, Help string
	// Min and Max bound a value that is set. Zero always leaves it to the default.
	Min, Max        float64
	Integer, Switch bool

	field func(*Options) any
}

const (
	// maxMagnitude keeps squares of lengths, and their sums, finite.
	maxMagnitude = 1e100
	maxCount     = math.MaxInt32
)

// Parameters lists all parameters.
func Parameters() []Parameter {
	return []Parameter{
		{Name: "dims", Title: "Dimensions", Help: "number of output coordinates",
			Min: 1, Max: 1000, Integer: true, field: func(o *Options) any { return &o.Dims }},
		{Name: "k", Title: "k", Help: "nearest neighbours that each point is joined to",
			Min: 1, Max: maxCount, Integer: true, field: func(o *Options) any { return &o.K }},
		{Name: "radius", Title: "ε", Help: "join all points within this distance, instead of the k nearest",
			Min: 1 / maxMagnitude, Max: maxMagnitude, field: func(o *Options) any { return &o.Radius }},
		{Name: "sigma2", Title: "σ²", Help: "width of the Gaussian kernel exp(−d²/2σ²)",
			Min: 1e-250, Max: 1e250, field: func(o *Options) any { return &o.Sigma2 }},
		{Name: "t", Title: "t", Help: "steps of the diffusion map's random walk",
			Min: 1e-3, Max: 1e9, field: func(o *Options) any { return &o.T }},
		{Name: "alpha", Title: "α", Help: "how much of the sampling density the diffusion map divides out",
			Min: 0, Max: 1, field: func(o *Options) any { return &o.Alpha }},
		{Name: "landmarks", Title: "Landmarks", Help: "approximate with this many landmark rows",
			Min: 2, Max: maxCount, Integer: true, field: func(o *Options) any { return &o.Landmarks }},
		{Name: "exact", Title: "Exact", Help: "never approximate, even above 20,000 rows",
			Max: 1, Switch: true, field: func(o *Options) any { return &o.Exact }},
		{Name: "repair", Title: "Repair", Help: "remove short-circuit edges from the neighbour graph",
			Max: 1, Switch: true, field: func(o *Options) any { return &o.Repair }},
		{Name: "detach", Title: "Detach", Help: "set far outliers apart from the neighbour graph, as a chosen k always does",
			Max: 1, Switch: true, field: func(o *Options) any { return &o.Detach }},
		{Name: "independent", Title: "Independent", Help: "skip eigenvectors that only repeat an earlier coordinate, or sit on a few points",
			Max: 1, Switch: true, field: func(o *Options) any { return &o.Independent }},
	}
}

func (o *Options) field(name string) any {
	for _, p := range Parameters() {
		if p.Name == name {
			return p.field(o)
		}
	}
	return nil
}

// Get returns the named parameter: 1 for a switch that is on, and 0 for an unknown name.
func (o Options) Get(name string) float64 {
	switch field := o.field(name).(type) {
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

// With returns the options with the named parameter set, if there is one.
func (o Options) With(name string, value float64) Options {
	switch field := o.field(name).(type) {
	case *int:
		*field = int(math.Round(value))
	case *float64:
		*field = value
	case *bool:
		*field = value != 0
	}
	return o
}

// Validate reports options that no data could satisfy.
func (o Options) Validate() error {
	if _, err := o.Method.recipe(); err != nil {
		return err
	}
	for _, p := range Parameters() {
		if value := o.Get(p.Name); value != 0 {
			if err := p.Check(value); err != nil {
				return err
			}
		}
	}
	switch {
	case o.K > 0 && o.Radius > 0:
		return advice.BadOption.Errorf("k and radius each define the neighbour graph; give only one of them")
	case o.Landmarks > 0 && o.Exact:
		return advice.BadOption.Errorf("landmarks asks for an approximation and exact forbids it; give only one of them")
	case o.Landmarks > 0 && o.Landmarks <= o.dims():
		return advice.BadOption.Errorf("%d landmarks cannot span %d dimensions; use at least %d", o.Landmarks, o.dims(), o.dims()+1)
	}
	return nil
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

func (o Options) dims() int {
	if o.Dims == 0 {
		return 2
	}
	return o.Dims
}

// usedBy clears the options that the recipe ignores, and fills in the fixed defaults.
func (o Options) usedBy(r method.Recipe) Options {
	used := Options{Method: Method(r.Name)}
	for _, name := range r.Params {
		used = used.With(name, o.Get(name))
	}
	used.Dims = o.dims()
	if slices.Contains(r.Params, "t") && used.T == 0 {
		used.T = 1
	}
	return used
}
