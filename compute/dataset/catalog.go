package dataset

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/unroll-app/unroll/compute/dataset/internal/grid"
	"github.com/unroll-app/unroll/compute/internal/advice"
)

// Spec names one sample of a built-in data set.
type Spec struct {
	Name  string
	Level float64 // It is taken as given. For "density" it is the size, and 0 leaves that to N.
	N     int     // It is the number of rows, or 0 for the default.
	Seed  uint64
}

// Info describes a built-in data set.
type Info struct {
	Name, Title, Summary string
	LevelName            string    // It says what the level measures.
	Levels               []float64 // They ascend, and there are none if the data set has no level.
	DefaultLevel         float64
	DefaultN             int
	MaxN                 int  // There can be no more rows than this.
	Study                bool // It is one of the five experiments of Mysling, Hauberg and Pedersen.
}

// entry is one row of the catalogue.
type entry struct {
	Info
	allowed  interval // The level must lie within it.
	whole    bool     // The level is an integer.
	generate func(context.Context, Spec) (*Dataset, error)
}

type interval struct{ lo, hi float64 }

// at maps a fraction to the interval, and fraction is its inverse.
func (in interval) at(u float64) float64       { return in.lo + u*(in.hi-in.lo) }
func (in interval) fraction(v float64) float64 { return (v - in.lo) / (in.hi - in.lo) }

const (
	rollSize  = 3500
	shapeSize = 2000
)

var rollNoise = []float64{0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2}

var entries = []entry{
	{Info{Name: "density", Title: "Density", Summary: "The plain swiss roll, sampled sparsely or densely.",
		LevelName: "n", Levels: []float64{250, 500, 1000, 1500, 2000, 2500, 3000, 3500, 4000}, DefaultLevel: rollSize,
		DefaultN: rollSize, MaxN: MaxRows, Study: true}, interval{1, MaxRows}, true, sampled(plainRoll)},
	{Info{Name: "noise", Title: "Noise", Summary: "The roll with Gaussian noise on every coordinate.",
		LevelName: "noise variance", Levels: rollNoise,
		DefaultN: rollSize, MaxN: MaxRows, Study: true}, interval{0, 1e6}, false, sampled(noisyRoll)},
	{Info{Name: "hole", Title: "Hole", Summary: "The roll with a square cut out of its middle.",
		LevelName: "hole size", Levels: []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8}, DefaultLevel: 0.4,
		DefaultN: rollSize, MaxN: MaxRows, Study: true}, interval{0, 0.99}, false, sampled(holedRoll)},
	{Info{Name: "scaling", Title: "Scaling", Summary: "The roll, rotated and then stretched along one axis.",
		LevelName: "scale factor", Levels: []float64{0.125, 0.25, 0.5, 1, 2, 4, 8}, DefaultLevel: 1,
		DefaultN: rollSize, MaxN: MaxRows, Study: true}, interval{1e-12, 1e12}, false, sampled(scaledRoll)},
	{Info{Name: "dimension", Title: "Intrinsic dimension", Summary: "One turn of the roll, with flat dimensions added.",
		LevelName: "dimension d", Levels: []float64{1, 2, 3, 4, 5, 6, 7}, DefaultLevel: 2,
		DefaultN: rollSize, MaxN: MaxRows, Study: true}, interval{1, 100}, true, sampled(thickRoll)},
	{Info{Name: "classic", Title: "Classic roll", Summary: "Chu's short swiss roll, with slight noise.",
		DefaultN: shapeSize, MaxN: MaxRows}, interval{}, false, sampled(classicRoll)},
	{Info{Name: "twisted", Title: "Twisted roll", Summary: "The roll, twisted by half a turn from end to end.",
		LevelName: "noise variance", Levels: rollNoise,
		DefaultN: rollSize, MaxN: MaxRows}, interval{0, 1e6}, false, sampled(deformedRoll(twist))},
	{Info{Name: "coned", Title: "Coned roll", Summary: "The roll, widened into a cone.",
		LevelName: "noise variance", Levels: rollNoise,
		DefaultN: rollSize, MaxN: MaxRows}, interval{0, 1e6}, false, sampled(deformedRoll(widen))},
	{Info{Name: "bent", Title: "Bent roll", Summary: "The roll, with its axis bent along an arc.",
		LevelName: "noise variance", Levels: rollNoise,
		DefaultN: rollSize, MaxN: MaxRows}, interval{0, 1e6}, false, sampled(deformedRoll(bend))},
	{Info{Name: "mnist-ones", Title: "MNIST ones", Summary: "The handwritten ones of the MNIST training set.",
		DefaultN: 1000, MaxN: 6742}, interval{}, false, mnistOnes},
	{Info{Name: "mnist", Title: "MNIST digits", Summary: "The handwritten digits of the MNIST test set, with their labels.",
		DefaultN: 3000, MaxN: 10000}, interval{}, false, mnistTest},
	{Info{Name: "s-curve", Title: "S-curve", Summary: "A sheet bent into an S. Noise closes its folds.",
		LevelName: "noise deviation", Levels: []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4},
		DefaultN: shapeSize, MaxN: MaxRows}, interval{0, 1e3}, false, sampled(sCurve)},
	{Info{Name: "punctured-sphere", Title: "Punctured sphere", Summary: "A bowl that closes into a sphere, which cannot lie flat.",
		LevelName: "share of the sphere", Levels: []float64{0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1}, DefaultLevel: 0.8,
		DefaultN: shapeSize, MaxN: MaxRows}, interval{0.01, 1}, false, sampled(puncturedSphere)},
	{Info{Name: "torus", Title: "Torus", Summary: "A closed surface that thickens from a ring to a doughnut.",
		LevelName: "tube radius", Levels: []float64{0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1}, DefaultLevel: 0.4,
		DefaultN: shapeSize, MaxN: MaxRows}, interval{0, 1}, false, sampled(torus)},
	{Info{Name: "toroidal-helix", Title: "Toroidal helix", Summary: "A closed coil that should open into a circle, until its turns touch.",
		LevelName: "turns", Levels: []float64{4, 8, 12, 16, 24, 32, 48, 64}, DefaultLevel: 8,
		DefaultN: shapeSize, MaxN: MaxRows}, interval{1, 1000}, true, sampled(toroidalHelix)},
	{Info{Name: "twin-peaks", Title: "Twin peaks", Summary: "A square pushed into two peaks and two pits, which stretches it.",
		LevelName: "peak height", Levels: []float64{0, 0.25, 0.5, 1, 1.5, 2, 3, 5}, DefaultLevel: 1,
		DefaultN: shapeSize, MaxN: MaxRows}, interval{0, 1e3}, false, sampled(twinPeaks)},
	{Info{Name: "linked-clusters", Title: "Linked clusters", Summary: "Five clusters in a chain, whose links thin out and break.",
		LevelName: "share in clusters", Levels: []float64{0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 1}, DefaultLevel: 0.8,
		DefaultN: shapeSize, MaxN: MaxRows}, interval{0, 1}, false, sampled(linkedClusters)},
}

// info returns a description that the caller may change.
func (e entry) info() Info {
	e.Levels = slices.Clone(e.Levels)
	return e.Info
}

// Catalog lists the built-in data sets.
func Catalog() []Info {
	var infos []Info
	for _, e := range entries {
		infos = append(infos, e.info())
	}
	return infos
}

// Lookup finds a built-in data set by name.
func Lookup(name string) (Info, error) {
	e, err := lookup(name)
	return e.info(), err
}

func lookup(name string) (entry, error) {
	var names []string
	for _, e := range entries {
		if e.Name == name {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return entry{}, advice.BadOption.Errorf("there is no data set %q: choose one of %s", name, strings.Join(names, ", "))
}

// Generate makes a built-in data set. A row depends only on its number, the
// seed and the level, so a larger sample extends a smaller one, and a change of
// level moves points instead of replacing them.
func Generate(ctx context.Context, s Spec) (*Dataset, error) {
	e, s, err := s.resolve()
	if err != nil {
		return nil, err
	}
	d, err := e.generate(ctx, s)
	if err != nil {
		return nil, err
	}
	d.Name = s.Name
	return d, nil
}

// Validate reports what Generate would refuse, without generating anything.
func (s Spec) Validate() error {
	_, _, err := s.resolve()
	return err
}

// resolve checks the spec and fills in its size.
func (s Spec) resolve() (entry, Spec, error) {
	e, err := lookup(s.Name)
	if err != nil {
		return e, s, err
	}
	sized := s.Name == "density"
	if !sized || s.Level != 0 {
		if err := e.checkLevel(s.Level); err != nil {
			return e, s, err
		}
		if sized {
			s.N = int(s.Level)
		}
	}
	if s.N == 0 {
		s.N = e.DefaultN
	}
	if s.N < 1 || s.N > e.MaxN {
		return e, s, advice.BadOption.Errorf("%s cannot have %d rows: choose n from 1 to %d", s.Name, s.N, e.MaxN)
	}
	return e, s, nil
}

func (e entry) checkLevel(level float64) error {
	if level >= e.allowed.lo && level <= e.allowed.hi && (!e.whole || level == math.Trunc(level)) {
		return nil
	}
	if len(e.Levels) == 0 {
		return advice.BadOption.Errorf("%s has no levels: leave the level out", e.Name)
	}
	kind := "number"
	if e.whole {
		kind = "whole number"
	}
	return advice.BadOption.Errorf("%s has no level %g: its level (%s) is a %s from %s to %s",
		e.Name, level, e.LevelName, kind, grid.AppendNumber(nil, e.allowed.lo), grid.AppendNumber(nil, e.allowed.hi))
}
